#include "passproof/oracle/launch_keys.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace passproof::oracle {

bool isLaunchKey(std::string_view key) {
  // Version 1 of the findings has `others`, which no run reads.
  constexpr std::array kKeys = {kDispatchKey, kDrawKey,         kSubgroupSizeKey, kSamplesKey,
                                kAliasKey,    kAliasAddressKey, kPicturesKey,     kImageSizeKey,
                                kFillKey,     kScatteredKey,    "others"};
  constexpr std::array kPrefixes = {kAcrossPrefix, kDownPrefix, kNextPrefix, kAfterPrefix};
  return std::ranges::count(kKeys, key) != 0 ||
         std::ranges::any_of(kPrefixes,
                             [key](const char* prefix) { return key.starts_with(prefix); });
}

bool isCrowded(const Input& input) {
  return input.contains(kDispatchKey) || input.contains(kDrawKey);
}

std::uint32_t wordOr(const Input& input, const std::string& key, std::size_t index,
                     std::uint32_t otherwise) {
  const auto found = input.find(key);
  return found != input.end() && index < found->second.size() ? found->second[index] : otherwise;
}

std::uint32_t numberOfBinding(std::string_view key) {
  std::uint32_t set = 0xFFFF;
  std::uint32_t binding = 0xFFFF;
  const char* end = std::to_address(key.end());
  const char* dot = std::from_chars(std::to_address(key.begin()), end, set).ptr;
  if (dot != end && *dot == '.') std::from_chars(dot + 1, end, binding);
  return set << 16U | binding;
}

std::string keyOfBinding(std::uint32_t number) {
  return std::to_string(number >> 16U) + "." + std::to_string(number & 0xFFFFU);
}

} // namespace passproof::oracle
