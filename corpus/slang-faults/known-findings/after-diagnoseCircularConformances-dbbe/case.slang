//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after diagnoseCircularConformances): it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
struct E1 : I12 { typealias Part15 = uint64_t; uint64_t part17() { return 0; } }
interface I5 { }
extension uint : I5 { }
extension uint64_t : I5 { }
interface I12 { associatedtype Part15 : I5; Part15 part17(); }
struct S21 : I12 { typealias Part15 = uint; uint part17() { return 0; } }
I12 make27(uint a) { if (a) return E1(); return S21(); }
void f35<T : I5>(T a, uint b) { }
void f36<T : I5>(T a) { f35<T>(a, 0); }
void g29<T : I5>(T a) { f35<T>(a, 0); f36<T>(a); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { g29(make27(0).part17()); }
