//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 1, but after front-end,lowerEnumType it gives 0
// CHECK: {{^}}1{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
enum E7 : uint { A }
enum E9 : uint { A }
uint g20<T>() { uint a = 1; if (T is E9) a = 0; return a; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = g20<E7>(); }
