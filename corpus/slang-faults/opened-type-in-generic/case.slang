//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// crash (after specializeModule): internal error E99997: Unhandled info type in analyzeExtractExistentialType
// CHECK: OpEntryPoint
interface I6 { uint get7(); }
struct S10 : I6 { uint get7() { return 0; } }
struct G17 : I6 { uint get7() { return 0; } }
I6 make25() { return G17(); }
void f31<T : I6>() { make25().get7(); }
uint g26<T : I6>(T a) { f31<T>(); return 0; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  I6 a;
  if (g26<G17>(G17())) a = G17();
  else a = S10();
  g26(a);
}
