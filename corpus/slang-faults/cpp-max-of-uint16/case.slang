//TEST:SIMPLE(filecheck=CHECK):-target cpp -O0 -entry main
// invalid (legalizeEntryPointVaryingParamsForCPU,introduceExplicitGlobalContext,convertEntryPointPtrParamsToRawPtrs,stripLegalizationOnlyInstructions,eliminateDeadCode,lowerBufferElementTypeToStorageType,simplifyNonSSAIR,emit): g++ rejects it: error: ‘U16_max’ was not declared in this scope; did you mean ‘F16_max’?
// CHECK: main
[vk::binding(1)] RWStructuredBuffer<uint> output;
interface I18 { uint get19(); [mutating] void update21(uint a); }
extension uint : I18 {
  uint get19() {
    uint a = this;
    uint16_t b = max(uint16_t(this), uint16_t(5));
    a += uint(int16_t(b));
    return a;
  }
  [mutating] void update21(uint a) { }
}
I18 make32(uint a) { return a; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  uint a = 6;
  uint b = 0;
  uint[3] e = { b, b, b };
  uint f = 0;
  a -= make32(f).get19();
  output[0] = a;
}
