#version 460
// proved: i < 3 => i < 2
// mismatch: i < 3 => i < 1
// proved: i < 3 => i != 3

// mismatch: if (i == 1) EndPrimitive(); => ;
// mismatch: tag[i] + i => tag[0] + i
layout(triangles) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in int tag[];
layout(location = 0) out int mark;
void main() {
  for (int i = 0; i < 3; ++i) {
    mark = tag[i] + i;
    gl_Position = gl_in[i].gl_Position;
    EmitVertex();
    if (i == 1) EndPrimitive();
  }
}
