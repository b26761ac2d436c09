#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace passproof::ir {

/// A place in a text file, counted from 1. Line 0 means that there is none.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Input that cannot be read or handled. `what()` gives the cause, without the position.
class Error : public std::runtime_error {
public:
  explicit Error(const std::string& cause, Position position = {})
      : std::runtime_error(cause), position_(position) {}

  [[nodiscard]] Position position() const { return position_; }

  /// "FILE:LINE:COLUMN: cause", leaving out what is not known.
  [[nodiscard]] std::string describe(std::string_view file) const;

private:
  Position position_;
};

/// Input that may well be right, but uses a construct that is not handled. Names it and its place.
class Unsupported : public Error {
public:
  using Error::Error;
};

[[noreturn]] void assertionFailed(const char* condition, const char* file, int line);

} // namespace passproof::ir

/// An invariant that is checked in every build, so that a pass which breaks one crashes at once.
#define PASSPROOF_ASSERT(condition)                                                                \
  ((condition) ? void() : ::passproof::ir::assertionFailed(#condition, __FILE__, __LINE__))
