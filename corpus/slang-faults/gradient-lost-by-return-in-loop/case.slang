//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[1], stride=4):name=input
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after specializeModule it gives 0
// CHECK: {{^}}1{{$}}
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[Differentiable] float f(float x, float y, int n) {
  int i1 = 0;
  [MaxIters(4)] while (i1 < 1) { if (n) return (x); i1++; }
  return 0;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  int n = input[0];
  var dx = diffPair(0);
  var dy = diffPair(0);
  bwd_diff(f)(dx, dy, n, 1.0);
  float byX = dx.d, byY = dy.d;
  output[0] = byX;
}
