#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Workgroup memory between barriers, a subgroup sum and an atomic. Nothing reads `unread`.
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Totals { uint total; uint partial[]; };
shared uint unread[4];
shared uint sums[4];

void main() {
  uint me = gl_LocalInvocationID.x;
  unread[me] = me;
  sums[me] = subgroupAdd(values[me]);
  barrier();
  for (uint step = 2; step > 0; step /= 2) {
    if (me < step) sums[me] += sums[me + step];
    barrier();
  }
  if (me == 0) partial[0] = atomicAdd(total, sums[0]);
}
