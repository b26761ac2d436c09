#pragma once

#include <vector>

#include "passproof/oracle/prover/symbolic/operands.h"
#include "passproof/oracle/prover/symbolic/spec_sizes.h"

namespace passproof::oracle::prover {

/// Follows keys and indices into composites, in memory or not, and checks their ranges.
class Addressing {
public:
  Addressing(Graph& graph, Inputs& inputs, SpecSizes specSizes, Boxes& boxes, Path& path)
      : graph_(graph), inputs_(inputs), boxes_(boxes), path_(path),
        coversSpecSizes_(specSizes == SpecSizes::OnlyRanges) {}

  Value address(const Site& site);
  /// The places that an operand can point to on this path. There is at least one.
  std::vector<Target> accessed(const Site& site, std::size_t operand = 0);
  /// Follows the steps in the operands from `first` on. Adds to `outside` when one is out of range.
  std::vector<Target> follow(const Site& site, std::size_t first, const Type& type,
                             std::vector<Target> targets, Term& outside);
  Term elementCount(const Location& array, const Type& type);

  /// Whether the checks of ranges take in all that specialisation constants do to types.
  [[nodiscard]] bool coversSpecSizes() const { return coversSpecSizes_; }
  /// For an array that was taken to be words, but is a list of leaves with a fixed length.
  void stopCoveringSpecSizes() { coversSpecSizes_ = false; }

private:
  Term specialisedCount(const Site& site, std::size_t step);
  void index(const Target& from, const Type& type, Term count, Scalar position,
             std::vector<Target>& targets, Term& outside);

  Graph& graph_;
  Inputs& inputs_;

  Boxes& boxes_;
  Path& path_;
  bool coversSpecSizes_;
};

} // namespace passproof::oracle::prover
