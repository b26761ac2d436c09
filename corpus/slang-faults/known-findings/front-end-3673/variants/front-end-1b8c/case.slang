//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// hang (front-end): it used more than 8 s of CPU time
// CHECK: OpEntryPoint
[vk::binding(0)] RWStructuredBuffer<uint> input;
interface I7 { This with9(uint a); }
struct G19 : I7 { G19 with9(uint a) { return G19(); } }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  Optional<uint[3]> a = input[0] == 0u ? Optional<uint[3]>(none) : Optional<uint[3]>(none);
  I7 b;
  if (true) b = G19();
  else b = G19();
  b.with9(0);
}
