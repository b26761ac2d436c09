#version 450
// Fall-through, a default in the middle, and exits from a switch in a loop.
layout(set = 0, binding = 0) readonly buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };

uint calls = 0u;

void count(inout uint total, uint amount) {
  total += amount + ++calls;
}

void main() {
  uint total = 0u;
  for (uint i = 0u; i < 3u; ++i) {
    switch (int(inputs[i] % 9u) - 2) {
      case -2: count(total, 1u);
      case -1: total *= 3u;
      default: total += 5u;
      case 1:
      case 2: total ^= 9u; break;
      case 3: continue;
      case 4: if (total > 7u) break; total += 100u;
      case 5: outputs[1] = total; return;
    }
    count(total, i);
  }
  outputs[0] = total;
}
