#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "passproof/oracle/prover/solver/model.h"
#include "passproof/oracle/prover/symbolic/value.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle::prover {

/// The inputs of a pair of programs as terms, and the way back from a model to words.
/// A port's number is also that of the free array which holds its words.
class Inputs {
public:
  Inputs(Graph& graph, std::span<const ir::Inst* const> entries);

  [[nodiscard]] std::uint32_t portCount() const {
    return static_cast<std::uint32_t>(ports_.size());
  }
  [[nodiscard]] std::uint32_t portOf(const std::string& key) const;

  /// A buffer's length in words. It exceeds the least length by under 2 GiB.
  Term lengthOf(std::uint32_t port);
  /// Whether the input sets a specialisation constant, rather than leaving its default.
  Term isGiven(std::uint32_t port);
  /// The value of a port that is no buffer.
  Value valueOf(std::uint32_t port, const Type& type);

  /// A variable, or a free array for each part of a `Scalar`, that nothing else uses.
  Term freshVariable(unsigned width) { return graph_.variable(width, nextNumber_++); }
  std::uint64_t freshArrays() { return (nextNumber_ += kScalarParts.size()) - kScalarParts.size(); }

  /// For each buffer, the variable that says how much longer it is than it has to be.
  std::vector<Term> spareWords();
  /// Holds if no buffer has more spare words than this.
  Term lengthsWithin(std::uint32_t words);
  /// Buffers are cut to `mostWords`, and what the model leaves open is zero.
  [[nodiscard]] Input inputOf(const Model& model, std::uint32_t mostWords) const;

private:
  struct Entry {
    std::string key;
    Port::Kind kind;
    std::uint32_t words;
  };

  Graph& graph_;
  std::vector<Entry> ports_;
  std::uint64_t nextNumber_ = 0;
};

} // namespace passproof::oracle::prover
