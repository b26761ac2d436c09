//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after finalizeAutoDiffPass): internal error E99997: Unrecognized field. Cannot emit field accessor
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[Differentiable] void swap(inout float a, out float b) { b = 0; }
[Differentiable] float h(float x, float y, int n) {
  float3 v0 = 0;
  float v2;
  swap(v0.yz.y, v2);
  return 0;
}
[Differentiable] float f(float x, float y, int n) {
  return fwd_diff(h)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = fwd_diff(f)(diffPair(0, 0), diffPair(0, 0), 0).d;
}
