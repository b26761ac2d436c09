//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after specializeModule): internal error E99997: Unhandled info type in analyzeExtractExistentialWitnessTable
// CHECK: OpEntryPoint
interface I6 { uint get7(); }
struct S11 : I6 { uint get7() { return 0; } }
struct S18 : I6 { uint get7() { return 0; } }
I6 make26() { return S18(); }
uint g27<T : I6>(T a) { make26().get7(); return 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  I6 a;
  if (g27<S18>(S18())) a = S18();
  else a = S11();
  g27(a);
}
