//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after simplifyIR it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
struct Tag11<T> { static uint count14 = 1; }
void f17() { Tag11<int>.count14 = 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { f17(); output[0] = Tag11<int>.count14; }
