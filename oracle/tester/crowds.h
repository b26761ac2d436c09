#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passproof/oracle/tester/inputs.h"
#include "passproof/oracle/tester/trial.h"

namespace passproof::oracle {

/// Turns an input for one invocation into one for a whole dispatch or draw, and varies what else a
/// device leaves to the application: which bindings share memory, what images hold, and how inputs
/// are interpolated.
class Crowds {
public:
  explicit Crowds(Trial& trial);

  /// Whether a lone invocation is no run that a device could make, since it waits for the others.
  bool areNeeded(const Input& input);
  /// For a change that has moved work from one invocation to another.
  void needAlways() { areAlwaysNeeded_ = isCompute_; }
  /// Whether the others that must run beside a lone invocation could take its fault away.
  bool mayRefute(const Input& input);
  /// Whether `vary` could show what lone invocations do not.
  [[nodiscard]] bool mayMatter() const {
    return haveRivals_ || hasImages_ || !aliased_.empty() || !reinterpolated_.empty();
  }
  /// Whether invocations can tell themselves apart, or can meet.
  [[nodiscard]] bool haveRivals() const { return haveRivals_; }

  [[nodiscard]] bool hasImages() const { return hasImages_; }
  [[nodiscard]] bool interacts() const { return interacts_; }
  /// Whether either program asks how many workgroups there are. Then all of them must run.
  [[nodiscard]] bool countsWorkgroups() const { return countsWorkgroups_; }
  /// Whether any words will do as texels.
  [[nodiscard]] bool mayFillImages() const { return hasImages_ && !hasSampledFormat_; }

  void choosePictures(Input& input);
  /// Adds as few invocations as there can be.
  void surround(Input& input);
  /// Each call picks another crowd.
  void gather(Input& input, InputSource& source);
  /// The same, and sometimes aliases, other pictures or another interpolation as well.
  void vary(Input& input, InputSource& source);
  /// Puts the aliased memory at an address that a run used. False if there is none to use.
  bool placeAliases(Input& input, const Observation& before);

private:
  struct InputWord {
    std::string key;
    std::uint32_t word;
  };

  void survey(const ir::Module& module);
  void findAliases(const Interface& before, const Interface& after);
  void findReinterpolated(const Interface& before, const Interface& after);
  void dispatch(Input& input, bool isLeast);
  void draw(Input& input, InputSource& source);
  void addGradients(Input& input, const Port& port);
  std::uint32_t below(std::size_t bound);

  Trial& trial_;
  bool isEntryPoint_;
  bool isCompute_ = false;
  bool isFragment_ = false;
  /// Whether there is workgroup memory, a barrier, an atomic or a collective operation.
  bool interacts_ = false;
  bool areAlwaysNeeded_ = false;
  bool haveRivals_ = false;
  bool countsWorkgroups_ = false;
  bool hasImages_ = false;
  /// Whether a sampled image states its format, which then limits its texels.
  bool hasSampledFormat_ = false;
  std::vector<std::uint32_t> aliased_;
  /// The words that `after` interpolates so that they may differ.
  std::vector<InputWord> reinterpolated_;
  /// The 32-bit floats that something is compared with.
  std::vector<std::uint32_t> thresholds_;
  std::uint32_t made_ = 0;
  std::uint64_t state_ = 0;
};

} // namespace passproof::oracle
