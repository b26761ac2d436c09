//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after eliminatePhis it gives 1
// CHECK: {{^}}0{{$}}
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[Differentiable] float f(float x, float y, int n) {
  float2 v7 = 1.0;
  if (n != 1) { v7.y = 0; }
  return v7.x;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = fwd_diff(f)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
