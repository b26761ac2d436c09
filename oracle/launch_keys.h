#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "passproof/oracle/words.h"

// The keys of an input that say which invocations run, and on what memory.

namespace passproof::oracle {

/// How many whole workgroups run, along each axis. Without it, one invocation does.
inline constexpr const char* kDispatchKey = "dispatch";
/// The first of them. All other built-in inputs of a dispatch follow from it.
inline constexpr const char* kFirstGroupKey = "builtin.WorkgroupId";
/// What a lone invocation takes the size of its dispatch to be.
inline constexpr const char* kGroupCountKey = "builtin.NumWorkgroups";
/// One word for each vertex, or for each quad of fragments. A quad's bits say which are helpers.
inline constexpr const char* kDrawKey = "draw";
inline constexpr const char* kSubgroupSizeKey = "subgroup-size";
/// Unless 0, the invocations of a subgroup lie scattered over their workgroup.
inline constexpr const char* kScatteredKey = "scattered";
/// How often a fragment shader with sample shading runs for each pixel.
inline constexpr const char* kSamplesKey = "samples";
/// The bindings that are one piece of memory, each as `set * 65536 + binding`.
inline constexpr const char* kAliasKey = "alias";
/// The address of that memory.
inline constexpr const char* kAliasAddressKey = "alias-address";

/// Chooses what images hold, their sizes, and how samplers work.
inline constexpr const char* kPicturesKey = "pictures";
/// Its bits for texels of any sign and size, for images of a few texels, and for those of
/// thousands. All of its bits together choose the samplers.
inline constexpr std::uint32_t kWidePictures = 1;
inline constexpr std::uint32_t kSmallPictures = 2;
inline constexpr std::uint32_t kLargePictures = 4;
/// The width, the height, the depth or the layers, the levels and the samples of every image, as
/// far as its kind allows.
inline constexpr const char* kImageSizeKey = "image-size";
/// Words that fill every image, and all memory that is reached by address.
inline constexpr const char* kFillKey = "fill";

// In front of a stage input's key: its floats' steps across a quad, and its value in each primitive
// but the first.
inline constexpr const char* kAcrossPrefix = "dx.";
inline constexpr const char* kDownPrefix = "dy.";
inline constexpr const char* kNextPrefix = "next.";
/// Likewise: what `after` is given for it, if the two programs interpolate it differently.
inline constexpr const char* kAfterPrefix = "after.";

/// Whether it is one of those, or starts with one.
bool isLaunchKey(std::string_view key);
/// Whether the input runs more than a lone invocation.
bool isCrowded(const Input& input);
/// `otherwise` if there is no such word.
std::uint32_t wordOr(const Input& input, const std::string& key, std::size_t index,
                     std::uint32_t otherwise);
/// A binding's key as one word that means the same in both programs.
std::uint32_t numberOfBinding(std::string_view key);
std::string keyOfBinding(std::uint32_t number);

} // namespace passproof::oracle
