#version 450
// Matrices across locations, packed components, a block of outputs, and a row-major uniform.
layout(location = 0) in vec3 position;
layout(location = 1) in mat3 bend;
layout(location = 4, component = 0) in vec2 uv;
layout(location = 4, component = 3) in float weight;
layout(set = 0, binding = 0, row_major) uniform Camera { mat4 view; mat4 bones[4]; } camera;
layout(push_constant) uniform Push { uint bone; } push;
layout(constant_id = 0) const int copies = 2;
layout(location = 0) out Surface { vec2 uv; flat int instance; float fog[2]; } surface;

void main() {
  vec4 moved = camera.bones[push.bone & 3] * vec4(bend * position, 1);
  gl_Position = camera.view * mix(vec4(position, 1), moved, weight);
  surface.uv = uv;
  surface.instance = gl_InstanceIndex * (copies + 1);
  int exponent;
  surface.fog[0] = frexp(weight, exponent);
  surface.fog[1] = ldexp(uv.x, exponent);
}
