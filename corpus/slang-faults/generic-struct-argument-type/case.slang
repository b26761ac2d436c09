//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid in emit: spirv-val 2026.4 rejects it: OpFunctionCall Argument <id> '27[%27]'s type does not match Function <id> '68[%_ptr_Function_G16]'s parameter type.
// CHECK: OpEntryPoint
struct Tag1<let N : uint> { uint m3; }
interface I4 { uint get5(); }
struct G16<let N : int> : I4 { int m18; uint m19; Tag1<1> m20; uint get5() { return 0; } }
static uint calls = 0;
I4 make25(uint a) { calls++; if (a) return G16<5>(0); return G16<0x60d71dfb>(0, 0, Tag1<1>(0)); }
uint g34<T : I4, let N : uint>(uint[N] c, uint[3] d) {
  uint e = 0;
  e += make25(0).get5();
  return e;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint[3] q = { };
  uint r = g34<G16<5>, 3>(q, q);
}
