struct Item { uint3 place; bool on; float2x3 turn; uint codes[2]; }
struct Block { uint scale; RWStructuredBuffer<Item> items; }
ParameterBlock<Block> block;
cbuffer Settings { uint bias; uint steps[2]; }
uniform uint loose;
RWStructuredBuffer<uint> output;

[shader("compute")] [numthreads(2, 1, 1)]
void main(int2 thread : SV_DispatchThreadID, uniform uint pushed) {
  Item item = block.items[0];
  item.on = !item.on;
  item.turn[1] = item.turn[0].zxy;
  item.codes[1] += item.place.z;
  block.items[1] = item;
  output[thread.x] = block.scale * 2 + bias * 3 + steps[thread.y & 1] * 5 + loose * 7 + pushed;
}
