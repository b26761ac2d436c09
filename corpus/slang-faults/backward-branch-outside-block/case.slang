//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (emit): spirv-val 2026.4 rejects it: Branch must appear in a block
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
struct S : IDifferentiable { float a[2]; float2 v; }
[Differentiable] T[2] pair<T : IDifferentiable>(T b) { return { }; }
[Differentiable] float f(float x, float y, int n) {
  S v4[2] = pair(S(pair(x), 0));
  switch (n) { case 0: v4[0].a[1] *= 0; case 2: v4[0].v.y *= 0; }
  return 0;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 0);
  float byX = dx.d, byY = dy.d;
  output[0] = byX;
}
