#include "passproof/fuzz/languages/slang/edits/form.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "passproof/fuzz/languages/slang/edits/edits.h"
#include "passproof/fuzz/languages/slang/setup.h"

namespace passproof::fuzz {
namespace slang {
namespace {

struct SourceTransformation {
  SourceEdits (*offer)(const Outline&);
  bool inBulk;
};

/// An edit that changes no token still takes out comments and blank lines.
SourceEdits onlyLayOut(const Outline& /*source*/) {
  return {{}};
}

/// The first two keep the meaning.
constexpr std::array<SourceTransformation, 12> kSourceTransformations = {{
    {onlyLayOut, false},
    {dropUnusedDeclarations, true},
    {dropStatements, true},
    {dropOtherDeclarations, false},
    {zeroWholeExpressions, false},
    {unwrapStatements, false},
    {dropMembers, false},
    {keepOperands, false},
    {dropParameters, false},
    {inlineVariables, false},
    {dropTrimmings, false},
    {zeroOperands, false},
}};

/// Where splices overlap, the outer one counts.
std::vector<Token> spliced(const std::vector<Token>& tokens, std::vector<Splice> splices) {
  std::ranges::sort(splices, [](const Splice& one, const Splice& other) {
    return std::tie(one.span.begin, other.span.end, one.text) <
           std::tie(other.span.begin, one.span.end, other.text);
  });
  std::vector<Token> result;
  std::size_t next = 0;
  // What comes to stand at the start of a splice takes the spacing of what stood there.
  std::optional<bool> spacing;
  const auto add = [&](Token token) {
    token.followsSpace = std::exchange(spacing, std::nullopt).value_or(token.followsSpace);
    result.push_back(std::move(token));
  };
  for (const Splice& splice : splices) {
    if (splice.span.size() == 0) continue;
    if (splice.span.begin >= next) {
      while (next < splice.span.begin) add(tokens.at(next++));
      if (!spacing && tokens.at(next).followsSpace) spacing = true;
      for (Token& token : tokenize(splice.text)) add(std::move(token));
    }
    next = std::max(next, splice.span.end);
  }
  while (next < tokens.size()) add(tokens[next++]);
  return result;
}

std::set<std::string> unusedNamesIn(const Outline& source) {
  std::set<std::string> names;
  for (const Item& item : source.items()) {
    if (isUnused(source, item)) names.emplace(source.nameOf(item));
  }
  return names;
}

/// Takes out the declarations that have lost their last use.
std::vector<Token> swept(std::vector<Token> tokens, const std::set<std::string>& spared) {
  while (true) {
    const Outline source(layOut(tokens));
    std::vector<Splice> splices;
    for (const Item& item : source.items()) {
      if (isUnused(source, item) && !spared.contains(std::string(source.nameOf(item)))) {
        splices.push_back({item.span});
      }
    }
    if (splices.empty()) return tokens;
    tokens = spliced(source.tokens(), std::move(splices));
  }
}

/// Shorter text is lighter, and so is 0.
Size sizeOfSource(const std::vector<Token>& tokens, const std::string& text) {
  const auto zeros = static_cast<std::size_t>(std::ranges::count(tokens, "0", &Token::text));
  return {.instructions = tokens.size(), .weight = text.size() + tokens.size() - zeros};
}

class SourceForm final : public Form {
public:
  SourceForm(const Program& program, bool keepsMeaning)
      : source_(program.bytes), path_(program.path), testLine_(testLineOf(setupOf(program.bytes))),
        spared_(unusedNamesIn(source_)), size_(sizeOfSource(source_.tokens(), program.bytes)),
        transformationCount_(keepsMeaning ? 2 : kSourceTransformations.size()) {}

  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] std::size_t transformationCount() const override { return transformationCount_; }
  [[nodiscard]] bool worksInBulk(std::size_t transformation) const override {
    return kSourceTransformations.at(transformation).inBulk;
  }
  [[nodiscard]] std::size_t editCount(std::size_t transformation) const override {
    return editsOf(transformation).size();
  }

  [[nodiscard]] Candidate edited(const EditRange& range) const override {
    const SourceEdits& edits = editsOf(range.transformation);
    std::vector<Splice> splices;
    for (std::size_t index = range.first; index < std::min(range.first + range.count, edits.size());
         ++index) {
      splices.insert(splices.end(), edits[index].begin(), edits[index].end());
    }
    std::vector<Token> tokens = spliced(source_.tokens(), std::move(splices));
    if (range.sweeps) tokens = swept(std::move(tokens), spared_);
    std::string text = testLine_ + layOut(tokens);
    const Size size = sizeOfSource(tokenize(text), text);
    return {{Format::Slang, std::move(text), path_}, size};
  }

private:
  const SourceEdits& editsOf(std::size_t transformation) const {
    const auto [entry, isNew] = edits_.try_emplace(transformation);
    if (isNew) entry->second = kSourceTransformations.at(transformation).offer(source_);
    return entry->second;
  }

  Outline source_;
  std::string path_;
  std::string testLine_;
  std::set<std::string> spared_;
  Size size_;
  std::size_t transformationCount_;
  /// Worked out when first asked for.
  mutable std::map<std::size_t, SourceEdits> edits_;
};

} // namespace
} // namespace slang

std::unique_ptr<Form> makeSlangForm(const Program& program, bool keepsMeaning) {
  return std::make_unique<slang::SourceForm>(program, keepsMeaning);
}

} // namespace passproof::fuzz
