//TEST:SIMPLE(filecheck=CHECK):-target wgsl -O0 -entry main
// crash (after checkUnsupportedInst): internal error E99997: 8 bit integer type emitted
// CHECK: main
[vk::binding(1)] RWStructuredBuffer<uint> output;
struct S4 { int8_t m5; }
Optional<S4> make21() { return none; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = make21().hasValue; }
