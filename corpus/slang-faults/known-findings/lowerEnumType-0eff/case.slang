//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after lowerEnumType it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
enum E1 : uint { }
interface I5 { uint get6(); }
struct Box16<T> : I5 { uint get6() { return T is E1; } }
uint g25<T : I5>(T a) { return a.get6(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = g25<Box16<uint>>(Box16<uint>());
}
