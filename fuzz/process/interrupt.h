#pragma once

#include <stdexcept>

namespace passproof::fuzz {

class Interrupted : public std::runtime_error {
public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on Ctrl-C and SIGTERM do not end this process, but wait for `throwIfInterrupted`.
void deferInterrupts();

/// Throws `Interrupted` if a deferred signal has arrived.
void throwIfInterrupted();

} // namespace passproof::fuzz
