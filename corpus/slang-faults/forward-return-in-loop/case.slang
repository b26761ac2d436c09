//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: block <ID> '32[%32]' exits the selection headed by <ID> '30[%30]', but not via a structured exit
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[Differentiable] float f(float x, float y, int n) {
  if (n) { for (int i2 = n; i2 > 0; i2--) { return 0; } }
  return 0;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = fwd_diff(f)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
