#include "passproof/fuzz/reduce/pair.h"

#include <bit>
#include <chrono>

#include "passproof/fuzz/check/explanation.h"
#include "passproof/fuzz/languages/spirv/edits/form.h"
#include "passproof/fuzz/reduce/defined_inputs.h"
#include "passproof/fuzz/support/process/interrupt.h"

namespace passproof::fuzz {
namespace {

using Programs = std::array<Program, 2>;

/// Beyond this many unlike instructions, a counterpart may be a chance likeness.
constexpr std::size_t kMostUnlike = 32;

/// What an edit must keep of a fault.
struct Sign {
  std::string where;
  /// The first output that differs, and perhaps its two values.
  std::vector<std::string> output;
  bool operator==(const Sign&) const = default;
};

class PairReducer {
public:
  PairReducer(Checker& checker, const Result& fault, const ReduceOptions& options)
      : checker_(checker), fault_(fault), options_(options),
        reader_(checker.ownTools(), checker.settings().validator),
        oracle_({.prove = false,
                 .inputs = 0,
                 .knownInputs = {fault.judgement.counterexample->input},
                 .shrinks = false}) {
    const Reading before = reader_.readFirst(*fault.before, fault.file);
    best_ = {Program{Format::Spirv, before.binary},
             {Format::Spirv, reader_.readNext(*fault.after, fault.afterFile).binary}};
    defined_ = DefinedInputs(*before.module, fault.judgement);
    pair_ = std::make_unique<SpirvPair>(best_);
    keepsValues_ = pair_->difference() > kMostUnlike;
    sign_ = signIn(best_);
  }

  Reduction run() {
    Reduction reduction{.fault = fault_, .watchedBehaviour = true};
    try {
      const Interruptible interruptible;
      for (Size size; sign_ && hasTime() && std::exchange(size, pair_->size()) != pair_->size();) {
        for (std::size_t number = 0; number < SpirvPair::transformationCount(); ++number)
          apply(number);
      }
      reduction.finished = hasTime();
    } catch (const Interrupted&) {
      reduction.fault.before = best_[0];
      reduction.fault.after = best_[1];
      return reduction;
    }
    Result reduced = checker_.comparePair(
        {.file = "before", .afterFile = "after", .before = best_[0], .after = best_[1]});
    reduction.flaky = !reduced.judgement.counterexample;
    if (!reduction.flaky) reduction.fault = std::move(reduced);
    reduction.candidates = candidates_;
    return reduction;
  }

private:
  [[nodiscard]] bool hasTime() const {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
    return !options_.seconds || spent.count() < *options_.seconds;
  }

  /// Nothing unless both are valid and have the fault.
  std::optional<Sign> signIn(const Programs& programs) {
    const Reading before = reader_.readNext(programs[0], "");
    if (!before.module || !defined_.holdFor(*before.module)) return std::nullopt;
    const Reading after = reader_.readNext(programs[1], "");
    if (!after.module) return std::nullopt;
    Result result{.judgement = oracle_.test(*before.module, *after.module),
                  .before = programs[0],
                  .after = programs[1]};
    if (result.verdict() != fault_.verdict()) return std::nullopt;
    explain(result, before, after);
    const oracle::Explanation& named = result.judgement.counterexample->explanation;
    Sign sign{.where = named.where};
    if (named.before.empty()) return sign;
    sign.output = {named.before[0].name};
    if (keepsValues_)
      sign.output.insert(sign.output.end(), {named.before[0].value, named.after[0].value});
    return sign;
  }

  /// Tries long runs of edits first, and shorter ones where those fail.
  void apply(std::size_t transformation) {
    EditRange range{.transformation = transformation,
                    .count = std::bit_ceil(pair_->editCount(transformation))};
    for (; range.count != 0; range.count /= 2) {
      for (range.first = 0; range.first < pair_->editCount(transformation) && hasTime();) {
        if (!attempt(range)) range.first += range.count;
      }
    }
  }

  bool attempt(const EditRange& range) try {
    throwIfInterrupted();
    Programs programs = pair_->edited(range);
    auto candidate = std::make_unique<SpirvPair>(programs);
    if (candidate->size() >= pair_->size() || candidate->difference() > pair_->difference())
      return false;
    ++candidates_;
    if (signIn(programs) != sign_) return false;
    best_ = std::move(programs);
    pair_ = std::move(candidate);
    if (options_.onProgress) options_.onProgress(pair_->size().instructions);
    return true;
  } catch (const ir::Error&) {
    return false;
  } catch (const std::out_of_range&) {
    // One edit of several can spoil the module for the next.
    return false;
  }

  Checker& checker_;
  const Result& fault_;
  const ReduceOptions& options_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Reader reader_;
  oracle::Oracle oracle_;
  DefinedInputs defined_;
  Programs best_;
  std::unique_ptr<SpirvPair> pair_;
  /// Where the two are unlike, one edit may do different things to them, and so make a fault of its
  /// own.
  bool keepsValues_ = false;
  std::optional<Sign> sign_;
  std::uint64_t candidates_ = 0;
};

} // namespace

bool canReduceAsPair(const Result& fault) {
  const auto isShader = [](const std::optional<Program>& program) {
    return program && program->format != Format::Ir && !needsItsCompiler(program->format);
  };
  return !fault.original && fault.judgement.counterexample && isShader(fault.before) &&
         isShader(fault.after);
}

Reduction reducePair(Checker& checker, const Result& fault, const ReduceOptions& options) {
  return PairReducer(checker, fault, options).run();
}

} // namespace passproof::fuzz
