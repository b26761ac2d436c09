//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Also set 0.0 to 0
// Expected 0, but after specializeModule it gives 1000
// CHECK: {{^}}0{{$}}
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
interface IScore { uint score(); }
extension int : IScore { uint score() { return 0; } }
__generic<E : __EnumType> extension E : IScore where E.__Tag : IScore {
  uint score() { return 1000; }
}
enum Colour { Green }
uint ask(IScore s) { return s.score(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  output[0] = ask(Colour.Green);
  output[0] = ask(0);
}
