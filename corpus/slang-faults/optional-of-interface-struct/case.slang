//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash in after checkForOptionalNoneUsage: it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
interface IShape { }
struct Slot { IShape shape; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  Optional<Slot> o = none;
  if (input[0]) { Slot s = { }; o = s; }
  output[0] = o.hasValue;
}
