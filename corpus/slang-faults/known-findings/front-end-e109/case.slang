//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// hang (front-end): it used more than 40 s of CPU time
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
interface IFault { uint code(); }
struct Late : IFault { uint code() { return 0; } }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  do { Late l = { }; IFault f = l; throw f; } catch (IFault e) { output[0] = e.code(); }
}
