//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid in emit: spirv-val 2026.4 rejects it: Invalid word count: OpConstant starting at word 131 says it has 4 words, but found 5 words instead.
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
[vk::constant_id(0)] const uint spec7 = 0;
interface I8 { static uint scale11(); }
struct S12 : I8 { static uint scale11() { uint b = 0; int64_t d = spec7; b += d; return b; } }
uint g19<T : I8, let N : uint>() { uint d = 0; d += T.scale11(); return d; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  a -= g19<S12, 3>();
  output[0] = a;
}
