//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid in emit: spirv-val 2026.4 rejects it: OpConstantComposite Constituent <id> '25[%int_0]' type does not match the Result Type <id> '77[%Tuple]'s member type.
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
enum E3 { }
interface I5 { uint get6(); }
extension E3 : I5 { uint get6() { return 0; } }
extension int : I5 { uint get6() { return 0; } }
struct S14 { I5 m15; uint m16; uint m17; }
interface I18 { uint get19(); }
struct S23 : I18 {
  uint m24;
  uint get19() {
    uint a = 0;
    I5 c;
    if (m24) c = int(0) >> 31;
    else c = E3(0x7fffffff);
    a += c.get6();
    return a;
  }
}
struct S36 { I18 m37; S14 m38; }
S36 make39() { return S36(S23(0), S14(0, 0, 0)); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  a -= make39().m37.get19();
  output[0] = a;
}
