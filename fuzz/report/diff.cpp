#include "passproof/fuzz/report/diff.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>

#include <dtl/dtl.hpp>
#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

constexpr std::size_t kMostLinesRead = 1'000'000;
constexpr std::size_t kMostLinesShown = 20'000;
constexpr std::size_t kContextLines = 3;
/// About half a second's work.
constexpr std::uint64_t kMostComparisons = 50'000'000;

/// Equal lines have equal numbers.
using LineNumbering = std::unordered_map<std::string_view, std::uint32_t>;

struct NumberedText {
  NumberedText(std::string_view text, LineNumbering& numbering) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    while (!text.empty() && lines.size() < kMostLinesRead) {
      const std::string_view line = lines.emplace_back(text.substr(0, text.find('\n')));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      numbers.push_back(numbering.try_emplace(trim(line), numbering.size()).first->second);
    }
    isWhole = text.empty();
  }

  std::vector<std::string_view> lines;
  std::vector<std::uint32_t> numbers;
  bool isWhole = true;
};

/// The lines of a text that the other has too. No other can be matched, and leaving them out keeps
/// the search short when a pass has renumbered much.
struct SharedLines {
  SharedLines(const NumberedText& text, const NumberedText& other, std::size_t numberCount) {
    std::vector<bool> isInOther(numberCount);
    for (const std::uint32_t number : other.numbers) isInOther[number] = true;
    for (std::size_t place = 0; place < text.numbers.size(); ++place) {
      if (!isInOther[text.numbers[place]]) continue;
      numbers.push_back(text.numbers[place]);
      places.push_back(place);
    }
  }

  std::vector<std::uint32_t> numbers;
  std::vector<std::size_t> places;
};

/// dtl cannot be stopped, but it ends at once when all lines are said to be equal.
struct RationedComparison {
  [[nodiscard]] bool impl(std::uint32_t one, std::uint32_t other) const {
    return ++made > kMostComparisons || one == other;
  }
  mutable std::uint64_t made = 0;
};

struct MarkedLine {
  char mark;
  std::string_view text;
};

struct EditScript {
  std::vector<MarkedLine> lines;
  bool isWhole = true;
};

EditScript editScriptOf(std::string_view before, std::string_view after) {
  LineNumbering numbering;
  const NumberedText left(before, numbering);
  const NumberedText right(after, numbering);
  const SharedLines sharedLeft(left, right, numbering.size());
  const SharedLines sharedRight(right, left, numbering.size());
  dtl::Diff<std::uint32_t, std::vector<std::uint32_t>, RationedComparison> diff(
      sharedLeft.numbers, sharedRight.numbers);
  diff.compose();

  EditScript script{.isWhole = left.isWhole && right.isWhole};
  std::size_t leftDone = 0;
  std::size_t rightDone = 0;
  const auto changeUpTo = [&](std::size_t leftEnd, std::size_t rightEnd) {
    while (leftDone < leftEnd) script.lines.push_back({'-', left.lines[leftDone++]});
    while (rightDone < rightEnd) script.lines.push_back({'+', right.lines[rightDone++]});
  };
  std::size_t row = 0;
  std::size_t column = 0;
  for (const auto& [number, edit] : diff.getSes().getSequence()) {
    // A match that was made after the ration ran out may be a false one.
    if (edit.type == dtl::SES_COMMON && sharedLeft.numbers[row] == sharedRight.numbers[column]) {
      changeUpTo(sharedLeft.places[row], sharedRight.places[column]);
      script.lines.push_back({' ', left.lines[leftDone++]});
      ++rightDone;
    }
    if (edit.type != dtl::SES_ADD) ++row;
    if (edit.type != dtl::SES_DELETE) ++column;
  }
  changeUpTo(left.lines.size(), right.lines.size());
  return script;
}

/// The first hunk in `lines`; empty if there is no change.
std::span<const MarkedLine> firstHunkOf(std::span<const MarkedLine> lines) {
  std::size_t first = 0;
  while (first < lines.size() && lines[first].mark == ' ') ++first;
  if (first == lines.size()) return {};
  std::size_t end = first + 1;
  for (std::size_t at = end; at < lines.size() && at <= end + (2 * kContextLines); ++at) {
    if (lines[at].mark != ' ') end = at + 1;
  }
  first -= std::min(first, kContextLines);
  return lines.subspan(first, std::min(end + kContextLines, lines.size()) - first);
}

/// As in `12,7`, and moves `done` past the hunk. That text's lines are those without `otherMark`.
std::string rangeOfHunk(std::span<const MarkedLine> hunk, char otherMark, std::size_t& done) {
  const std::size_t count = hunk.size() - std::ranges::count(hunk, otherMark, &MarkedLine::mark);
  const std::size_t first = count == 0 ? done : done + 1;
  done += count;
  return fmt::format("{},{}", first, count);
}

} // namespace

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after) {
  const EditScript script = editScriptOf(before, after);
  std::vector<DiffLine> lines;
  lines.reserve(script.lines.size());
  for (const MarkedLine& line : script.lines) lines.push_back({line.mark, std::string(line.text)});
  return lines;
}

std::vector<DiffLine> diffHunks(std::string_view before, std::string_view after) {
  const EditScript script = editScriptOf(before, after);
  std::vector<DiffLine> shown;
  std::span<const MarkedLine> rest = script.lines;
  std::size_t leftDone = 0;
  std::size_t rightDone = 0;
  for (auto hunk = firstHunkOf(rest); !hunk.empty(); hunk = firstHunkOf(rest)) {
    if (shown.size() >= kMostLinesShown) {
      const std::size_t same = std::ranges::count(rest, ' ', &MarkedLine::mark);
      shown.push_back(
          {'\\', fmt::format(" Not shown: {}", counted(rest.size() - same, "more changed line"))});
      break;
    }
    hunk = hunk.first(std::min(hunk.size(), kMostLinesShown));
    const auto skipped = static_cast<std::size_t>(hunk.data() - rest.data());
    leftDone += skipped;
    rightDone += skipped;
    shown.push_back({'@', fmt::format("@ -{} +{} @@", rangeOfHunk(hunk, '+', leftDone),
                                      rangeOfHunk(hunk, '-', rightDone))});
    for (const MarkedLine& line : hunk) shown.push_back({line.mark, std::string(line.text)});
    rest = rest.subspan(skipped + hunk.size());
  }
  if (!script.isWhole) {
    shown.push_back({'\\', fmt::format(" Only the first {} lines were compared", kMostLinesRead)});
  }
  return shown;
}

} // namespace passproof::fuzz
