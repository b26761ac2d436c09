//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after front-end it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I7 { uint get8(); }
struct S11 : I7 { uint get8() { return 0; } }
static uint calls = 0;
I7 make25() { calls = 1; return S11(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint b = false ? make25().get8() : 0u;
  output[0] = calls;
}
