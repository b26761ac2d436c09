#version 460
// proved: gl_TessCoord.z => 0.0
// mismatch: gl_TessCoord.z => gl_TessCoord.x
// mismatch: gl_TessCoord.xy => gl_TessCoord.yx
layout(quads) in;
void main() {
  gl_Position = vec4(gl_TessCoord.xy, gl_TessCoord.z, 1);
}
