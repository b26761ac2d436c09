//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):name=input
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after specializeModule it gives 0
// CHECK: {{^}}1{{$}}
[vk::binding(0)] RWStructuredBuffer<uint> input;
[vk::binding(1)] RWStructuredBuffer<uint> output;
enum E5 : uint { A = 0 }
interface I7 { }
extension E5 : I7 { }
extension uint : I7 { }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  I7 b;
  if (input[0]) b = E5.A;
  else b = 0u;
  if (b is E5) a = 1;
  output[0] = a;
}
