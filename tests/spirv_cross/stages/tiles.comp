#version 460
// proved: row * p.width + k * p.width => (k + row) * p.width
// mismatch: sums[c] += => sums[c] -=
// mismatch: tile[(k + c) % TILE] => tile[(k + c + 1) % TILE]
// mismatch: sums[c] = 0; => sums[c] = 1;
// mismatch: k < TILE / PARTS => k <= TILE / PARTS
// mismatch: if (p.mode == 77 && row > 2) => if (p.mode == 77 && row > 3)
// new-ub: barrier(); // Before the next tile. => ;
// new-ub: mix(3, 4, spare[row % 8] == 1) => spare[row % 8] == 1 ? three() + 1 : three()
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint TILE = 1;
layout(constant_id = 1) const uint PARTS = 1;
layout(constant_id = 2) const uint COLUMNS = 2;
layout(push_constant) uniform Settings { uint width; uint rounds; uint mode; } p;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(binding = 2) writeonly buffer Marks { int marks[]; };
shared uint tile[TILE];

int three() { return 3; }

uint weighted(uint row) {
  uint sums[COLUMNS];
  for (uint c = 0; c < COLUMNS; ++c) sums[c] = 0;
  for (uint k = 0; k < TILE / PARTS; ++k) {
    for (uint c = 0; c < COLUMNS; ++c)
      sums[c] += tile[(k + c) % TILE] * source[row * p.width + k * p.width];
  }
  return sums[row % COLUMNS];
}

void main() {
  uint row = gl_GlobalInvocationID.x;
  uint total = 0;
  for (uint round = 0; round < p.rounds; ++round) {
    tile[gl_LocalInvocationID.x] = source[round + row];
    barrier();
    total += weighted(row);
    barrier(); // Before the next tile.
  }
  if (p.mode == 77 && row > 2) total *= 5;
  result[row] = total;
  uint spare[8];
  spare[p.mode % 8] = 1;
  marks[row] = mix(3, 4, spare[row % 8] == 1);
}
