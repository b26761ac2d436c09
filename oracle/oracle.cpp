#include "passproof/oracle/oracle.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/evidence/aim.h"
#include "passproof/oracle/evidence/evidence.h"
#include "passproof/oracle/tester/tester.h"
#include "passproof/oracle/usable_specs.h"

namespace passproof::oracle {
namespace {

constexpr double kShareOfProof = 0.8;
constexpr std::uint32_t kFewInputs = 8;

Judgement judgement(Verdict verdict, Reason reason, std::string detail) {
  return {.verdict = verdict, .reason = reason, .detail = std::move(detail)};
}

/// Whether a caller could not tell the two apart: both are the same list of scalars.
bool haveSameWords(const Type& left, const Type& right) {
  if (left.is(ir::Op::UnsizedType) && right.is(ir::Op::UnsizedType)) {
    return haveSameWords(*left.element, *right.element);
  }
  const std::vector<Leaf> leftLeaves = naturalLeaves(left);
  const std::vector<Leaf> rightLeaves = naturalLeaves(right);
  return std::equal(leftLeaves.begin(), leftLeaves.end(), rightLeaves.begin(), rightLeaves.end(),
                    [](const Leaf& a, const Leaf& b) {
                      return a.type->op == b.type->op && a.type->width == b.type->width;
                    });
}

bool keepsArguments(const Interface& from, const Interface& to) {
  return std::all_of(from.ports.begin(), from.ports.end(), [&to](const Port& port) {
    const Port* other = to.find(port.key);
    return port.kind != Port::Kind::Argument ||
           (other != nullptr && haveSameWords(*port.type, *other->type));
  });
}

bool takesPointer(const ir::Inst& func) {
  return std::ranges::any_of(ir::paramsOf(func.type()),
                             [](ir::Inst* type) { return ir::pointeeOf(type) != nullptr; });
}

Judgement signatureChanged() {
  return because(Verdict::Invalid, Reason::SignatureChanged);
}

Judgement interfaceChanged(const ContractChange& change) {
  return judgement(Verdict::Unsupported, Reason::InterfaceChanged, change.sentence);
}

/// The verdict on a change to how the function is called, if that leaves no runs to compare.
std::optional<Judgement> checkBoundary(Trial& trial, std::optional<ContractChange>& contract) {
  const Interface& before = trial.before().interfaceFor({});
  const Interface& after = trial.after().interfaceFor({});
  if (!keepsArguments(before, after) || !keepsArguments(after, before) ||
      !haveSameWords(*before.result, *after.result)) {
    return signatureChanged();
  }
  contract = changedContract(before, after);
  if (contract && contract->kind == ContractChange::Kind::Opaque)
    return interfaceChanged(*contract);
  if (before.workgroupSize != after.workgroupSize) {
    return because(Verdict::Unsupported, Reason::WorkgroupSize);
  }
  return std::nullopt;
}

Judgement vacuous(const Tester& tester) {
  const Evidence& evidence = tester.evidence();
  if (evidence.ended != 0) {
    return because(Verdict::Vacuous, Reason::UndefinedOutputs);
  }
  if (tester.firstFailure().empty()) {
    return because(Verdict::Vacuous, Reason::NotRun);
  }
  return judgement(Verdict::Vacuous,
                   evidence.freed != 0 ? Reason::AlwaysUndefined : Reason::OutOfFuel,
                   "`before` ended on no input tried; the first met " + tester.firstFailure());
}

/// For people: the inputs that were tried but do not count.
std::string discarded(const Evidence& evidence) {
  std::string text;
  const auto add = [&text](std::uint32_t count, const char* why) {
    if (count != 0)
      text += fmt::format("{}{} {}", text.empty() ? " (inputs discarded: " : ", ", count, why);
  };
  add(evidence.freed, "undefined in `before`");
  add(evidence.outOfFuel, "out of fuel");
  add(evidence.tooSlow, "too slow in `after`");
  add(evidence.undecided, "left open by the schedule, float precision or unknown values");
  return text.empty() ? text : text + ")";
}

/// The verdict when no input has shown a fault.
Judgement weigh(const Tester& tester, const Proof& proof, std::optional<Judgement> doubt) {
  const Evidence& evidence = tester.evidence();
  // The prover might have found an input to run, so this is not known to be vacuous.
  if (proof.reason == Reason::MaxTime && (evidence.defined == 0 || evidence.agreed == 0)) {
    return outOfTimeBefore("the proof had finished, and no input could be compared" +
                           discarded(evidence));
  }
  if (evidence.defined == 0) return vacuous(tester);
  if (proof.status == Proof::Status::Proved) return {.verdict = Verdict::Proved};
  if (evidence.agreed + evidence.undecided + evidence.tooSlow == 0 &&
      !tester.firstConflict().empty()) {
    return judgement(Verdict::Vacuous, Reason::AlwaysUndefined,
                     "`before` had undefined behaviour on every input tried, such as " +
                         tester.firstConflict());
  }
  if (proof.status != Proof::Status::Bounded && evidence.agreed == 0) {
    return judgement(Verdict::Undecided, Reason::Undecided,
                     "no input could be compared, and " + proof.detail + discarded(evidence));
  }
  if (doubt) {
    if (proof.reason == Reason::MaxTime) doubt->reason = Reason::MaxTime;
    doubt->detail += "; " + proof.detail + discarded(evidence);
    return std::move(*doubt);
  }
  Judgement result = judgement(Verdict::Tested, proof.reason, proof.detail);
  if (proof.status == Proof::Status::Bounded) {
    result.verdict = Verdict::Bounded;
    result.bound = proof.bound;
  }
  result.detail += discarded(evidence);
  return result;
}

Judgement withEvidence(Judgement result, const Tester& tester) {
  result.inputsTried = tester.evidence().agreed + (tester.hasFault() ? 1 : 0);
  result.undefinedOutputs = tester.evidence().undefinedOutputs;
  return result;
}

Proof unfinishedProof() {
  return {.reason = Reason::MaxTime, .detail = outOfTimeBefore("the proof had finished").detail};
}

/// Whether `work` came to its end before time ran out.
template <typename Work> bool finishes(const Work& work) {
  try {
    work();
    return true;
  } catch (const ir::OutOfTime&) {
    return false;
  }
}

/// A fault is still one if there is no time to shrink its input.
Judgement faultOf(Tester& tester, bool shrinks) {
  try {
    return tester.fault(shrinks);
  } catch (const ir::OutOfTime&) {
    return tester.fault(false);
  }
}

/// Passes often change only what the importer leaves out.
bool areOneProgram(const ir::Module& left, const ir::Module& right) {
  return left.idBound() == right.idBound() && ir::print(left) == ir::print(right);
}

enum class Method : std::uint8_t {
  /// These two only look for a fault.
  BriefSearch,
  Search,
  Test,
  TestFirst,
  ProveFirst,
  /// `before` is known to define an output on some input.
  ProveWithoutRun
};

/// Which of two verdicts on one pair is reported: a fault, a mismatch first; else the weaker.
bool outranks(const Judgement& one, const Judgement& other) {
  if (one.verdict == other.verdict) return one.ranOutOfTime() && !other.ranOutOfTime();
  return isFault(one.verdict) && isFault(other.verdict) ? one.verdict < other.verdict
                                                        : one.verdict > other.verdict;
}

} // namespace

struct Oracle::State {
  Judgement compare(const ir::Module& before, const ir::Module& after, Method method,
                    double proofSeconds);
  Judgement compareUsable(const ir::Module& before, const ir::Module& after, Method method,
                          double proofSeconds);
  Judgement compareModules(const ir::Module& before, const ir::Module& after, Method method,
                           double proofSeconds);
  Judgement compareEntries(const ir::Inst& before, const ir::Inst& after, Method method,
                           double proofSeconds);
  Judgement conclude(Tester& tester, const Proof& proof,
                     const std::optional<ContractChange>& contract, Method method);
  [[nodiscard]] Method withoutProof() const {
    return options.isThorough ? Method::Test : Method::Search;
  }
  /// With a tester, a large pair that has no quick proof is searched for a fault before Z3 gets it.
  Proof prove(const ir::Inst& before, const ir::Inst& after, double seconds,
              Tester* tester = nullptr);
  Proof confirm(Tester& tester, const ir::Inst& before, Proof proof, double seconds);

