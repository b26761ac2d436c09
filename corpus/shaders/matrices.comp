#version 450
// Linear algebra, on matrices of both orders in uniform, push-constant and storage blocks.
layout(set = 0, binding = 0) readonly buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };
layout(set = 1, binding = 0) uniform Scene { layout(row_major) mat3x2 view; mat2 bones[2]; };
layout(push_constant) uniform Push { vec2 shift; mat2 turn; } push;
layout(set = 1, binding = 1) buffer Result { layout(row_major) mat2x3 product; };

float small(uint index) { return float(inputs[index] & 7u); }
uint weigh(vec3 v) { return floatBitsToUint(dot(v, vec3(1, 3, 7))); }

void main() {
  mat3 m = mat3(9.0 + small(0u), 1, 0, small(1u), 11, 1, 2, small(2u), 12);
  vec3 v = vec3(1, 2, small(3u));
  outputs[0] = weigh(m * v);
  outputs[1] = weigh(v * m);
  outputs[2] = weigh((transpose(m) * m * 0.5)[inputs[0] % 3u]);
  outputs[3] = weigh(inverse(m) * v);
  outputs[4] = floatBitsToUint(determinant(m) + determinant(mat4(m)) + inverse(mat2(m))[1][0]);
  outputs[5] = weigh(outerProduct(v, v.yx)[1]);
  product = transpose((bones[inputs[1] & 1u] + push.turn) * view) + outerProduct(v, push.shift);
}
