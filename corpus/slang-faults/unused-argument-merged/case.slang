//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after simplifyIR it gives 0
// CHECK: {{^}}1{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I12 { }
struct G18<T> : I12 { }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 1;
  if (I12(G18<int>()) is G18<uint>) a = 0;
  output[0] = a;
}
