#include "passproof/fuzz/languages/shape/rewrite.h"

#include <algorithm>
#include <array>

#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/shape/difference.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

constexpr std::array<std::pair<TypeTrait, const char*>, 4> kTypeWords = {
    {{NarrowType, "narrow"}, {WideType, "wide"}, {VectorType, "vector"}, {MatrixType, "matrix"}}};

/// Each part of a description, after the word that starts it.
constexpr std::array<std::pair<std::string_view, WordSet Rewrite::*>, 4> kParts = {
    {{"", &Rewrite::from},
     {"->", &Rewrite::to},
     {"with", &Rewrite::needs},
     {"on", &Rewrite::circumstances}}};

bool computes(const Occurrences::value_type& operation) {
  return operation.second.weight < Weight::Structure;
}

bool isLoop(const Occurrences::value_type& operation) {
  return operation.first == "loop" || operation.first == "LoopMerge";
}

/// In a program that still needs a loop, a generic or the like, common arithmetic most likely just
/// counts rounds or uses a value.
void dropCommonArithmetic(Occurrences& operations) {
  Occurrences rest = operations;
  std::erase_if(rest,
                [](const auto& one) { return computes(one) && one.second.weight != Weight::Rare; });
  const auto tells = [](const auto& one) { return one.second.weight < Weight::Declaration; };
  if (std::ranges::any_of(rest, tells)) operations = std::move(rest);
}

void keepMostTelling(const Occurrences& candidates, const Listing& before, Rewrite& rewrite) {
  Weight best = Weight::None;
  for (const auto& [name, occurrence] : candidates) best = std::min(best, occurrence.weight);
  bool hasVariable = false;
  bool isAgainstType = false;
  for (const auto& [name, occurrence] : candidates) {
    if (occurrence.weight != best) continue;
    rewrite.from.insert(name);
    if (occurrence.wasReordered) rewrite.needs.insert("operands-swapped");
    isAgainstType = isAgainstType || occurrence.isAgainstType;
    hasVariable = hasVariable || occurrence.hasVariable;
    for (const auto& [trait, word] : kTypeWords) {
      if ((occurrence.types & trait) != 0) rewrite.circumstances.insert(word);
    }
  }
  if (best < Weight::Structure) {
    if (hasVariable || !rewrite.to.empty() || !rewrite.needs.empty()) return;
    rewrite.needs.insert("constants");
    if (isAgainstType) rewrite.needs.insert("against-type");
    return;
  }
  for (const std::string& word : before.setting) {
    (word == "local" ? rewrite.circumstances : rewrite.needs).insert(word);
  }
  // Lowering widens whatever narrow value there happens to be.
  if (rewrite.to.size() > 1) {
    std::erase_if(rewrite.to, [](const std::string& name) {
      return weightOf(name) == Weight::Resizing || weightOf(name) == Weight::SignExtension;
    });
  }
}

/// Such a mistake is in the analysis, and strikes whichever operation uses the phi.
bool tookAPhiForAConstant(const Occurrences& taken, const Occurrences& brought) {
  return std::ranges::none_of(brought, computes) && std::ranges::any_of(taken, computes) &&
         std::ranges::all_of(
             taken, [](const auto& one) { return !computes(one) || one.second.followsAPhi; });
}

Rewrite rewriteBetween(const Listing& before, const Listing& after) {
  const Occurrences given = operationsIn(before);
  Occurrences taken = operationsOnlyIn(before, after);
  const Occurrences brought = operationsOnlyIn(after, before);
  Rewrite rewrite{.sawOutput = true};
  for (const auto& operation : taken) rewrite.touched.insert(operation.first);
  for (const auto& operation : brought) {
    rewrite.touched.insert(operation.first);
    const bool isNew = !given.contains(operation.first) &&
                       (computes(operation) || (taken.empty() && brought.size() == 1));
    if (isNew) rewrite.to.insert(operation.first);
  }
  // In a whole program, any arithmetic that went may have followed one.
  if (std::ranges::any_of(taken, computes)) rewrite.touched.insert("phi");
  if (std::ranges::any_of(taken, isLoop) || std::ranges::any_of(brought, isLoop)) {
    // A pass over loops moves and copies whatever is in one, so only the loop itself tells.
    rewrite.from = {"loop"};
    rewrite.needs = before.loopTraits;
    rewrite.touched.insert("loop");
    return rewrite;
  }
  if (rewrite.to.empty() && tookAPhiForAConstant(taken, brought)) {
    rewrite.from = {"phi"};
    return rewrite;
  }
  // An instruction that only moved looks the same as before.
  if (taken.empty()) taken = given;
  if (before.setting.contains("loop") && rewrite.to.empty()) dropCommonArithmetic(taken);
  keepMostTelling(taken, before, rewrite);
  rewrite.touched.insert(rewrite.from.begin(), rewrite.from.end());
  return rewrite;
}

