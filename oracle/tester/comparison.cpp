#include "passproof/oracle/tester/comparison.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/ir/scalar.h"
#include "passproof/ir/text.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/agreement.h"
#include "passproof/oracle/tester/builtins.h"

namespace passproof::oracle {
namespace {

const Region* findRegion(const std::vector<Region>& regions, const std::string& key) {
  for (const Region& region : regions) {
    if (region.key == key) return &region;
  }
  return nullptr;
}

/// What a buffer holds after a program that does not declare it.
std::vector<Cell> untouched(const Input& input, const Region& region) {
  std::vector<Cell> cells(region.words.size());
  const auto given = input.find(region.key);
  for (std::size_t index = 0; given != input.end() && index < cells.size(); ++index) {
    cells[index].bits = given->second[index];
  }
  return cells;
}

std::string wordAsText(const Output& output, const std::string& key, std::size_t index) {
  const auto found = output.find(key);
  if (found == output.end() || index >= found->second.size()) return "missing";
  const Word word = found->second[index];
  if (word.undefined == 0) return std::to_string(word.bits);
  if (word.undefined == UINT32_MAX) return "undefined";
  return fmt::format("{:#x} with bits {:#x} undefined", word.bits, word.undefined);
}

std::string placeNamed(const std::string& key) {
  if (key == kResultKey) return "the result";
  if (key == kEffectsKey) return "the list of effects";
  return key.front() <= '9' || key == "push" ? "buffer " + key : key;
}

/// A stage output that counts as 0 where there is none.
bool defaultsToZero(std::string_view key) {
  key = key.substr(0, key.find('@'));
  return key == "builtin.Layer" || key == "builtin.ViewportIndex";
}

/// Whether this word of a built-in output has another effect than the lack of that output has.
bool isUnlikeDefault(std::string_view key, std::uint64_t bits) {
  key = key.substr(0, key.find('@'));
  if (key == "builtin.ClipDistance" || key == "builtin.CullDistance")
    return ir::floatFromBits(bits, 32) < 0;
  return defaultsToZero(key) && bits != 0;
}

constexpr std::string_view kSampleMask = "builtin.SampleMask";

/// Takes the key of a stage output.
std::uint32_t invocationOf(const std::string& key) {
  const std::size_t mark = key.find('@');
  return mark == std::string::npos ? 0
                                   : static_cast<std::uint32_t>(std::stoul(key.substr(mark + 1)));
}

bool isSampleMask(const Region& region) {
  return region.kind == Region::Kind::Stage && region.key.starts_with(kSampleMask);
}

/// Discarding a fragment is the same as leaving it no samples, and having no mask as leaving all.
Cell samplesKept(const Observation& run, const std::string& key) {
  if ((run.discarded >> invocationOf(key) & 1U) != 0) return {};
  const Region* mask = findRegion(run.regions, key);
  return mask != nullptr && !mask->words.empty() ? mask->words.front() : Cell{UINT32_MAX};
}

} // namespace

Comparison::Comparison(const Input& input, const Observation& before, const Observation& after)
    : input_(input), before_(before), after_(after) {
  findDifference();
}

/// A sample mask matters only for the samples that the primitive covers.
bool Comparison::coverageDiffers(const std::string& key) {
  const std::uint32_t covered = wordOr(input_, std::string(kSampleMask), 0, kAllSamples);
  const Cell old = samplesKept(before_, key);
  const Cell fresh = samplesKept(after_, key);
  const bool isOpen = old.doubt != 0 || fresh.isLoose();
  isBlurred_ = isBlurred_ || isOpen;
  dependsOnChoice_ = dependsOnChoice_ || (!isOpen && fresh.doubt != 0);
  if (isOpen || (old.bits & covered) == 0) unseen_ |= 1U << invocationOf(key);
  if (isOpen || ((old.bits ^ fresh.bits) & covered) == 0) return false;
  difference_ = {key, 0,
                 fmt::format("the fragment keeps the samples {:#x} before, and {:#x} after",
                             old.bits & covered, fresh.bits & covered)};
  return true;
}

bool Comparison::isCompared(const Region& region) const {
  return region.kind != Region::Kind::Stage ||
         (!isSampleMask(region) && (unseen_ >> invocationOf(region.key) & 1U) == 0);
}

bool Comparison::findDifference() {
  for (const Observation* side : {&before_, &after_}) {
    for (const Region& region : side->regions) {
      if (isSampleMask(region) && coverageDiffers(region.key)) return true;
    }
  }
  if (((before_.discarded ^ after_.discarded) & ~unseen_) != 0) {
    const bool wasDiscarded = (before_.discarded & ~after_.discarded) != 0;
    difference_ = {kDiscardedKey, 0,
                   fmt::format("the fragment is discarded {}, but not {}",
                               wasDiscarded ? "before" : "after",
                               wasDiscarded ? "after" : "before")};
    return true;
  }
  for (const Region& region : before_.regions) {
    if (isCompared(region) && differs(region)) return true;
  }
  for (const Region& region : after_.regions) {
    if (region.kind == Region::Kind::Stage && isCompared(region) && breaksDefault(region))
      return true;
    if (region.kind == Region::Kind::Buffer && findRegion(before_.regions, region.key) == nullptr &&
        differs(region.key, untouched(input_, region), region.words)) {
      return true;
    }
  }
  return addressedMemoryDiffers() || texelsDiffer();
}

bool Comparison::addressedMemoryDiffers() {
  for (const Observation* side : {&before_, &after_}) {
    for (const auto& [address, word] : side->memory.written()) {
      const Cell old = before_.memory.wordAt(address);
      const Cell fresh = after_.memory.wordAt(address);
      if (!differs(old, fresh)) continue;
      difference_ = {kMemoryKey, address,
                     fmt::format("the word at address {:#x} is {} before and {} after", address,
                                 old.bits, fresh.bits)};
      return true;
    }
  }
  return false;
}

bool Comparison::texelsDiffer() {
  for (const Observation* side : {&before_, &after_}) {
    for (const auto& [place, texel] : side->texels) {
      const auto wordsIn = [&](const Observation& run) -> const std::vector<Cell>& {
        const auto written = run.texels.find(place);
        return written != run.texels.end() ? written->second.words : texel.firstWords;
      };
      const std::vector<Cell>& old = wordsIn(before_);
      const std::vector<Cell>& fresh = wordsIn(after_);
      if (old.size() != fresh.size()) isBlurred_ = true;
      if (old.size() != fresh.size() || !differs(kTexelsKey, old, fresh)) continue;
      const std::uint64_t word = difference_->word;
      difference_->sentence = fmt::format(
          "word {} of texel ({}, {}, {}) of image {} is {} before and {} after", word, place[2],
          place[3], place[4], keyOfBinding(place[0]), old[word].bits, fresh[word].bits);
      return true;
    }
  }
  return false;
}

bool Comparison::differs(const Region& region) {
  const Region* other = findRegion(after_.regions, region.key);
  if (region.kind == Region::Kind::Stage) return stageOutputDiffers(region, other);
  if (other != nullptr) return differs(region.key, region.words, other->words);
  return differs(region.key, region.words, untouched(input_, region));
}

/// A word that a program does not declare is undefined.
bool Comparison::stageOutputDiffers(const Region& before, const Region* after) {
  const std::size_t common =
      std::min(before.words.size(), after != nullptr ? after->words.size() : 0);
  if (common != 0 && differs(before.key, std::span(before.words).first(common),
                             std::span(after->words).first(common))) {
    return true;
  }
  for (std::size_t index = common; index < before.words.size(); ++index) {
    const Cell word = before.words[index];
    isBlurred_ = isBlurred_ || word.isUnknown();
    if (word.isUnknown() || word.undefinedBits(32) == UINT32_MAX) continue;
    if (defaultsToZero(before.key) && word.bits == 0) continue;
    difference_ = {before.key, index};
    return true;
  }
  return false;
}

bool Comparison::breaksDefault(const Region& after) {
  const Region* before = findRegion(before_.regions, after.key);
  for (std::size_t index = before != nullptr ? before->words.size() : 0; index < after.words.size();
       ++index) {
    const Cell word = after.words[index];
    if (word.doubt != 0 || !isUnlikeDefault(after.key, word.bits)) continue;
    difference_ = {after.key, index};
    return true;
  }
  return false;
}

bool Comparison::differs(const std::string& key, std::span<const Cell> before,
                         std::span<const Cell> after) {
  const std::size_t common = std::min(before.size(), after.size());
  std::size_t index = 0;
  for (; index < common; ++index) {
    const bool isSame = before[index] == after[index] && before[index].doubt == 0;
    if (!isSame && differs(before[index], after[index])) break;
  }
  if (index == before.size() && index == after.size()) return false;
  difference_ = {key, index};
  return true;
}

bool Comparison::differs(Cell before, Cell after) {
  const Agreement agreement = agreementOf({before, before_}, {after, after_});
  dependsOnChoice_ = dependsOnChoice_ || agreement == Agreement::DependsOnChoice;
  // A run takes more bits for undefined than may be, so to define one is not known to be right.
  const bool isFilledIn =
      !before.isAnyNan() && (before.undefinedBits(32) & ~after.undefinedBits(32)) != 0;
  isBlurred_ = isBlurred_ || agreement == Agreement::Unknown || isFilledIn;
  return agreement == Agreement::Differs;
}

std::string Comparison::describe(Counterexample& example) const {
  const auto& [key, word, sentence] = *difference_;
  if (!sentence.empty()) return sentence;
  // A buffer that only one program can write is shown for both.
  const auto given = input_.find(key);
  for (Output* output : {&example.before, &example.after}) {
    if (given == input_.end() || key.starts_with("builtin.") || output->contains(key)) continue;
    std::vector<Word>& words = (*output)[key];
    for (const std::uint32_t bits : given->second) words.push_back({bits});
  }
  return fmt::format("word {} of {} is {} before and {} after", word, placeNamed(key),
                     wordAsText(example.before, key, word), wordAsText(example.after, key, word));
}

std::string overreachOf(const Observation& before, const Observation& after) {
  for (const auto& [address, place] : after.memory.touched()) {
    if (before.memory.mustHold(address)) continue;
    return fmt::format(
        "an access to address {:#x}, which need not be valid as `before` leaves it alone, at {}",
        address, ir::describe(*place));
  }
  for (const auto& [binding, use] : after.descriptors) {
    const auto known = before.descriptors.find(binding);
    if (use.index <= (known != before.descriptors.end() ? known->second.index : 0)) continue;
    return fmt::format("a use of descriptor {} of binding {}, which need not exist as `before` "
                       "uses none so far on, at {}",
                       use.index, keyOfBinding(binding), ir::describe(*use.place));
  }
  return {};
}

} // namespace passproof::oracle
