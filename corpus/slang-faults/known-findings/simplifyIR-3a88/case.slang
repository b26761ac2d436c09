//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after simplifyIR it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
struct Tag1<let N : uint> { static uint count4 = 1; }
interface I7 { uint read11(); }
struct S12 : I7 { uint read11() { Tag1<2>.count4 = 0; return 0; } }
uint g26<T : I7>(T a) { return I7(a).read11(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  g26<S12>(S12());
  output[0] = Tag1<2>.count4;
}
