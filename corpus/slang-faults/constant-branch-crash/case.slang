//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (front-end): it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
[vk::binding(0)] RWStructuredBuffer<uint> input;
struct E7 : I9 { uint get10() { return 0; } }
interface I9 { uint get10(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  a += 0;
  I9 b;
  if (input[0]) b = E7();
  I9 c = E7();
  if (0) c = E7();
  c.get10();
}
