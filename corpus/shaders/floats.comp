#version 450
// The built-in functions that Vulkan defines by formula.
layout(set = 0, binding = 0) readonly buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };

float small(uint index) { return float(inputs[index] & 15u) * 0.25 + 0.5; }

void main() {
  vec3 a = vec3(small(0u), small(1u), -1.0), b = vec3(0.5, small(2u), 2.0);
  vec3 n = normalize(b);
  float whole;
  vec3 mixed = reflect(a, n) + refract(normalize(a), n, 0.5) + faceforward(n, a, b) + cross(a, b);
  outputs[0] = floatBitsToUint(mixed.x + 2.0 * mixed.y + 4.0 * mixed.z);
  outputs[1] = floatBitsToUint(length(a) + distance(a, b) + dot(a, b));
  outputs[2] = floatBitsToUint(smoothstep(0.0, 5.0, a.x) + mix(a.x, a.y, 0.25) + step(1.0, a.y));
  outputs[3] = floatBitsToUint(clamp(a.x, 1.0, 2.0) + fract(a.y) + sign(a.z) + mod(a.x, 0.7));
  outputs[4] = floatBitsToUint(modf(a.x, whole) * 8.0 + whole + radians(a.y) + degrees(a.x));
  outputs[5] = floatBitsToUint(sin(a.x) + pow(a.y, 1.5) + atan(a.x, a.y) + exp2(a.x) + sqrt(a.y));
  precise float exact = fma(a.x, a.y, b.y) * 3.0 + dot(a.xy, b.xy);
  outputs[6] = floatBitsToUint(a.x != a.y && !isnan(exact) ? exact : -exact);
  vec4 bytes = unpackUnorm4x8(packUnorm4x8(vec4(a, 0.2) * 0.2)) + unpackSnorm4x8(packSnorm4x8(vec4(a, 0.3)));
  vec2 halves = unpackHalf2x16(packHalf2x16(a.xy)) + unpackSnorm2x16(packSnorm2x16(a.yz * 0.1));
  outputs[7] = floatBitsToUint(dot(bytes, vec4(1, 2, 3, 4)) + halves.x * halves.y);
}
