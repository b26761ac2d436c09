#version 460
// undecided: c = coopMatMulAdd => float unused = c[gl_WorkGroupID.x]; c = coopMatMulAdd
// proved: 16 * gl_WorkGroupID.x => gl_WorkGroupID.x << 4
// undecided: coopMatMulAdd(a, b, => coopMatMulAdd(a, b * float16_t(2),
// undecided: 256, 16, => 256, 32,
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Factors { float16_t factors[]; };
layout(binding = 1) buffer Product { float product[]; };
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> b;
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> c =
      coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(0.0);
  coopMatLoad(a, factors, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, factors, 256, 16, gl_CooperativeMatrixLayoutRowMajor);
  c = coopMatMulAdd(a, b, c);
  coopMatStore(c, product, 16 * gl_WorkGroupID.x, 16, gl_CooperativeMatrixLayoutRowMajor);
}
