#include "passproof/fuzz/check/expectation.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "passproof/fuzz/languages/reading.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/interpreter.h"

namespace passproof::fuzz {
namespace {

using oracle::Judgement;
using oracle::Verdict;

const ir::Inst& expectedEntry(const ir::Module& module, const std::string& name) {
  const std::vector<ir::Inst*> roots = module.roots();
  if (roots.size() == 1) return *roots[0];
  for (const ir::Inst* root : roots) {
    if (root->name() == (name.empty() ? "main" : name)) return *root;
  }
  throw ir::Unsupported("it is not clear which entry point should give the expected words");
}

bool contradicts(oracle::Cell cell, const oracle::Observation& run, oracle::Word word) {
  if (cell.hasInterval() && word.undefined == 0) {
    const oracle::Interval interval = run.intervals[cell.interval()];
    // One with no bounds stands for a NaN too.
    return (interval.isBounded() || interval.isPoint()) &&
           !interval.contains(ir::floatFromBits(word.bits, 32));
  }
  return ((cell.bits ^ word.bits) & cell.settledBits() & ~word.undefined) != 0;
}

/// The floats that a word may be, if they are few enough for a comparison to mean something.
std::optional<oracle::Interval> tellingRange(oracle::Cell cell, const oracle::Observation& run) {
  if (cell.doubt == 0) return oracle::Interval::point(ir::floatFromBits(cell.bits, 32));
  if (!cell.hasInterval()) return std::nullopt;
  const oracle::Interval range = run.intervals[cell.interval()];
  return range.isTelling() ? std::optional(range) : std::nullopt;
}

/// Whether the word was compared, and found to be the one that was asked for.
bool agrees(oracle::Cell cell, const oracle::Observation& run, const Expectation::Struck& wanted) {
  const oracle::Word word = wanted.asked;
  if (word.undefined == UINT32_MAX) return true;
  const std::optional<oracle::Interval> range = tellingRange(cell, run);
  if (range && wanted.leeway && range->overlaps(*wanted.leeway)) return true;
  if (contradicts(cell, run, word)) return false;
  if (cell.hasInterval()) return range && word.undefined == 0;
  if (cell.isAnyNan()) return word.undefined != 0 || std::isnan(ir::floatFromBits(word.bits, 32));
  return (cell.settledBits() | word.undefined) == UINT32_MAX;
}

Judgement notCompared(std::string detail) {
  return {.verdict = Verdict::Unsupported,
          .reason = oracle::Reason::ExpectedWords,
          .detail = std::move(detail)};
}

/// The run was made, but shows neither agreement nor a fault.
Judgement leftOpen(std::string detail) {
  return {.verdict = Verdict::Undecided,
          .reason = oracle::Reason::ExpectedWords,
          .detail = std::move(detail)};
}

/// For a word that neither agrees nor contradicts.
Judgement doubtAbout(oracle::Cell cell, const oracle::Observation& run, const std::string& key,
                     std::size_t index) {
  const std::string word = fmt::format("word {} of buffer {}", index, key);
  if (!cell.isAnyNan() && cell.undefinedBits(32) != 0) {
    return {.verdict = Verdict::Vacuous,
            .reason = oracle::Reason::ExpectedWords,
            .detail = fmt::format("on that input it leaves {} undefined", word)};
  }
  if (cell.isLoose() && !tellingRange(cell, run)) {
    return leftOpen(
        fmt::format("Vulkan's float rules leave {} too free on that input to be compared", word));
  }
  return leftOpen(fmt::format("{} is {}, which is not the expected word, but may be one that "
                              "the program is free to give",
                              word, oracle::wordOf(cell).bits));
}

/// After a run that gave no words, a later module may give any.
void strikeAll(Expectation& expected) {
  for (auto& [key, words] : expected.output) {
    for (std::size_t index = 0; index < words.size(); ++index) {
      expected.struck.try_emplace({key, index}, Expectation::Struck{.asked = words[index]});
      words[index] = {.undefined = UINT32_MAX};
    }
  }
}

/// A word that the program has no place for keeps its first value, which shows nothing.
std::optional<Judgement> lackOfRoom(const Expectation& expected, const oracle::Interface& interface,
                                    const SnapshotFacts* facts) {
  for (const auto& [key, words] : expected.output) {
    if (!expected.input.contains(key)) continue;
    const oracle::Port* port = interface.find(key);
    // A compiler may drop a buffer that is not used before its first snapshot.
    if (port == nullptr &&
        (facts == nullptr || std::ranges::count(facts->bufferKeys(), key) == 0)) {
      return notCompared("the program declares no buffer " + key);
    }
    if (port != nullptr && port->kind == oracle::Port::Kind::Buffer && port->elementWords == 0 &&
        words.size() > port->words) {
      return notCompared(fmt::format("{} are expected, but buffer {} holds {}",
                                     counted(words.size(), "word"), key, port->words));
    }
  }
  return std::nullopt;
}

/// A buffer that the program never mentions stays as it was.
std::vector<oracle::Cell> cellsAt(const std::string& key, const oracle::Observation& run,
                                  const oracle::Input& input) {
  const auto region = std::ranges::find(run.regions, key, &oracle::Region::key);
  if (region != run.regions.end()) return region->words;
  std::vector<oracle::Cell> cells;
  if (input.contains(key)) {
    for (const std::uint32_t bits : input.at(key)) cells.push_back({.bits = bits});
  }
  return cells;
}

Judgement weighRun(Expectation& expected, const oracle::Observation& run) {
  Judgement judgement{.verdict = Verdict::Tested,
                      .reason = oracle::Reason::ExpectedWords,
                      .detail = "it gives the expected words",
                      .inputsTried = 1};
  oracle::Output given;
  Expectation narrowed = expected;
  for (auto& [key, words] : narrowed.output) {
    const std::vector<oracle::Cell> cells = cellsAt(key, run, expected.input);
    if (judgement.verdict == Verdict::Tested && cells.size() < words.size()) {
      judgement = notCompared(fmt::format("it gives {} for {}, where {} are expected",
                                          counted(cells.size(), "word"), key, words.size()));
    }
    for (std::size_t index = 0; index < std::min(words.size(), cells.size()); ++index) {
      const oracle::Cell cell = cells[index];
      oracle::Word& word = words[index];
      const oracle::Word seen = given[key].emplace_back(oracle::wordOf(cell));
      const auto struck = expected.struck.find({key, index});
      Expectation::Struck wanted =
          struck != expected.struck.end() ? struck->second : Expectation::Struck{.asked = word};
      const bool isAgreed = agrees(cell, run, wanted);
      if (judgement.verdict != Verdict::Mismatch && contradicts(cell, run, word)) {
        judgement = {.verdict = Verdict::Mismatch,
                     .detail = fmt::format("word {} of buffer {} is {}, where {} is expected",
                                           index, key, seen.bits, word.bits),
                     .inputsTried = 1};
      } else if (judgement.verdict == Verdict::Tested && !isAgreed) {
        judgement = doubtAbout(cell, run, key, index);
      }
      if (isAgreed && cell.hasInterval()) wanted.leeway = tellingRange(cell, run);
      if (!isAgreed || cell.hasInterval()) narrowed.struck.try_emplace({key, index}, wanted);
      word.undefined |= ~cell.settledBits();
      word.bits &= ~word.undefined;
    }
  }
  if (judgement.verdict == Verdict::Mismatch) {
    judgement.counterexample = {expected.input, expected.output, std::move(given)};
  } else {
    expected = std::move(narrowed);
  }
  return judgement;
}

Judgement holdModuleTo(Expectation& expected, const ir::Module& module,
                       const SnapshotFacts* facts) {
  constexpr std::uint64_t kFuel = 1U << 26U;
  const ir::Inst& entry = expectedEntry(module, expected.entry);
  oracle::Interpreter interpreter(entry);
  oracle::Observation run;
  interpreter.run(expected.input, {.maxSteps = kFuel}, run);
  Judgement judgement{.verdict = Verdict::Vacuous, .reason = oracle::Reason::ExpectedWords};
  if (run.undecided) {
    judgement = leftOpen("float precision decides what it does on that input");
    strikeAll(expected);
  } else if (run.finished()) {
    judgement = weighRun(expected, run);
  } else {
    judgement.detail = "on that input it gives no words, but meets " + run.explain();
    strikeAll(expected);
  }
  // A pass may drop what is never written, so only the first module must have room for each word.
  if (std::exchange(expected.isFresh, false) && judgement.verdict == Verdict::Tested) {
    judgement =
        lackOfRoom(expected, interpreter.interfaceFor(expected.input), facts).value_or(judgement);
  }
  judgement.entry = entry.name();
  return judgement;
}

} // namespace

Judgement holdTo(Expectation& expected, Side side) try {
  Judgement judgement = holdModuleTo(expected, *side.module, side.facts);
  if (judgement.verdict != Verdict::Mismatch || side.facts == nullptr) return judgement;
  const std::string& key = expected.output.begin()->first;
  if (expected.output.size() == 1 && std::ranges::count(side.facts->bufferKeys(), key) == 0) {
    throw ir::Unsupported("the program declares no buffer " + key);
  }
  const auto excuse = side.facts->excuse(*side.module, [&](const ir::Module& variant) {
    Expectation copy = expected;
    return holdModuleTo(copy, variant, side.facts).verdict == Verdict::Mismatch;
  });
  if (excuse) throw ir::Unsupported("it gives other words, but " + *excuse);
  return judgement;
} catch (const ir::Error& error) {
  return notCompared(error.what());
}

std::optional<Judgement> holdInputTo(Expectation& expected, const Reading& input) {
  if (!input.module) return input.problem;
  Judgement held = holdTo(expected, {&*input.module, input.facts.get()});
  if (held.verdict == Verdict::Tested) return std::nullopt;
  if (held.verdict != Verdict::Mismatch) return held;
  return Judgement{.verdict = Verdict::Error,
                   .reason = oracle::Reason::ExpectedWords,
                   .detail =
                       "the program gives other words before any pass has run: " + held.detail};
}

Judgement withExpectedWords(Judgement step, const Judgement& held) {
  if (oracle::isFault(step.verdict)) return step;
  if (held.verdict != Verdict::Tested) {
    // Of two equal doubts, the one about the words that were asked for says more.
    const bool isTie = held.verdict == step.verdict && !step.ranOutOfTime();
    return isTie || held.verdict > step.verdict ? held : step;
  }
  if (step.verdict == Verdict::Tested) step.inputsTried = std::max(step.inputsTried, 1U);
  return step;
}

} // namespace passproof::fuzz
