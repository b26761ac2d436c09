#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Bit operations, carries, other widths, swizzles and dynamic indices.
layout(set = 0, binding = 0) readonly buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };

struct Pair { uvec3 lanes; int table[3]; };

void main() {
  uint a = inputs[0], b = inputs[1], carry, borrow, high, low;
  int signedHigh, signedLow;
  outputs[0] = uaddCarry(a, b, carry) + usubBorrow(a, b, borrow) + carry * 2u + borrow;
  umulExtended(a, b, high, low);
  imulExtended(int(a), int(b), signedHigh, signedLow);
  outputs[1] = high ^ low ^ uint(signedHigh * 3 + signedLow);
  outputs[2] = bitfieldInsert(a, b, 3, 7) + bitfieldExtract(a, 4, 9) + uint(bitfieldExtract(int(b), 2, 5));
  outputs[3] = bitfieldReverse(a) + uint(bitCount(b) + findLSB(a) + findMSB(b) + findMSB(int(a)));
  outputs[4] = uint(clamp(int(a), -9, 9) + abs(int(b)) * sign(int(a))) + min(a, b) + max(a, 7u);

  Pair pair = Pair(uvec3(a, b, 3u).zxy, int[3](1, int(a), 3));
  pair.lanes.yz += uvec2(b);
  pair.table[a % 3u] -= 4;
  outputs[5] = (pair.lanes * 2u)[b % 3u] + uint(pair.table[b % 3u]);
  bvec3 less = lessThan(pair.lanes, uvec3(b));
  outputs[6] = uint(any(less)) + 2u * uint(all(not(less))) + mix(uvec3(1), uvec3(8), less).y;

  uint64_t wide = pack64(uvec2(a, b)) * 3ul;
  outputs[7] = uint(wide >> 33) + uint(int16_t(a) * int16_t(-3)) + uint(unpack8(b).z);
}
