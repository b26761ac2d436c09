//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after specializeModule it gives 0
// CHECK: {{^}}1{{$}}
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
uint above<let S : int>() { return uint64_t(1) << S > 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = above<63>(); }
