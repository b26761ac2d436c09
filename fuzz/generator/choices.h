#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace passproof::fuzz {

/// The choices behind a program, in the program's own shape. A `ByteSource` that reads them gives
/// each `split` a part, so a definition, a method and a statement each have a subtree. One can be
/// edited, moved or taken from another program, and the others keep their choices.
///
/// What the tree lacks is drawn from the salts, and is written into it as it is read.
struct Choices {
  /// No more bytes or parts than this are kept in one node.
  static constexpr std::size_t kMost = 255;

  /// What a byte was read as. It is any byte if neither is set.
  struct Question {
    /// A number under this.
    std::uint8_t bound = 0;
    /// Whether it is under this.
    std::uint8_t threshold = 0;
  };

  /// A `split` takes the next part of the kind that its count stands for.
  std::uint8_t kind = 0;
  std::uint32_t salt = 0;
  std::vector<std::uint8_t> bytes;
  std::list<Choices> parts;

  /// The line of the `split` that took it, or 0. Parts with one kind and line can trade places.
  std::uint32_t line = 0;
  /// One for each byte that has been read.
  std::vector<Question> questions;

  std::uint8_t read(std::size_t index, Question question);
  Choices& takePart(std::size_t count, std::uint32_t splitLine);
  /// Drops the bytes and parts that have not been read.
  void prune();
};

/// Any bytes will do. Those after the end of the tree are ignored.
Choices parseChoices(std::string_view text);
/// With `isBrief`, it leaves out what the salts would give anyway.
std::string spellChoices(const Choices& choices, bool isBrief);

} // namespace passproof::fuzz
