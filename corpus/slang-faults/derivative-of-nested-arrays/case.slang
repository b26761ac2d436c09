//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after checkUnsupportedInst): internal error E99997: Unhandled global inst in spirv-emit:
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
struct S : IDifferentiable { float a[2]; float b; }
[Differentiable] T[2] pair<T : IDifferentiable>(T b) { return { }; }
[Differentiable] float f(float x, float y, int n) {
  S v0[2] = pair(S(pair(x), 0));
  v0[n % 2].a[n % 2] += 0;
  return v0[0].b;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
  float byX = dx.d, byY = dy.d;
  output[0] = byX;
}
