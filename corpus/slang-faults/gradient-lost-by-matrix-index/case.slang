//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after specializeModule it gives 0
// CHECK: {{^}}1{{$}}
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[Differentiable] T[2] pair<T : IDifferentiable>(T a) { return { }; }
[Differentiable] float f(float x, float y, int n) {
  float2x2 v4 = x;
  float v7[2] = pair(v4[n % 2][0]);
  return v4[0].y;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, 0, 1.0);
  float byX = dx.d, byY = dy.d;
  output[0] = byX;
}
