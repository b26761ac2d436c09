//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after diagnoseCircularConformances): it died of signal 11 (Segmentation fault)
// CHECK: OpEntryPoint
interface I6 { }
struct S9 : I6 { }
struct G12 : I6, I19 { }
I6 make18(uint a) { if (a) return G12(); return S9(); }
interface I19 { }
void f40<T : I19, U : I6>(U a, uint b) { }
void f41<T : I19, U : I6>(U a) { f40<T, U>(a, 0); }
void g30<T : I19, U : I6>(T a, U b) { f40<T, U>(b, 0); f41<T, U>(b); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { g30(G12(), make18(0)); }
