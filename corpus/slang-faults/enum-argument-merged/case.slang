//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after lowerEnumType it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
enum E1 : uint { }
interface I5 { }
struct G12<T> : I5 { }
uint g20<T : I5, let N : uint64_t, let M : uint, let N3 : int64_t>(G12<E1>[M] b, uint c) {
  c += T is G12<uint>;
  return c;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  G12<E1>[3] c = { };
  a = g20<G12<E1>, 0x7fffffffffffffffull, 3, 0x49bf3cae716fb3c9ll>(c, 0);
  output[0] = a;
}
