#include "passproof/ir/slang/out/layout.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace passproof::ir::slang::out {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::size_t kMostPartsOnALine = 4;

/// Empty if it is too long or too deep to read that way.
std::optional<std::string> onOneLine(const Passage& passage, std::size_t room) {
  if (!passage.hasBraces) return passage.head;
  if (passage.inside.size() > kMostPartsOnALine) return std::nullopt;
  std::string parts;
  for (const Passage& part : passage.inside) {
    const std::optional<std::string> text = onOneLine(part, room);
    if (!text || (passage.isControl && part.hasBraces)) return std::nullopt;
    parts += " " + *text;
  }
  const bool isBare = passage.isControl && passage.inside.size() == 1 && passage.tail.empty();
  std::string line = passage.head + (isBare ? parts : " {" + parts + " }") + passage.tail;
  if (line.size() > room) return std::nullopt;
  return line;
}

void writePassage(std::string& text, const Passage& passage, std::size_t indent) {
  const std::string margin(indent, ' ');
  const std::optional<std::string> line = onOneLine(passage, kColumns - std::min(indent, kColumns));
  if (passage.head.starts_with("else") && text.ends_with("\n" + margin + "}\n")) {
    text.back() = ' ';
  } else {
    text += margin;
  }
  if (line) {
    text += *line + "\n";
    return;
  }
  text += passage.head + " {\n";
  for (const Passage& part : passage.inside) writePassage(text, part, indent + 2);
  text += margin + "}" + passage.tail + "\n";
}

} // namespace

Passage braced(std::string head, std::vector<Passage> inside) {
  return {.head = std::move(head), .hasBraces = true, .inside = std::move(inside)};
}

std::string layOut(const std::vector<Passage>& definitions) {
  // A blank line would add much to a short definition, and little to its clarity.
  constexpr std::ptrdiff_t kShortLines = 8;
  std::string text;
  bool followsLong = false;
  for (const Passage& definition : definitions) {
    std::string lines;
    writePassage(lines, definition, 0);
    const bool isLong = std::count(lines.begin(), lines.end(), '\n') > kShortLines;
    if (!text.empty() && (isLong || followsLong)) text += '\n';
    text += lines;
    followsLong = isLong;
  }
  return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

} // namespace passproof::ir::slang::out
