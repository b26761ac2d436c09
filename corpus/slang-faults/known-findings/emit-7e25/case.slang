//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: block <ID> '29[%29]' exits the selection headed by <ID> '27[%27]', but not via a structured exit
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I6 { static uint scale9(uint a); }
struct S15 : I6 {
  static uint scale9(uint a) { uint b = 1; do { if (a) { b = 0; break; } } while (0); return b; }
}
uint g25<T : I6>(T a) { return T.scale9(0); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = g25(S15()); }
