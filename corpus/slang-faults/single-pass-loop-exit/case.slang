//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid in emit: spirv-val 2026.4 rejects it: block <ID> '28[%28]' exits the selection headed by <ID> '26[%26]', but not via a structured exit
// CHECK: OpEntryPoint
[vk::binding(1)] RWStructuredBuffer<uint> output;
uint f16(uint a) {
  uint c;
  for (;;) { uint b; do { if (a) { b = 1; break; } b = 0; } while (0); c = b; break; }
  return c;
}
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = f16(0); }
