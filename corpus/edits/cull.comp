#version 450
layout(local_size_x = 8) in;
layout(constant_id = 3) const uint LIMIT = 4;
struct Obj { vec3 centre; uint levels; float err[4]; };
layout(push_constant) uniform P { uint count; uint useLod; float bias; } p;
layout(binding = 0) readonly buffer O { Obj o[]; };
layout(binding = 1) writeonly buffer L { uint lod[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= p.count) return;
  uint pick = 0;
  if (p.useLod == 1) {
    Obj b = o[i];
    float t = p.bias * b.centre.z;
    for (uint k = 0; k < min(b.levels, LIMIT); ++k)
      if (b.err[k] < t) pick = k;
  }
  lod[i] = pick;
}
