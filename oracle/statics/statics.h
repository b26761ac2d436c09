#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/oracle/statics/type.h"

// Evaluates what is known before a function's body runs: types, generic instances, witness tables.
// It reads the raw instructions and shares nothing with the specialiser, which it has to check.

namespace passproof::oracle {

/// A value in normal form. Equal ones are equal pointers. By `op`, it is:
///
///   a type's opcode   that type over `operands`; a `Struct` is a definition, as below
///   `Const`           a scalar with these `bits`, whose type is `operands[0]`
///   `TableOf`         an opened existential: `operands` are its type and its table
///   `Specialize`      an environment: the generic `definition`, with `operands` for its parameters
///   `Param`           an environment: the run-time value `definition` is `operands[0]`
///   anything else     `definition` in `environment`: a function, table, generic, interface,
///   global,
///                     composite or undefined constant, spec constant, or pure instruction
struct Static {
  ir::Op op = ir::Op::Const;
  const ir::Inst* definition = nullptr;
  const Static* environment = nullptr;
  std::uint64_t bits = 0;
  std::span<const Static* const> operands;
  /// Counts from 1 in order of creation; see `Statics::byIndex`.
  std::uint32_t index = 0;
  mutable const Type* shape = nullptr;

  [[nodiscard]] bool is(ir::Op other) const { return op == other; }
};

/// What the generic parameters in scope stand for. Null at the top level.
using Environment = const Static*;

/// Values of specialisation constants, by `spec_id`.
using SpecValues = std::map<std::uint32_t, std::uint64_t>;

/// The static values of one module, made on demand. A null result means that using the value is
/// undefined behaviour, as with a lookup through an id that no table has. Anything may throw
/// `ir::Unsupported`: for types without end, or an array length that is not defined.
class Statics {
public:
  explicit Statics(const ir::Module& module);
  Statics(const Statics&) = delete;
  Statics(Statics&&) = delete;
  Statics& operator=(const Statics&) = delete;
  Statics& operator=(Statics&&) = delete;
  ~Statics() = default;

  /// Takes a hoistable value, or anything outside a function. `environment` may be that of any
  /// scope inside the value's own, and must bind its `runtimeValues`.
  const Static* evaluate(const ir::Inst& value, Environment environment);
  /// The shape of `evaluate(type)`.
  const Type* shapeOf(const ir::Inst& type, Environment environment);
  const Type& shapeOf(const Static& identity);
  /// The type of any value, inside a function or not.
  const Type* typeOfValue(const ir::Inst& value, Environment environment);
  const Type* typeOfStatic(const Static& value);
  /// The bits of an integer or bool, with pure instructions and spec constants worked out.
  std::uint64_t bitsOf(const Static& value);

  /// The values inside a function that the hoistable `value` depends on. Each comes after those
  /// that its own type depends on. Empty for a value that is not hoistable.
  std::span<const ir::Inst* const> runtimeValues(const ir::Inst& value);
  /// Says what one of those is: a table, function or type; `opened(...)` for an existential;
  /// `tableWithId(...)` for an id; or `scalar(...)`.
  Environment bind(Environment outer, const ir::Inst& runtimeValue, const Static& value);
  [[nodiscard]] static bool isBound(Environment environment, const ir::Inst& runtimeValue);

  const Static* opened(const Static& type, const Static& table);
  const Static* scalar(const Type& type, std::uint64_t bits);
  /// The top-level tables of an interface that have a `seq_id`, by that id. The interface of an
  /// id or existential type is `identity->operands[0]`.
  const std::map<std::uint64_t, const Static*>& tablesById(const Static& interface);
  const Static* tableWithId(const Static& interface, std::uint64_t id);
  const Static* lookup(const Static& table, const ir::Inst& key);
  /// Null for 0.
  [[nodiscard]] const Static* byIndex(std::uint32_t index) const {
    return index == 0 ? nullptr : &values_[index - 1];
  }

  /// Spec constants that have no value here take their default.
  void setSpecValues(SpecValues values) { specValues_ = std::move(values); }
  /// The ids of the spec constants that a type or generic argument has depended on so far. The
  /// results hold only while those keep their values.
  [[nodiscard]] const std::vector<std::uint32_t>& specsRead() const { return specsRead_; }

  /// In the `bits` of an integer type, beside its width.
  static constexpr std::uint64_t kSignedType = 1U << 8U;

private:
  /// Stops a recursion that would not end.
  class Descent {
  public:
    explicit Descent(Statics& statics);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --*depth_; }

  private:
    unsigned* depth_;
  };
  struct Memo {
    Environment environment = nullptr;
    const Static* value = nullptr;
    const std::pmr::vector<const ir::Inst*>* runtimeValues = nullptr;
  };

  const Static* intern(const Static& pattern);
  const Static* wordType();
  Memo& memoOf(const ir::Inst& inst);
  const Static* compute(const ir::Inst& value, Environment environment);
  const Static* computeType(const ir::Inst& type, Environment environment);
  const Static* specialize(const ir::Inst& specialization, Environment environment);
  const Static* lookupThrough(const ir::Inst& expression, Environment environment);
  const Static* open(const Static* existential);
  const Static* argument(const ir::Inst& value, Environment environment);
  void shapeStruct(Type& type, const Static& identity);

  const Static* fold(const Static* value);
  const Static* foldInstruction(const Static& value);
  const Static* foldLane(const Static& value, const Type& type, std::uint32_t lane);
  const Static* memberOf(const Static* composite, std::uint32_t index);
  const Static* follow(const Static& access, const Static* composite);

  const ir::Module* module_;
  std::pmr::monotonic_buffer_resource arena_;
  std::deque<Static> values_;
  std::deque<Type> shapes_;
  std::pmr::unordered_multimap<std::uint64_t, const Static*> interned_{&arena_};
  /// By instruction: its latest value, in front of the table of all those inside generics.
  std::vector<Memo> memos_;
  std::pmr::unordered_map<std::uint64_t, const Static*> instances_{&arena_};
  std::pmr::unordered_map<std::uint32_t, const Static*> folded_{&arena_};
  std::deque<std::pmr::vector<const ir::Inst*>> runtimeLists_;
  std::map<std::uint32_t, std::map<std::uint64_t, const Static*>> tablesById_;
  SpecValues specValues_;
  std::vector<std::uint32_t> specsRead_;
  unsigned depth_ = 0;
};

/// Whether this is a parameter or instruction of a function, whose value only a run can tell.
inline bool isRuntimeValue(const ir::Inst& value) {
  return value.parent() != nullptr && value.parent()->is(ir::Op::Block);
}

} // namespace passproof::oracle
