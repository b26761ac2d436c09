#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "passproof/fuzz/compilers/compiler.h"

// What the objects of `--json` have in common.

namespace passproof::fuzz {

using Json = nlohmann::ordered_json;

inline Json objectOfType(const char* type) {
  return {{"type", type}, {"format", 1}};
}

inline std::string jsonLine(const Json& object) {
  // Names and messages come from files and compilers, and need not be UTF-8.
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void putText(Json& object, const char* key, std::string_view text) {
  if (!text.empty()) object[key] = text;
}

inline Json jsonOf(const CompilerInfo& compiler) {
  return {{"name", compiler.name},
          {"path", compiler.path},
          {"version", compiler.version},
          {"flags", compiler.flagsWithPasses.empty() ? compiler.flags : compiler.flagsWithPasses}};
}

} // namespace passproof::fuzz
