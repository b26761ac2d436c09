//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash in after checkUnsupportedInst: internal error E99997: Unhandled local inst in spirv-emit:
// CHECK: OpEntryPoint
[vk::binding(0)] RWStructuredBuffer<uint> input;
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I13 { static const int constant15; }
struct S17 : I13 { static const int constant15 = 0; }
struct S23 : I13 { static const int constant15 = 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  I13 a;
  if (input[0]) a = S17();
  else a = S23();
  output[0] = a.constant15;
}
