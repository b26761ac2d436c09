//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: OpFunctionCall Argument <id> '12[%12]'s type does not match Function <id> '40[%_ptr_Function_G16]'s parameter type.
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I4 { uint get5(); }
struct G16<let N : uint> : I4 { uint m18; uint get5() { return 0; } }
I4 make25(uint a) { if (a) return G16<5>(0); return G16<0x60d71dfb>(0); }
uint g34() { output[0] = 0; return make25(0).get5(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { g34(); }
