#pragma once

#include <cstdint>
#include <memory>

#include "passproof/ir/module.h"
#include "passproof/ir/time_limit.h"
#include "passproof/oracle/fixed_specs.h"
#include "passproof/oracle/prove.h"
#include "passproof/oracle/verdict.h"

namespace passproof::oracle {

struct OracleOptions {
  bool prove = true;
  /// Whether `tested` needs its evidence even with `prove` off. A search for faults does without.
  bool isThorough = false;
  /// How many inputs each pair is tested on.
  std::uint32_t inputs = 64;
  /// Inputs to try before those. One that does not fit the programs is passed over.
  std::vector<Input> knownInputs;
  /// The user's, which come before those too. What they leave out is filled in.
  std::vector<Input> partialInputs;
  /// They hold for the proof and the runs. A module need not have them all.
  std::vector<SpecSetting> specs;
  /// Whether a counterexample is made as small as it can be.
  bool shrinks = true;
  ProverOptions prover;
};

/// Turns two modules into a verdict. The same pair always gets the same one, unless an
/// `ir::TimeLimit` runs out. Then it is a fault if one was found, `tested` if it has its ///
/// evidence, and otherwise `undecided`. Reuse an oracle: it keeps the prover warm.
class Oracle {
public:
  explicit Oracle(OracleOptions options = {});
  Oracle(Oracle&& other) noexcept;
  Oracle& operator=(Oracle&& other) noexcept;
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle();

  [[nodiscard]] const OracleOptions& options() const;
  /// More inputs to try first, until this is called again.
  void alsoTry(std::vector<Input> inputs);

  /// Whether `after` refines `before`, for each entry point and exported function of `before`.
  /// Both are verified modules. Telling that a step changed nothing is the caller's job.
  /// The prover gets no more than `proofSeconds` of CPU time.
  Judgement compare(const ir::Module& before, const ir::Module& after,
                    double proofSeconds = ir::kNoTimeLimit);

  /// The same for one step of a pipeline that is then tested from end to end. A step that is proved
  /// is run only until `before` has defined an output, and not at all if it `followsProof`: then a
  /// run of the step before speaks for this one too.
  Judgement compareStep(const ir::Module& before, const ir::Module& after, bool followsProof,
                        double proofSeconds = ir::kNoTimeLimit);

  /// The same by testing alone, whatever the options say.
  Judgement test(const ir::Module& before, const ir::Module& after);
  /// On a few inputs, for the ends of a pipeline whose steps are all proved.
  Judgement testBriefly(const ir::Module& before, const ir::Module& after);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace passproof::oracle
