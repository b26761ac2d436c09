//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after front-end it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I8 { uint get9(); }
extension uint : I8 { uint get9() { return 0; } }
static uint calls = 0;
I8 make23() { calls = 1; return 0u; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  bool b = false ? make23().get9() > 0u : true;
  output[0] = calls;
}
