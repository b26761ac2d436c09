//TEST:SIMPLE(filecheck=CHECK):-target spirv -O0
// hang (front-end): it used more than 8 s of CPU time
// CHECK: OpEntryPoint
interface I5 { uint get6(); }
extension uint : I5 { uint get6() { return 0; } }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  if (Optional<I5>(none).hasValue) { }
  I5 a;
  if (false) a = 0u;
  else a = 0u;
  a.get6();
}
