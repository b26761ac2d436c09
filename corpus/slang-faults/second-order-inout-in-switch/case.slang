//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after specializeModule): internal error E99997: slang-ir-autodiff-primal-hoist.cpp(1558): !asRelevantPtrType(baseType)
// CHECK: OpEntryPoint
[Differentiable] void swap(inout float a, out float b) { b = 0; }
[Differentiable] float h(float x, float y, int n) {
  switch (0) { case 0: float v6; swap(x, v6); }
  return 0;
}
[Differentiable] float f(float x, float y, int n) {
  return fwd_diff(h)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
}
