#pragma once

#include <optional>
#include <string>

#include "passproof/oracle/interpreter/observation.h"
#include "passproof/oracle/verdict.h"

namespace passproof::oracle {

/// Compares the outputs of two finished runs on one input.
class Comparison {
public:
  Comparison(const Input& input, const Observation& before, const Observation& after);

  [[nodiscard]] bool differs() const { return difference_.has_value(); }
  /// Whether an output that `before` defines has undefined bits in `after`.
  [[nodiscard]] bool dependsOnChoice() const { return dependsOnChoice_; }
  /// Whether too little is known of some output for a difference to show there.
  [[nodiscard]] bool isBlurred() const { return isBlurred_; }

  /// The first difference, for people. Adds to the example what only one program has of it.
  std::string describe(Counterexample& example) const;

private:
  struct Difference {
    std::string key;
    std::uint64_t word = 0;
    /// Unless the key and the word say it all.
    std::string sentence;
  };

  bool findDifference();
  bool coverageDiffers(const std::string& key);
  [[nodiscard]] bool isCompared(const Region& region) const;
  bool differs(const Region& region);
  bool stageOutputDiffers(const Region& before, const Region* after);
  bool breaksDefault(const Region& after);
  bool addressedMemoryDiffers();
  bool texelsDiffer();
  bool differs(const std::string& key, std::span<const Cell> before, std::span<const Cell> after);
  bool differs(Cell before, Cell after);

  const Input& input_;
  const Observation& before_;
  const Observation& after_;
  std::optional<Difference> difference_;
  /// A bit for each fragment that may be left with no samples, so that its outputs go nowhere.
  std::uint32_t unseen_ = 0;
  bool dependsOnChoice_ = false;
  bool isBlurred_ = false;
};

/// Memory need hold only what `before` uses. So this describes an address or a descriptor that
/// `after` uses beyond that, or is empty.
std::string overreachOf(const Observation& before, const Observation& after);

} // namespace passproof::oracle
