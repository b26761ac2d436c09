//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):-vk -compute -entry main -xslang -O0
//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=output
// Expected 0, but after specializeModule it gives 1
// CHECK: {{^}}0{{$}}
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I2 { }
struct S5 : I2 { }
struct S12 : I2 { }
uint g22<T : I2, U : I2>(T a, U b) { uint c = 1; if (T is S12) c = 0; return c; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  I2 a;
  if (g22<S5, S12>(S5(), S12())) a = S12();
  else a = S5();
  output[0] = g22(a, a);
}
