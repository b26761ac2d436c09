//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after diagnoseCircularConformances): it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
[Differentiable] float g2(float y, int n) { switch (n) { case 0: y = 0; case 2: } return y; }
[Differentiable] float f(float x, float y, int n) { x = g2(0, 0); return 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
}
