//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after diagnoseCircularConformances): it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
struct S : IDifferentiable { float a[2]; }
T[2] pair<T : IDifferentiable>(T a) { return { }; }
[Differentiable] float h(float x, float y, int n) { S v1 = S(pair(0)); return 0; }
[Differentiable] float f(float x, float y, int n) {
  return fwd_diff(h)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
}
