//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after eliminateMultiLevelBreak): internal error E99997: slang-dictionary.h(325): The key already exists in Dictionary.
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[Differentiable] float f(float x, float y, int n) {
  float v1 = 0;
  float2x2 v2 = 0;
  [MaxIters(4)] while (n) { for (int i4 = 0; i4 < 2; i4++) { v1 *= v2[0].x; } }
  return v1;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
  float byX = dx.d, byY = dy.d;
  output[0] = byX;
}