Rewrite rewriteOfInput(const Listing& before) {
  Occurrences given = operationsIn(before);
  Rewrite rewrite;
  for (const auto& operation : given) rewrite.touched.insert(operation.first);
  if (std::ranges::any_of(given, [](const auto& one) {
        return one.second.weight == Weight::Structure && !isAccess(one.first);
      })) {
    dropCommonArithmetic(given);
  }
  keepMostTelling(given, before, rewrite);
  return rewrite;
}

WordSet kinOfAll(const WordSet& operations) {
  WordSet kin;
  for (const std::string& operation : operations) kin.insert(kinOf(operation));
  return kin;
}

/// An empty set says nothing of another, so it goes only with another empty one.
bool areNested(const WordSet& one, const WordSet& other) {
  return one.empty() == other.empty() &&
         (std::ranges::includes(one, other) || std::ranges::includes(other, one));
}

} // namespace

Rewrite rewriteOf(const Program& before, const std::optional<Program>& after) {
  const std::optional<Listing> first = languageOf(before.format).shape(before);
  if (!first) return {};
  const bool isAlike = after && &languageOf(after->format) == &languageOf(before.format);
  const std::optional<Listing> second =
      isAlike ? languageOf(after->format).shape(*after) : std::nullopt;
  return second ? rewriteBetween(*first, *second) : rewriteOfInput(*first);
}

std::string describe(const Rewrite& rewrite) {
  std::vector<std::string> words;
  for (const auto& [lead, part] : kParts) {
    const WordSet& members = rewrite.*part;
    if (!members.empty() && !lead.empty()) words.emplace_back(lead);
    words.insert(words.end(), members.begin(), members.end());
  }
  return join(words, " ");
}

Rewrite parseRewrite(std::string_view text) {
  Rewrite rewrite;
  WordSet* part = &rewrite.from;
  for (const std::string& word : split(text, ' ')) {
    if (word.empty()) continue;
    const auto* const lead =
        std::ranges::find(kParts, word, [](const auto& one) { return one.first; });
    if (lead != kParts.end()) {
      part = &(rewrite.*lead->second);
    } else {
      part->insert(word);
    }
  }
  return rewrite;
}

bool Rewrite::isArithmetic() const {
  return !from.empty() && std::ranges::all_of(from, [](const std::string& name) {
    return weightOf(name) < Weight::Structure;
  });
}

bool explains(const Rewrite& known, const Rewrite& hit) {
  // One routine folds minimums, maximums and clamps, and takes its signedness from one place.
  const bool foldAlike = known.needs.contains("against-type");
  return (known.from == hit.from || foldAlike) && known.to == hit.to && known.needs == hit.needs &&
         std::ranges::includes(hit.circumstances, known.circumstances);
}

bool areAkin(const Rewrite& one, const Rewrite& other) {
  if (!areNested(kinOfAll(one.from), kinOfAll(other.from))) return false;
  if (kinOfAll(one.to) != kinOfAll(other.to)) return false;
  if (one.isArithmetic() && other.isArithmetic()) {
    const auto agreeOn = [&](const char* word) {
      return one.needs.contains(word) == other.needs.contains(word);
    };
    return agreeOn("operands-swapped") && agreeOn("against-type");
  }
  const auto settingOf = [](const Rewrite& rewrite) {
    WordSet words = rewrite.needs;
    words.insert(rewrite.circumstances.begin(), rewrite.circumstances.end());
    return words;
  };
  const WordSet left = settingOf(one);
  const WordSet right = settingOf(other);
  // Reducing inlines any call that the mistake does not need.
  return left.contains("call") == right.contains("call") &&
         (std::ranges::includes(left, right) || std::ranges::includes(right, left));
}

bool mayHold(const Rewrite& hit, const Rewrite& reduced) {
  const WordSet touched = kinOfAll(hit.touched);
  return std::ranges::includes(touched, kinOfAll(reduced.from)) &&
         std::ranges::includes(touched, kinOfAll(reduced.to));
}

std::optional<Program> withoutTrigger(const Program& program, const Rewrite& rewrite) {
  if (!rewrite.isArithmetic()) return std::nullopt;
  return languageOf(program.format).without(program, rewrite.from);
}

} // namespace passproof::fuzz
