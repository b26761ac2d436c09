#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "passproof/ir/slang/in/budget.h"
#include "passproof/ir/slang/in/syntax.h"

namespace passproof::ir::slang::in {

/// What is known of a node before the program runs. Each term exists once, so two types are the
/// same exactly when their terms are.
struct Term {
  enum class Kind : std::uint8_t {
    Builtin,    ///< `op(args)`: most types, sets and packs.
    Integer,    ///< `bits`, of the integer or bool type `args[0]`.
    Real,       ///< The printed `op`, of the type `args[0]`.
    Text,       ///< `op`.
    Definition, ///< `node` in `scope`: a struct, function or table, or a value of the run.
    Scope,      ///< The generic, function or `Expand` that is `node`, in `scope`, given `args`.
    Choice,     ///< One of `args`, picked by the table in the existential that `scope` defines.
    Cell,       ///< The variable numbered `bits`; see handles.h.
    Resource,   ///< The buffer or descriptor numbered `bits`; likewise.
  };

  Kind kind = Kind::Builtin;
  std::string_view op;
  const Node* node = nullptr;
  const Term* scope = nullptr;
  std::uint64_t bits = 0;
  std::vector<const Term*> args;
  /// Whether there is a `Choice` in it, and whether an enum is, as a type.
  bool isOpen = false;
  bool holdsEnum = false;

  [[nodiscard]] bool is(std::string_view builtin) const {
    return kind == Kind::Builtin && op == builtin;
  }
  [[nodiscard]] bool defines(std::string_view opcode) const {
    return kind == Kind::Definition && node->is(opcode);
  }
  /// Refuses if there is no such argument.
  const Term* operator[](std::size_t index) const;
  /// For messages.
  [[nodiscard]] std::string describe() const;

  bool operator==(const Term&) const = default;
};

/// A type that is one number or bool. Enums and tags are their integers.
struct Scalar {
  unsigned width = 0; ///< 1 for bool.
  bool isSigned = false;
  bool isFloat = false;
};
std::optional<Scalar> scalarNamed(const Term* type);

/// `Atomic<T>` and `unorm T` are other types than `T`, but have its values.
const Term* withoutQualifiers(const Term* type);

/// The value of an `Integer`, extended as its type says.
std::uint64_t extendedBits(const Term* integer);

class Terms {
public:
  explicit Terms(Budget& budget) : budget_(&budget) {}

  const Term* intern(Term term);
  const Term* builtin(std::string_view op, std::vector<const Term*> args = {});
  /// Cuts `bits` to the type's width.
  const Term* integer(const Term* type, std::uint64_t bits);
  const Term* boolean(bool value) { return integer(builtin("Bool"), value ? 1 : 0); }
  const Term* definition(const Node& node, const Term* scope);
  /// The one alternative itself, if they are all alike.
  const Term* choice(const Term* existential, std::vector<const Term*> alternatives);

  /// The first `Choice` in an open term.
  static const Term* firstChoice(const Term* term);
  /// `term`, given that `existential` holds its table of this index.
  const Term* pin(const Term* term, const Term* existential, std::size_t index);
  /// Applies `compute` to each closed form of `term`, and gives the choice among the results.
  const Term* split(const Term* term, const std::function<const Term*(const Term*)>& compute);

private:
  struct Hash {
    std::size_t operator()(const Term& term) const;
  };

  Budget* budget_;
  std::unordered_set<Term, Hash> terms_;
};

} // namespace passproof::ir::slang::in
