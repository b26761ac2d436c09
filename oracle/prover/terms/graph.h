#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "passproof/oracle/prover/terms/node_table.h"
#include "passproof/oracle/prover/terms/reals.h"
#include "passproof/oracle/prover/terms/sums.h"
#include "passproof/oracle/prover/terms/term.h"

namespace passproof::oracle::prover {

/// What is known of a term from its shape alone.
struct Facts {
  /// The bits that can be set.
  std::uint64_t ones = 0;
  /// The greatest unsigned value.
  std::uint64_t upper = 0;
  /// One bit, shared by many, for each atom that its decision diagram tests.
  std::uint64_t support = 0;
  /// The kinds at the leaves of that diagram, by `bitOf`.
  std::uint32_t leafKinds = 0;
};

/// Hash-consed terms, simplified as they are made.
///
/// Conditions and choices are reduced ordered decision diagrams over *atoms*, the one-bit terms
/// that are no diagram. So the same choice is the same term, however the control flow was arranged.
class Graph {
public:
  /// A `Plain` graph only folds constants. It is the baseline that the rest is measured against.
  /// `Polynomial` is `Canonical` with `Sums`.
  enum class Style : std::uint8_t { Canonical, Polynomial, Plain };

  explicit Graph(Style style = Style::Canonical);

  [[nodiscard]] const Node& operator[](Term term) const { return nodes_[term]; }
  [[nodiscard]] const Facts& facts(Term term) const { return facts_[term]; }
  [[nodiscard]] Term size() const { return static_cast<Term>(nodes_.size()); }
  [[nodiscard]] unsigned width(Term term) const { return nodes_[term].width; }
  [[nodiscard]] bool is(Term term, Kind kind) const { return nodes_[term].kind == kind; }
  [[nodiscard]] std::optional<std::uint64_t> valueOf(Term term) const {
    return is(term, Kind::Const) ? std::optional(nodes_[term].payload) : std::nullopt;
  }
  [[nodiscard]] bool isZero(Term term) const { return facts_[term].ones == 0; }
  [[nodiscard]] bool isOnes(Term term) const { return valueOf(term) == ir::lowMask(width(term)); }

  /// A term equal to `node`.
  Term make(Node node);
  /// A new term that is exactly `node`.
  Term verbatim(const Node& node);

  Term constant(unsigned width, std::uint64_t value);
  Term zero(unsigned width) { return constant(width, 0); }
  Term ones(unsigned width) { return constant(width, ~std::uint64_t{0}); }
  Term variable(unsigned width, std::uint64_t number);
  /// One that the loops of two programs share. It is apart from those of `variable`'s callers.
  Term sharedVariable(unsigned width, std::uint32_t number) {
    return variable(width, kUndefinedVariables / 2 + number);
  }
  Term read(std::uint64_t array, Term index);
  /// The bits of an undefined value: one variable that all of them share, unless some are picked.
  Term undefinedBits(unsigned width) {
    return picked_ ? constant(width, *picked_) : variable(width, kUndefinedVariables + width);
  }
  void pickUndefined(std::optional<std::uint64_t> bits) { picked_ = bits; }
  [[nodiscard]] bool picksUndefined() const { return picked_.has_value(); }
  /// What one use sees in their place; see `UndefinedUses`.
  Term undefinedBitsOfUse(unsigned width, std::uint64_t use) {
    return variable(width, kUndefinedVariables + 128 * (use + 1) + width);
  }
  /// For two operands of one width.
  Term binary(Kind kind, Term left, Term right);
  Term binaryWith(Kind kind, Term left, std::uint64_t right);
  Term negate(Term value) { return binaryWith(Kind::Mul, value, ~std::uint64_t{0}); }
  Term subtract(Term left, Term right) { return binary(Kind::Add, left, negate(right)); }
  Term invert(Term value);
  Term nonZero(Term value) { return invert(binaryWith(Kind::Eq, value, 0)); }
  Term extract(Term value, unsigned low, unsigned width);
  /// Truncates, or extends by `ZExt` or `SExt`.
  Term resize(Term value, unsigned width, Kind extension = Kind::ZExt);
  Term concat(Term low, Term high);

  Term choose(Term condition, Term ifTrue, Term ifFalse);
  Term both(Term left, Term right) { return choose(left, right, kFalse); }
  Term either(Term left, Term right) { return choose(left, kTrue, right); }
  Term without(Term left, Term right) { return choose(right, kFalse, left); }
  /// A term that equals `value` wherever `care` holds. It depends only on the diagram there.
  Term assuming(Term care, Term value) {
    if ((facts_[care].support & facts_[value].support) != 0) value = narrow(care, value);
    return is(value, Kind::Select) && care > kTrue ? narrowSelect(care, value) : value;
  }

  /// A diagram with one of its atoms fixed.
  Term cofactorAnywhere(Term diagram, Term atom, bool value);
  /// The same choice, with `change` applied to each of its leaves.
  Term mapLeaves(Term choice, const std::function<Term(Term)>& change);

  /// See `Reals::firstEqual`.
  Reals::Equal firstEqualReal(Term operation, bool mayBeBetter) {
    return reals_.firstEqual(*this, operation, mayBeBetter);
  }

  /// These terms and all beneath them, in increasing order.
  [[nodiscard]] std::vector<Term> cone(std::span<const Term> roots) const;

  /// From now on, throws `GiveUp` after this many steps.
  void allowWork(std::uint64_t steps) { workLimit_ = work_ + steps; }
  void spend(std::uint64_t steps);

private:
  /// What one operation on diagrams gave, by its operands.
  using Results = NodeTable<std::array<Term, 3>>;

  Term intern(const Node& node);
  Term simplify(const Node& node);
  Term logic(const Node& node);
  [[nodiscard]] Facts deduce(const Node& node);

  [[nodiscard]] Term topAtom(Term term) const;
  [[nodiscard]] Term cofactor(Term term, Term atom, bool value) const;
  Term branch(Term atom, Term ifTrue, Term ifFalse);
  bool takeStep();
  // These three give `kNoTerm` once the diagram has grown too much.
  Term chooseStep(Term condition, Term ifTrue, Term ifFalse);
  Term unify(Term left, Term right);
  Term minimise(Term partial);
  Term narrow(Term care, Term value);
  Term narrowSelect(Term care, Term select);

  static constexpr std::uint64_t kUndefinedVariables = 1U << 30U;

  Style style_;
  std::optional<std::uint64_t> picked_;
  std::vector<Node> nodes_;
  std::vector<Facts> facts_;
  NodeTable<Node> made_;
  Reals reals_;
  Sums sums_;
  Results chosen_;
  Results unified_;
  Results minimised_;
  Results narrowed_;
  /// The choices that became a `Select`.
  Results overflowed_;
  unsigned atomCount_ = 0;
  unsigned stepsLeft_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t workLimit_ = UINT64_MAX;
};

} // namespace passproof::oracle::prover
