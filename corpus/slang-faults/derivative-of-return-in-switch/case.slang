//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after lowerSumVectorMatrixInsts): it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
struct S : IDifferentiable { float2 v; }
[Differentiable] T[2] pair<T : IDifferentiable>(T a) { return { }; }
[Differentiable] float f(float x, float y, int n) {
  S v2[2] = pair(S(0));
  switch (n) { case 2: if (n) return v2[n % 2].v.x; case 1: }
  return 0;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
}
