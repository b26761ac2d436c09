//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: OpConstantComposite must not have spec constant operands: <id> '14[%14]'
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
[vk::constant_id(0)] const uint spec1 = 0;
interface I6 { uint get7(); }
extension uint : I6 { uint get7() { return 0; } }
struct S18 { I6 m19; uint[3] m20; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = S18(0u, { spec1 * 0u }).m19.get7();
}
