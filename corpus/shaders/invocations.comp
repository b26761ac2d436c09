#version 450
// Built-in inputs, specialisation constants, workgroup memory and a struct in a buffer.
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int kTaps = 3;
layout(constant_id = 2) const bool kDoubles = true;
const int kSlots = kTaps * 2 + 1;
layout(set = 0, binding = 0) readonly buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };
struct Item { uvec2 key; bool live; uint history[2]; };
layout(set = 0, binding = 2) buffer Items { uint count; Item items[]; };

shared uint scratch[kSlots];

void main() {
  // The others would race with it.
  if (gl_LocalInvocationIndex != gl_WorkGroupSize.x * 2u - 1u) return;
  uint index = gl_GlobalInvocationID.x & 3u;
  for (int tap = 0; tap < kSlots; ++tap) scratch[tap] = inputs[index] + uint(tap);
  outputs[index] = scratch[kTaps] * (kDoubles ? 2u : 1u) + gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  count = uint(items.length());
  if (count < 2u) return;
  Item item = items[0];
  item.live = !item.live;
  item.history[1] += gl_NumWorkGroups.y;
  items[1] = item;
}
