#version 460
// proved: i + 1 => 1 + i
// mismatch: i + 1 => i + 2
// mismatch: sum += part[i] => sum += part[0]
layout(constant_id = 0) const uint kRows = 1;
layout(constant_id = 1) const uint kSplit = 16;
layout(constant_id = 2) const uint kWidth = 0;
layout(binding = 0) buffer Total { uint total; };
void main() {
  uint part[kRows / kSplit * kWidth + kWidth / 4];
  uint sum = 0;
  for (uint i = 0; i < part.length(); ++i) part[i] = i + 1;
  for (uint i = 0; i < part.length(); ++i) sum += part[i];
  total = sum;
}
