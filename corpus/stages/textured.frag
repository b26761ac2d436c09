#version 450
// Samplers passed to a function, an array of textures, derivatives, a discard and an image write.
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(set = 0, binding = 0) uniform texture2D colours[4];
layout(set = 0, binding = 1) uniform sampler smoothly;
layout(set = 0, binding = 2) uniform sampler2DShadow shadow;
layout(set = 0, binding = 3) uniform samplerCube sky;
layout(set = 1, binding = 0, r32ui) uniform uimage2D counts;
layout(set = 1, binding = 1, rgba8) uniform writeonly image2D copy;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 slope;

vec4 lookUp(texture2D picture, sampler how, vec2 at) {
  vec4 texel = texture(sampler2D(picture, how), at);
  if (texel.a < 0.4) discard;
  return texel + texelFetch(sampler2D(picture, how), textureSize(sampler2D(picture, how), 0) / 2, 0);
}

void main() {
  slope = dFdx(uv) + interpolateAtCentroid(uv);
  colour = lookUp(colours[material & 3], smoothly, uv);
  colour *= textureProjLod(shadow, vec4(uv, 0.1, 2), 0);
  colour += textureLod(sky, vec3(uv, 1), 1);
  imageAtomicAdd(counts, ivec2(material), 1u);
  imageStore(copy, ivec2(material, 1), colour);
}
