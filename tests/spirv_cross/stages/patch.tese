#version 460
// proved: corner[0] + corner[2] => corner[2] + corner[0]
// mismatch: corner[2] => corner[1]
// mismatch: gl_TessCoord.x => gl_TessCoord.y
// unsupported: equal_spacing => fractional_odd_spacing
layout(triangles, equal_spacing) in;
layout(location = 0) in int corner[];
layout(location = 1) patch in int bias;
layout(location = 0) out int sum;
void main() {
  sum = corner[0] + corner[2] + bias;
  gl_Position = gl_in[1].gl_Position * gl_TessCoord.x;
}
