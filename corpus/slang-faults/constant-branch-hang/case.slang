//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// hang in front-end: it used more than 4 s of CPU time
// CHECK: OpEntryPoint
interface I18 { uint get19(); }
extension uint : I18 { uint get19() { return 0; } }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  I18 a;
  do { if (true) { a = 0u; break; } return; } while (false);
  a.get19();
}
