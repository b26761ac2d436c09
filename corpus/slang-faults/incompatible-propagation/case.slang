//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after specializeModule): internal error E99997: Incompatible propagation infos during union
// CHECK: OpEntryPoint
[vk::binding(0)] RWStructuredBuffer<uint> input;
struct E3 { }
interface I5 { uint get6(); }
struct S8 : I5 { uint get6() { return 0; } }
struct Box15<T> : I5 { uint get6() { return 0; } }
I5 make25() { return S8(); }
void g26<U, let N : uint, T : I5>(T a, bool b) {
  I5 c;
  if (b) c = make25();
  else c = S8();
  c.get6();
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  g26<E3, 0x20000, Box15<S8>>(Box15<S8>(), 0);
  I5 a;
  if (input[0]) a = Box15<S8>();
  else a = S8();
  g26<S8, 0>(a, 0);
}
