//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after specializeModule): internal error E99997: Unreachable block in conditional branch
// CHECK: OpEntryPoint
[Differentiable] float f(float x, float y, int n) {
  switch (n) { case 0: [MaxIters(4)] for (int i7 = 0; i7 < n; i7++) { if (x) return (0); } case 2: }
  return 0;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
}
