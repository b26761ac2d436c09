//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid in emit: spirv-val 2026.4 rejects it: block <ID> 20 branches to the selection construct, but not to the selection header <ID> 18
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
uint f<let MODE : int>(uint x) { switch (MODE) { default: if (x) break; } return 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = f<0>(0); }
