//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after specializeModule it gives 0
// CHECK: {{^}}1{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
enum E4 { }
interface I6 { }
extension E4 : I6 { }
uint f22<T : I6, let N : uint64_t>(uint[2] c) { uint d = 0; d += N >= 0; return d; }
uint g13<T : I6, let N : uint64_t>(uint[2] b, uint c) {
  uint[2] n = { };
  c += f22<T, N>(n);
  return c;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  uint[2] d = { };
  a ^= g13<E4, 0x8000000000000000ull>(d, 0);
  output[0] = a;
}
