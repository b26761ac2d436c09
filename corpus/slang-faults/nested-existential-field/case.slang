//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// invalid (specializeModule): get_field takes the field inner of UntaggedUnionType, which has no fields
// CHECK: OpEntryPoint
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
interface IInner { uint get(); }
interface IOuter { uint run(); }
struct Q : IInner { uint x; uint get() { return 0; } }
struct Holder : IOuter { IInner inner; uint run() { return inner.get(); } }
struct Bare : IOuter { uint run() { return 0; } }
IInner mkInner() { Q q = { }; return q; }
IOuter mkOuter(uint k) { if (k) { Bare b = { }; return b; } Holder h = { mkInner() }; return h; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { output[0] = mkOuter(0).run(); }
