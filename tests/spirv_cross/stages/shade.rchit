#version 460
// proved: hit.count += 2 => hit.count -= -2
// mismatch: hit.count += 2 => hit.count = 2
// mismatch: weights.x => weights.y
// mismatch: executeCallableEXT(1 => executeCallableEXT(2
#extension GL_EXT_ray_tracing : require
struct Hit { int count; float weight; bool isLit; };
layout(location = 0) rayPayloadInEXT Hit hit;
layout(location = 1) callableDataEXT int light;
layout(shaderRecordEXT) buffer Record { int material; };
hitAttributeEXT vec2 weights;
void main() {
  light = material;
  executeCallableEXT(1, 1);
  hit.count += 2;
  hit.weight = weights.x;
  hit.isLit = light > gl_PrimitiveID;
}
