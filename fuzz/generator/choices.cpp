#include "passproof/fuzz/generator/choices.h"

#include <algorithm>
#include <array>

#include "passproof/fuzz/generator/byte_source.h"

// A node is spelt as its kind, four bytes of salt, the number of its bytes, the number of its
// parts, its bytes, and its parts.

namespace passproof::fuzz {
namespace {

constexpr unsigned kDeepestPart = 12;
constexpr std::size_t kNodeHeader = 7;

std::uint8_t saltedByte(std::uint32_t salt, std::size_t index) {
  return ByteSource({}, std::uint64_t{salt} << 32U | index).byte();
}

std::uint32_t saltOfPart(std::uint32_t salt, std::uint8_t kind, std::uint32_t ordinal) {
  const std::uint32_t place = 1U << 31U | ordinal << 8U | kind;
  return static_cast<std::uint32_t>(ByteSource({}, std::uint64_t{salt} << 32U | place).bits(32));
}

void parseNode(std::string_view& text, Choices& node, unsigned depth) {
  const auto next = [&text]() -> std::uint8_t {
    if (text.empty()) return 0;
    const char first = text.front();
    text.remove_prefix(1);
    return first;
  };
  node.kind = next();
  for (unsigned shift = 0; shift < 32; shift += 8) node.salt |= std::uint32_t{next()} << shift;
  const std::size_t byteCount = next();
  std::size_t partCount = next();
  const std::string_view own = text.substr(0, byteCount);
  node.bytes.assign(own.begin(), own.end());
  text.remove_prefix(own.size());
  for (; partCount > 0 && depth < kDeepestPart && !text.empty(); --partCount) {
    parseNode(text, node.parts.emplace_back(), depth + 1);
  }
}

/// Whether its salt gives all that it holds.
bool isUnedited(const Choices& node);

/// How many of its parts, from the first, hold something that its salt does not give.
std::size_t editedParts(const Choices& node) {
  std::array<std::uint16_t, 256> ordinals{};
  std::size_t count = 0;
  std::size_t seen = 0;
  for (const Choices& part : node.parts) {
    ++seen;
    const std::uint32_t usual = saltOfPart(node.salt, part.kind, ordinals.at(part.kind)++);
    if (part.salt != usual || !isUnedited(part)) count = seen;
  }
  return count;
}

std::size_t editedBytes(const Choices& node) {
  std::size_t count = node.bytes.size();
  while (count > 0 && node.bytes[count - 1] == saltedByte(node.salt, count - 1)) --count;
  return count;
}

bool isUnedited(const Choices& node) {
  return editedBytes(node) == 0 && editedParts(node) == 0;
}

void spellNode(const Choices& node, bool isBrief, unsigned depth, std::string& text) {
  const std::size_t byteCount = isBrief ? editedBytes(node) : node.bytes.size();
  const std::size_t partCount = std::min(isBrief ? editedParts(node) : node.parts.size(),
                                         depth < kDeepestPart ? Choices::kMost : 0);
  const std::array<std::size_t, kNodeHeader> header = {
      node.kind,        node.salt, node.salt >> 8U, node.salt >> 16U,
      node.salt >> 24U, byteCount, partCount};
  for (const std::size_t field : header) text.push_back(static_cast<char>(field));
  text.append(reinterpret_cast<const char*>(node.bytes.data()), byteCount);
  auto part = node.parts.begin();
  for (std::size_t done = 0; done < partCount; ++done) spellNode(*part++, isBrief, depth + 1, text);
}

} // namespace

std::uint8_t Choices::read(std::size_t index, Question question) {
  constexpr std::size_t kUsualBytes = 32;
  if (index >= kMost) return saltedByte(salt, index);
  if (questions.empty()) {
    bytes.reserve(kUsualBytes);
    questions.reserve(kUsualBytes);
  }
  if (index == bytes.size()) bytes.push_back(saltedByte(salt, index));
  if (index == questions.size()) questions.push_back(question);
  return bytes[index];
}

Choices& Choices::takePart(std::size_t count, std::uint32_t splitLine) {
  constexpr std::size_t kKinds = 251;
  const auto wanted = static_cast<std::uint8_t>(count % kKinds);
  std::uint32_t ordinal = 0;
  for (Choices& part : parts) {
    if (part.kind != wanted) continue;
    ++ordinal;
    if (part.line != 0) continue;
    part.line = splitLine;
    return part;
  }
  parts.push_back({.kind = wanted, .salt = saltOfPart(salt, wanted, ordinal), .line = splitLine});
  return parts.back();
}

void Choices::prune() {
  bytes.resize(questions.size());
  parts.remove_if([](const Choices& part) { return part.line == 0; });
  for (Choices& part : parts) part.prune();
}

Choices parseChoices(std::string_view text) {
  Choices root;
  parseNode(text, root, 0);
  return root;
}

std::string spellChoices(const Choices& choices, bool isBrief) {
  std::string text;
  spellNode(choices, isBrief, 0, text);
  return text;
}

} // namespace passproof::fuzz
