#pragma once

#include <stdexcept>

namespace passproof::fuzz {

/// The command line asks for something that cannot be done, whatever the program.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace passproof::fuzz
