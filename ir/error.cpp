#include "passproof/ir/error.h"

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

namespace passproof::ir {

std::string Error::describe(std::string_view file) const {
  std::string place(file);
  if (position_.line != 0) {
    place += fmt::format("{}{}", place.empty() ? "" : ":", position_.line);
    if (position_.column != 0) place += fmt::format(":{}", position_.column);
  }
  return place.empty() ? what() : fmt::format("{}: {}", place, what());
}

void assertionFailed(const char* condition, const char* file, int line) {
  const std::string_view path = file;
  fmt::print(stderr, "{}:{}: assertion failed: {}\n", path.substr(path.rfind('/') + 1), line,
             condition);
  std::abort();
}

} // namespace passproof::ir
