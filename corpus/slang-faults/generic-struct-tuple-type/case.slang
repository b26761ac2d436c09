//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: Expected Constituent type to be equal to the corresponding member type of Result Type struct
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
struct Tag5 { }
interface I8 { uint get9(); }
struct G18<T> : I8 { uint[2] m20; uint get9() { return 0; } }
uint g27(I8 a, uint b) { I8 c; if (b) c = a; else c = G18<Tag5>({}); return c.get9(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = g27(G18<int>({}), 0); }
