#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "passproof/ir/error.h"
#include "passproof/ir/op.h"

namespace passproof::ir {

class Inst;
class Module;

/// A borrowed list of instructions, for parameters only: `{a, b}`, a vector or a span.
class InstSpan : public std::span<Inst* const> {
public:
  InstSpan() = default;
  InstSpan(std::initializer_list<Inst*> list) : span(list.begin(), list.size()) {}
  InstSpan(const std::vector<Inst*>& list) : span(list) {}
  InstSpan(std::span<Inst* const> list) : span(list) {}
};

/// One operand slot, or the type slot, of an instruction. It is linked into its value's use list.
class Use {
public:
  explicit Use(Inst* user) : user_(user) {}
  Use(Use&& other) noexcept;
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;
  Use& operator=(Use&&) = delete;
  ~Use() = default;

  [[nodiscard]] Inst* value() const { return value_; }
  [[nodiscard]] Inst* user() const { return user_; }
  [[nodiscard]] const Use* next() const { return next_; }
  [[nodiscard]] bool isType() const;
  /// Which operand of its user this is. Not for the type slot.
  [[nodiscard]] std::size_t index() const;

private:
  friend class Inst;
  friend class Module;
  void set(Inst* value);

  Inst* value_ = nullptr;
  Inst* user_;
  Use* next_ = nullptr;
  Use** link_ = nullptr;
};

/// A live view of a linked list. Do not change the list while walking it; see `snapshot`.
template <typename Node> class Chain {
public:
  class Iterator {
  public:
    using value_type = Node*;
    using difference_type = std::ptrdiff_t;
    Iterator() = default;
    explicit Iterator(Node* node) : node_(node) {}
    Node* operator*() const { return node_; }
    Iterator& operator++() {
      node_ = node_->next();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator old = *this;
      ++*this;
      return old;
    }
    bool operator==(const Iterator&) const = default;

  private:
    Node* node_ = nullptr;
  };

  explicit Chain(Node* first, Node* end = nullptr) : first_(first), end_(end) {}
  [[nodiscard]] Iterator begin() const { return Iterator(first_); }
  [[nodiscard]] Iterator end() const { return Iterator(end_); }
  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] std::vector<Node*> toVector() const {
    std::vector<Node*> nodes;
    for (Node* node : *this) nodes.push_back(node);
    return nodes;
  }

private:
  Node* first_;
  Node* end_;
};

/// Where an instruction goes: in `parent`, in front of `before`, or last if that is null.
struct Place {
  Inst* parent = nullptr;
  Inst* before = nullptr;
};

/// Everything in a module is one of these. docs/ir.md lists each opcode's operands and children.
/// `Module` creates, replaces and erases them.
class Inst {
public:
  Inst(const Inst&) = delete;
  Inst(Inst&&) = delete;
  Inst& operator=(const Inst&) = delete;
  Inst& operator=(Inst&&) = delete;
  ~Inst() = default;

  [[nodiscard]] Op op() const { return op_; }
  [[nodiscard]] bool is(Op op) const { return op_ == op; }
  [[nodiscard]] bool has(Trait trait) const { return ir::has(op_, trait); }
  [[nodiscard]] Module& module() const { return *module_; }
  /// Below `Module::idBound()`, and never reused: an index for side tables.
  [[nodiscard]] std::uint32_t id() const { return id_; }

  /// The type of this value; null for what is no value (a block, a key, a store). Types have the
  /// type `type`. Those of `Typing::Expression` opcodes are worked out from their operands.
  [[nodiscard]] Inst* type() const;
  /// The type slot alone: null for types, generics and expressions.
  [[nodiscard]] Inst* storedType() const { return type_.value_; }

  [[nodiscard]] std::size_t operandCount() const { return operands_.size(); }
  [[nodiscard]] Inst* operand(std::size_t index) const {
    PASSPROOF_ASSERT(index < operands_.size());
    return operands_[index].value_;
  }
  /// A copy of the operands from `first` on.
  [[nodiscard]] std::vector<Inst*> operands(std::size_t first = 0) const;
  [[nodiscard]] std::span<const Use> operandUses() const { return operands_; }

