//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after specializeModule): internal error E99997: Unsupported terminator type in reverseCFGRegion
// CHECK: OpEntryPoint
struct S : IDifferentiable { float b; }
T[2] pair<T : IDifferentiable>(T a) { return { }; }
[Differentiable] float f(float x, float y, int n) {
  S v4[2] = pair(S(0));
  switch (n) {
    case 0: int i5 = 0;
    [MaxIters(4)] while (i5 < 3 && y) { if (v4[0].b) return (0); i5++; }
  }
  return 0;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
}
