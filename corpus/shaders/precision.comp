#version 310 es
// RelaxedPrecision on variables, parameters, results and members.
precision mediump float;
layout(set = 0, binding = 0) readonly buffer In { highp uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { mediump float scaled; mediump int stepped; };

mediump float twice(mediump float value) { return value * 2.0; }

void main() {
  mediump int steps = int(inputs[0] & 7u);
  vec2 sum = vec2(1.0);
  for (mediump int i = 0; i < steps; ++i) sum.x = twice(sum.x) + sum.y;
  scaled = sum.x;
  stepped = steps * 3;
}
