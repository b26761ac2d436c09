#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/ir/slang/in/evaluator.h"

namespace passproof::ir::slang::in {

/// One of Slang's types, and how the IR holds its values.
struct Type {
  enum class Shape : std::uint8_t {
    Scalar,
    Vector,  ///< With one lane, the IR holds the scalar.
    Matrix,  ///< A list of rows. The IR holds it as an array unless SPIR-V has such a matrix.
    Array,   ///< With no elements, the IR holds an empty struct.
    Unsized, ///< Only behind a pointer.
    Record,  ///< Also tuples, optionals, results, existentials and tagged unions; `Void` is empty.
    Words,   ///< A struct of `u32` that holds a value of some other type, packed.
    Pointer, ///< It has no IR type of its own: that depends on where it points.
    Address, ///< A pointer that is data: 64 bits. It has no `element`, as it may lead to its own
             ///< type.
    /// A resource, an array of those or a function, which is followed while importing; see
    /// handles.h. The IR holds its place in the array that its binding has.
    Handle,
  };

  const Term* term = nullptr;
  Shape shape = Shape::Handle;
  Inst* ir = nullptr;
  /// Of a record. Only structs have keys.
  std::vector<const Type*> members;
  std::vector<const Term*> keys;
  /// The lane, row, element, word or pointee.
  const Type* element = nullptr;
  /// Of elements or members.
  std::uint32_t count = 0;
  bool holdsHandles = false;
  /// The struct of words that `generateAnyValueMarshallingFunctions` makes of an any-value.
  bool isAnyValueStruct = false;
  /// How many types it is made of, repeats included, and how deeply they nest.
  std::uint64_t weight = 1;
  std::uint32_t depth = 0;

  /// Whether it is an array of resources. With a `count` of 0 it is unsized.
  [[nodiscard]] bool listsResources() const { return shape == Shape::Handle && element != nullptr; }
  /// Whether it is a vector, matrix or array.
  [[nodiscard]] bool isList() const { return shape >= Shape::Vector && shape <= Shape::Array; }
  [[nodiscard]] bool isPacked() const { return shape == Shape::Words || isAnyValueStruct; }
  /// Whether its words are the compiler's choice, which one pass may make otherwise than the last.
  [[nodiscard]] bool isTagged() const {
    return shape == Shape::Words || term->is("SetTagType") || term->is("TaggedUnionType") ||
           term->is("Result");
  }
  /// Refuses an index out of range.
  [[nodiscard]] const Type& member(std::uint64_t index) const;
  [[nodiscard]] std::optional<std::uint32_t> indexOf(const Term* key) const;
};

/// Lowers types. Structs with the same members become one IR type, since all that depends on their
/// identity is decided on terms.
class Types {
public:
  Types(Module& module, Terms& terms, Evaluator& evaluator, Conformances& conformances,
        Budget& budget)
      : module_(module), terms_(terms), evaluator_(evaluator), conformances_(conformances),
        budget_(budget) {}

  const Type& of(const Term* term);
  const Type& named(std::string_view op) { return of(terms_.builtin(op)); }
  const Type& vectorOf(const Type& lane, std::uint32_t count);
  const Type& pointerTo(const Type& pointee);
  const Type& words(std::uint64_t bytes);

  /// The key of each struct's member at this position.
  Inst* key(std::uint32_t index);
  /// Each field is the operands of an IR `field` after its key.
  Inst* structOf(const std::vector<std::vector<Inst*>>& fields);

private:
  Type build(const Term* term);
  Type buildBuiltin(const Term* term);
  Type list(Type::Shape shape, const Type& element, const Term* count);
  Type record(std::vector<const Type*> members);
  Type structure(const Term* term);
  Type packed(std::uint64_t bytes);
  std::vector<const Type*> each(const std::vector<const Term*>& terms);
  std::uint64_t largestOf(const std::vector<const Term*>& terms);

  Module& module_;
  Terms& terms_;
  Evaluator& evaluator_;
  Conformances& conformances_;
  Budget& budget_;
  std::unordered_map<const Term*, Type> types_;
  std::vector<Inst*> keys_;
  std::map<std::vector<std::vector<Inst*>>, Inst*> structs_;
};

} // namespace passproof::ir::slang::in
