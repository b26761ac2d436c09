#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/campaign/engine/libfuzzer.h"

// Most changes of a byte end in a reader's first check. These keep each statement well formed.

namespace passproof::fuzz {

/// The tokens of each statement. Together they are the whole input.
using StatementTokens = std::vector<std::vector<std::string_view>>;

inline bool isWordPart(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' ||
         character == '%';
}

/// The body of an `LLVMFuzzerCustomMutator`. It drops, repeats or swaps a statement, or puts one
/// token in the place of another. One time in four it leaves the work to libFuzzer.
inline std::size_t mutateStatements(StatementTokens (*split)(std::string_view), std::uint8_t* data,
                                    std::size_t size, std::size_t room, unsigned seed) {
  std::mt19937 random(seed);
  StatementTokens statements = split({reinterpret_cast<const char*>(data), size});
  if (statements.empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  const auto anyOf = [&random](auto& items) {
    return items.begin() + static_cast<std::ptrdiff_t>(random() % items.size());
  };
  const auto one = anyOf(statements);
  const auto other = anyOf(statements);
  switch (random() % 8) {
  case 0: statements.erase(one); break;
  case 1: statements.insert(one, std::vector(*other)); break;
  case 2: std::iter_swap(one, other); break;
  default:
    const auto token = anyOf(*one);
    // A name goes where a name was, and a word where a word was.
    for (int tries = 0; tries < 16; ++tries) {
      const std::string_view spare = *anyOf(*anyOf(statements));
      if (spare == *token || isWordPart(spare.back()) != isWordPart(token->back())) continue;
      if ((spare[0] == '%') != (token->front() == '%')) continue;
      *token = spare;
      break;
    }
  }
  std::string mutant;
  for (const std::vector<std::string_view>& statement : statements) {
    for (const std::string_view token : statement) mutant += token;
  }
  return mutant.copy(reinterpret_cast<char*>(data), room);
}

} // namespace passproof::fuzz
