#pragma once

#include <string>
#include <string_view>

// What stays the same in a compiler's or a validator's message when the program changes.

namespace passproof::fuzz {

/// Up to the instruction that it quotes as its place.
std::string_view claimIn(std::string_view message);

/// The plain words that a message starts with, less what it quotes.
std::string plainWordsOf(std::string_view message);

} // namespace passproof::fuzz
