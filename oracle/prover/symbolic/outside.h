#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/prover/symbolic/value.h"

namespace passproof::oracle::prover {

/// What the two programs of a pair share of the world outside them: its unknown functions.
///
/// A *record* is a chain of uninterpreted functions over a name and operands. Two are equal,
/// whatever the functions compute, only if all their parts are. The history is such a record.
class Outside {
public:
  explicit Outside(Graph& graph) : graph_(graph) {}

  /// `record`, which may be `kNoTerm`, and then this name and these values.
  Term extend(Term record, const std::string& name, std::span<const Term> values = {});
  /// `record`, and then the bits of a value that may have undefined ones.
  Term extend(Side side, Term record, Scalar value);

  /// One of the unknown functions of a record.
  Term resultOf(Term record, std::uint32_t number, const Type& scalar);
  /// A record that is equal to another only if the two that they were made from are one term. So no
  /// condition that holds in this invocation alone can make it so.
  Term acrossInvocations(Term record);

  const ir::outside::Operation& operationOf(const ir::Inst& inst);

private:
  Term link(std::uint32_t name, Term record, Term first, Term second);
  Scalar widened(Term record, Scalar value);

  Graph& graph_;
  std::map<std::string, std::uint32_t> names_;
  std::map<const ir::Inst*, ir::outside::Operation> operations_;
  /// By record, the values that `before` extended it by.
  std::multimap<Term, Scalar> valuesSeen_;
};

} // namespace passproof::oracle::prover
