//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after specializeModule it gives 0
// CHECK: {{^}}1{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
uint g13<let N : uint64_t>() { return N >= 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = g13<0x8000000000000000ull>(); }
