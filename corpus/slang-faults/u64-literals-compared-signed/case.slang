//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after front-end it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = 0x925040c9c8b9ec01ull <= 0ull ? 1u : 0u;
}
