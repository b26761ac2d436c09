#version 450
// Every loop shape, with breaks, continues, early returns and a helper.
layout(set = 0, binding = 0) readonly buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };

uint gcd(uint a, uint b) {
  for (int step = 0; step < 64; ++step) {
    if (b == 0u) return a;
    uint rest = a % b;
    a = b;
    b = rest;
  }
  return 1u;
}

void main() {
  uint sum = 0u;
  for (uint i = 0u; i < (inputs[0] & 7u); i += (i > 2u ? gcd(i, 2u) : 1u)) {
    if (i == 1u) continue;
    uint j = 0u;
    do {
      sum += i * j + inputs[1];
      if (sum == 99u) break;
    } while (++j < 3u && (sum & 1u) == inputs[2] % 2u);
  }
  uint halves = 0u;
  while (true) {
    if ((sum >> halves) < 2u) break;
    ++halves;
  }
  outputs[0] = sum;
  outputs[1] = halves;
  outputs[2] = gcd(inputs[0], inputs[1]);
}
