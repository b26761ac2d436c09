//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: Case construct that targets '56[%56]' has invalid branch to block '58[%58]' (not another case construct, corresponding merge, outer loop merge or outer loop continue)
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
T[2] pair<T : IDifferentiable>(T a) { return { }; }
[Differentiable] float f(float x, float y, int n) {
  float v1[2] = pair(0);
  [MaxIters(4)] for (int i2 = 0; i2 < 3 && n == 2; i2++) {
    switch (i2) { case 0: v1[0] = 0; case 2: }
  }
  return cross(float3(float2(v1[0], 0), 0), 0).y;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = fwd_diff(f)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
