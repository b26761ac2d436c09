//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash in after checkUnsupportedInst: internal error E99997: Unhandled global inst in spirv-emit:
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
struct S5 { Optional<uint[1]> m7; }
Optional<S5> make11() { return none; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 0;
  a = make11().hasValue;
  output[0] = a;
}
