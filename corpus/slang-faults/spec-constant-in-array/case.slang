//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid in emit: spirv-val 2026.4 rejects it: OpConstantComposite must not have spec constant operands: <id> '21[%21]'
// CHECK: OpEntryPoint
[vk::constant_id(0)] const uint spec1 = 0;
uint f13(uint[3] a) { return 0; }
void g11() { cell15 = f13({ spec1 + 1u }); }
static uint cell15 = 0;
[shader("compute")] [numthreads(1, 1, 1)] void main() { g11(); }
