//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (specializeModule): get_field takes the field m27 of UntaggedUnionType, which has no fields
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I2 { uint get3(); }
struct S5 : I2 { int[2] m6; uint get3() { return 0; } }
interface I16 { uint get17(); }
struct S21 : I16 { uint get17() { return 0; } }
struct S26 : I16 { Optional<I2> m27; uint get17() { return m27.value.get3(); } }
I16 make37(uint a) { if (a) return S21(); return S26(Optional<I2>(S5({}))); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = make37(0).get17(); }