  OracleOptions options;
  std::vector<Input> moreInputs;
  /// Made when first needed.
  std::optional<Prover> prover;
};

Judgement Oracle::State::compare(const ir::Module& before, const ir::Module& after, Method method,
                                 double proofSeconds) {
  const Input specs = inputFor(before, options.specs);
  if (specs.empty()) return compareUsable(before, after, method, proofSeconds);
  Judgement result = compareUsable(withSpecsFixed(before, specs), withSpecsFixed(after, specs),
                                   method, proofSeconds);
  for (const auto& [key, words] : result.counterexample ? specs : Input())
    result.counterexample->input[key] = words;
  return result;
}

Judgement Oracle::State::compareUsable(const ir::Module& before, const ir::Module& after,
                                       Method method, double proofSeconds) {
  Input specs = usableSpecs(before, after);
  if (specs.empty()) return compareModules(before, after, method, proofSeconds);
  Judgement result =
      compareModules(withDefaults(before, specs), withDefaults(after, specs), method, proofSeconds);
  if (result.counterexample) result.counterexample->input.merge(specs);
  return result;
}

Judgement Oracle::State::compareModules(const ir::Module& before, const ir::Module& after,
                                        Method method, double proofSeconds) {
  const std::vector<ir::Inst*> entries = before.roots();
  const std::vector<ir::Inst*> counterparts = after.roots();
  std::optional<Judgement> worst;
  for (const ir::Inst* entry : entries) {
    const auto counterpart =
        std::find_if(counterparts.begin(), counterparts.end(), [entry](const ir::Inst* other) {
          return other->name() == entry->name() &&
                 (entry->decoration(ir::Op::EntryPoint) == nullptr ||
                  other->decoration(ir::Op::EntryPoint) != nullptr);
        });
    Judgement result = because(Verdict::Invalid, Reason::MissingEntry);
    // A slow proof leaves time to test the entry points after it.
    const double seconds = entry == entries.back()
                               ? proofSeconds
                               : std::min(proofSeconds, ir::TimeLimit::secondsLeft() / 2);
    try {
      if (counterpart != counterparts.end())
        result = compareEntries(*entry, **counterpart, method, seconds);
    } catch (const ir::OutOfTime&) {
      result = outOfTimeBefore("the tests had finished");
    } catch (const ir::Error& error) {
      result = judgement(Verdict::Unsupported, Reason::Interpreter, error.what());
    }
    result.entry = entry->name();
    if (!worst || outranks(result, *worst)) worst = std::move(result);
    if (worst->verdict == Verdict::Mismatch) break;
  }
  if (worst) return std::move(*worst);
  return because(Verdict::Vacuous, Reason::NoEntry);
}

Judgement Oracle::State::compareEntries(const ir::Inst& before, const ir::Inst& after,
                                        Method method, double proofSeconds) {
  // A pointer cannot be given as words, so the tester would only call it unsupported.
  if (takesPointer(before) != takesPointer(after)) return signatureChanged();
  std::optional<ContractChange> contract;
  std::optional<Proof> early;
  if (method >= Method::ProveFirst && options.knownInputs.empty()) {
    Tester glance(before, after);
    if (std::optional<Judgement> changed = checkBoundary(glance.trial(), contract))
      return std::move(*changed);
    const bool hasRun = method == Method::ProveWithoutRun;
    if (!hasRun) glance.complete(options.partialInputs);
    if (!hasRun && glance.evidence().defined == 0) glance.test(1);
    if (!glance.hasFault() && (hasRun || glance.evidence().defined != 0) && !contract)
      early = prove(before, after, proofSeconds);
    if (early && early->status == Proof::Status::Proved) {
      return withEvidence({.verdict = Verdict::Proved}, glance);
    }
  }
  Tester tester(before, after);
  if (std::optional<Judgement> changed = checkBoundary(tester.trial(), contract))
    return std::move(*changed);
  if (method > Method::Search) tester.keepAgreeing();
  const bool isTested = finishes([&] {
    tester.complete(options.partialInputs);
    tester.replay(options.knownInputs);
    tester.replay(moreInputs);
    if (!tester.hasFault())
      tester.test(method == Method::BriefSearch ? std::min(options.inputs, kFewInputs)
                                                : options.inputs);
  });
  if (!isTested && !tester.hasFault()) {
    return withEvidence(outOfTimeBefore("the tests had finished"), tester);
  }
  Proof proof = {.reason = Reason::NoProve, .detail = std::string(sentenceOf(Reason::NoProve))};
  if (contract) proof = {.reason = Reason::InterfaceChanged, .detail = contract->sentence};
  if (method > Method::Test && !contract && !tester.hasFault()) {
    proof = early ? std::move(*early) : prove(before, after, proofSeconds, &tester);
    const bool hasSuspects = !proof.suspects.empty();
    if (proof.reason != Reason::MaxTime &&
        !finishes([&] { proof = confirm(tester, before, std::move(proof), proofSeconds); })) {
      // An input that the prover doubts is as much a test as the others.
      if (hasSuspects && !tester.hasFault()) {
        return withEvidence(outOfTimeBefore("the prover's inputs had been run"), tester);
      }
      proof = unfinishedProof();
    }
  }
  return withEvidence(conclude(tester, proof, contract, method), tester);
}

Judgement Oracle::State::conclude(Tester& tester, const Proof& proof,
                                  const std::optional<ContractChange>& contract, Method method) {
  std::optional<Judgement> doubt;
  const bool needsEvidence =
      method > Method::Search && !tester.hasFault() && proof.status != Proof::Status::Proved;
  Prover* const own = method > Method::Test && prover ? &*prover : nullptr;
  if (needsEvidence &&
      !finishes([&] { doubt = doubtAboutRuns(tester, proof, options.inputs, own); })) {
    doubt = outOfTimeBefore("the tests had finished");
  }
  if (tester.hasFault()) return faultOf(tester, options.shrinks);
  if (contract && contract->kind != ContractChange::Kind::Modelled)
    return interfaceChanged(*contract);
  return weigh(tester, proof, std::move(doubt));
}

Proof Oracle::State::prove(const ir::Inst& before, const ir::Inst& after, double seconds,
                           Tester* tester) {
  if (!prover) prover.emplace(options.prover);
  // Without a proof, the runs need some time too.
  const ir::TimeLimit share(kShareOfProof * ir::TimeLimit::secondsLeft());
  try {
    if (areOneProgram(before.module(), after.module()) || prover->provesQuickly(before, after))
      return {.status = Proof::Status::Proved};
    if (tester != nullptr && Prover::isLarge(before, after)) aimAtChanges(*tester);
    const ir::TimeLimit limit(seconds);
    return tester != nullptr && tester->hasFault() ? Proof() : prover->proveSlowly(before, after);
  } catch (const ir::OutOfTime&) {
    return unfinishedProof();
  }
}

/// A proof counts only with a run that it speaks of, so the prover is asked for one if need be.
Proof Oracle::State::confirm(Tester& tester, const ir::Inst& before, Proof proof, double seconds) {
  const Evidence& evidence = tester.evidence();
  const std::uint32_t agreed = evidence.agreedWithinImages;
  const std::uint32_t undecided = evidence.undecided;
  tester.replay(proof.suspects);
  // An input that floats leave open was run all the same.
  proof.isUntried = proof.reason == Reason::UnconfirmedDifference &&
                    evidence.agreedWithinImages == agreed && evidence.undecided == undecided;
  tester.testOutsideWords(proof.suspects, proof.outsideWords);
  const bool lacksBoundedRun =
      proof.status == Proof::Status::Bounded && evidence.fewestRounds > proof.bound;
  if (tester.hasFault() || (evidence.defined != 0 && !lacksBoundedRun)) return proof;

  const std::uint32_t ended = evidence.ended;
  const ir::TimeLimit limit(seconds);
  if (evidence.defined == 0 && Prover::isLarge(before, before)) {
    aimAtChanges(tester);
    if (evidence.defined != 0 && !lacksBoundedRun) return proof;
  }
  tester.replay(prover->findDefinedInputs(before));
  if (lacksBoundedRun && evidence.ended == ended) {
    return {.reason = Reason::NoRunWithinBound,
            .detail = fmt::format("no input was found on which `before` stays within {} rounds of "
                                  "each loop",
                                  proof.bound)};
  }
  return proof;
}

Oracle::Oracle(OracleOptions options)
    : state_(std::make_unique<State>(State{.options = std::move(options)})) {}
Oracle::Oracle(Oracle&& other) noexcept = default;
Oracle& Oracle::operator=(Oracle&& other) noexcept = default;
Oracle::~Oracle() = default;

const OracleOptions& Oracle::options() const {
  return state_->options;
}

void Oracle::alsoTry(std::vector<Input> inputs) {
  state_->moreInputs = std::move(inputs);
}

Judgement Oracle::compare(const ir::Module& before, const ir::Module& after, double proofSeconds) {
  return state_->compare(before, after,
                         state_->options.prove ? Method::TestFirst : state_->withoutProof(),
                         proofSeconds);
}

Judgement Oracle::compareStep(const ir::Module& before, const ir::Module& after, bool followsProof,
                              double proofSeconds) {
  const Method method = followsProof ? Method::ProveWithoutRun : Method::ProveFirst;
  return state_->compare(before, after, state_->options.prove ? method : state_->withoutProof(),
                         proofSeconds);
}

Judgement Oracle::testBriefly(const ir::Module& before, const ir::Module& after) {
  return state_->compare(before, after, Method::BriefSearch, 0);
}

Judgement Oracle::test(const ir::Module& before, const ir::Module& after) {
  return state_->compare(before, after, Method::Search, 0);
}

} // namespace passproof::oracle
