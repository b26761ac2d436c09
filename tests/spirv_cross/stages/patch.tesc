#version 460
// proved: (i + 1) % 3 => (1 + i) % 3
// mismatch: (i + 1) % 3 => (i + 2) % 3
// mismatch: gl_TessLevelOuter[i] = 2.0 => gl_TessLevelOuter[i] = 4.0
// new-ub: barrier(); => ;
layout(vertices = 3) out;
layout(location = 0) flat in int weight[];
layout(location = 0) out int doubled[];
layout(location = 1) out int neighbour[];
void main() {
  int i = gl_InvocationID;
  doubled[gl_InvocationID] = 2 * weight[i];
  gl_out[gl_InvocationID].gl_Position = gl_in[i].gl_Position;
  barrier();
  neighbour[gl_InvocationID] = doubled[(i + 1) % 3];
  gl_TessLevelOuter[i] = 2.0;
}
