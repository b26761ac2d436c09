#pragma once

#include <nlohmann/json.hpp>

#include "passproof/fuzz/support/text.h"

// A JSON object's checksum of itself, which tells whether somebody has edited it.

namespace passproof::fuzz {

inline constexpr const char* kSealKey = "checksum";

/// `count` is left out, since any release may add hits to it.
inline std::string sealOf(nlohmann::ordered_json object) {
  object.erase(kSealKey);
  object.erase("count");
  return checksumOf(object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

inline bool hasUnbrokenSeal(const nlohmann::ordered_json& object) {
  return object.contains(kSealKey) && object.at(kSealKey) == sealOf(object);
}

} // namespace passproof::fuzz