  // These three are not for hoistable values, which are shared; see `Module::replaceOperand`.
  void setType(Inst* type);
  void setOperand(std::size_t index, Inst* value);
  void setOperands(InstSpan values);

  /// A literal's bits, zero-extended; also the width and sign of a scalar type, and a pointer
  /// type's space (read those through types.h).
  [[nodiscard]] std::uint64_t bits() const { return bits_; }
  [[nodiscard]] Flags flags() const { return flags_; }
  [[nodiscard]] bool has(Flag flag) const { return (flags_ & flag) != 0; }
  void setFlags(Flags flags) { flags_ = flags; }
  /// The text of a `String`. Elsewhere a hint for the printer, except that entry points and
  /// exported functions are matched by it.
  [[nodiscard]] const std::string& name() const { return name_; }
  void setName(std::string name);
  [[nodiscard]] Position position() const { return position_; }
  void setPosition(Position position) { position_ = position; }

  [[nodiscard]] Inst* parent() const { return parent_; }
  /// The nearest module, generic, interface or function around this instruction.
  [[nodiscard]] Inst* scope() const;
  /// Whether this is `ancestor`, or lies beneath it.
  [[nodiscard]] bool isInside(const Inst& ancestor) const;
  [[nodiscard]] Inst* next() const { return next_; }
  [[nodiscard]] Inst* previous() const { return previous_; }
  [[nodiscard]] Inst* firstChild() const { return children_.first; }
  [[nodiscard]] Inst* lastChild() const { return children_.last; }
  /// The ordered children; decorations and hoistable values are listed apart.
  [[nodiscard]] Chain<Inst> children() const { return Chain<Inst>(children_.first); }
  /// The leading `Param` children. A function's are those of its first block.
  [[nodiscard]] Chain<Inst> params() const;
  /// The children after the parameters.
  [[nodiscard]] Chain<Inst> body() const;
  /// The hoistable values that live in this scope, in no meaningful order.
  [[nodiscard]] Chain<Inst> hoisted() const { return Chain<Inst>(hoisted_.first); }
  [[nodiscard]] Chain<Inst> decorations() const { return Chain<Inst>(decorations_.first); }
  /// The first decoration with this opcode, or null.
  [[nodiscard]] Inst* decoration(Op op) const;
  Inst* decorate(Op op, InstSpan operands = {});

  /// Includes uses by hoistable values that nothing uses in turn; `isUsed` sees through those.
  [[nodiscard]] Chain<const Use> uses() const { return Chain<const Use>(firstUse_); }
  /// Each user once, in use-list order.
  [[nodiscard]] std::vector<Inst*> users() const;
  /// Whether anything that is not hoistable uses this, directly or through hoistable values.
  [[nodiscard]] bool isUsed() const;

  /// Moves this, with its children. Hoistable values that depend on it follow it to a new scope.
  void moveTo(Place place);

private:
  friend class Module;
  friend class Use;
  struct List {
    Inst* first = nullptr;
    Inst* last = nullptr;
  };

  Inst(Module& module, Op op, std::uint32_t id) : module_(&module), op_(op), id_(id) {}
  List& listFor(const Inst& child);
  void link(Place place);
  void unlink();
  void assignOperands(InstSpan values);

  Module* module_;
  Op op_;
  Flags flags_ = 0;
  bool doomed_ = false;
  std::uint32_t id_;
  std::uint64_t bits_ = 0;
  Use type_{this};
  std::vector<Use> operands_;
  Use* firstUse_ = nullptr;
  Inst* parent_ = nullptr;
  Inst* previous_ = nullptr;
  Inst* next_ = nullptr;
  List children_;
  List decorations_;
  List hoisted_;
  Position position_;
  std::string name_;
};

inline Place atEnd(Inst* parent) {
  return {.parent = parent, .before = nullptr};
}
inline Place before(Inst* inst) {
  return {.parent = inst->parent(), .before = inst};
}
inline Place after(Inst* inst) {
  return {.parent = inst->parent(), .before = inst->next()};
}
/// After the parameters of a block or generic, in front of everything else.
inline Place atStart(Inst* parent) {
  return {.parent = parent, .before = *parent->body().begin()};
}

} // namespace passproof::ir
