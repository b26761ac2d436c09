#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace passproof::ir::slang::in {

class Syntax;

/// A statement of a snapshot, or an expression inside one. It has no meaning yet.
struct Node {
  enum class Kind : std::uint8_t { Statement, Expression, Reference, Number, Text };

  Kind kind = Kind::Expression;
  /// The opcode; or the name referred to, the digits, or the text between the quotes.
  std::string_view op;
  /// Empty unless the statement defines one.
  std::string_view name;
  /// The whole expression as it was printed.
  std::string_view text;
  std::string_view decorationLines;
  const Node* typeSlot = nullptr;
  /// The operands, with references not yet followed.
  std::vector<const Node*> slots;
  std::vector<const Node*> children;
  const Node* parent = nullptr;
  /// The nearest generic, function, initialiser or `Expand` around a statement.
  const Node* owner = nullptr;
  /// Among its parent's children.
  std::uint32_t index = 0;
  std::uint32_t line = 0;
  Syntax* syntax = nullptr;
  mutable const Node* referent = nullptr;

  [[nodiscard]] bool is(std::string_view opcode) const {
    return kind <= Kind::Expression && op == opcode;
  }
  [[nodiscard]] std::size_t size() const { return slots.size(); }
  /// These two follow a reference, and refuse if there is no such part.
  const Node& operator[](std::size_t operand) const;
  [[nodiscard]] const Node& type() const;
  /// The first decoration with this opcode, or null.
  [[nodiscard]] const Node* decoration(std::string_view opcode) const;
  [[nodiscard]] std::vector<const Node*> decorations(std::string_view opcode) const;
  /// The name in the source, if the snapshot kept it.
  [[nodiscard]] std::string sourceName() const;
  /// The value of an integer literal; refuses anything else.
  [[nodiscard]] std::int64_t integer() const;
};

/// Throws `Unsupported` at the node's line.
[[noreturn]] void refuse(const Node& node, const std::string& what);

/// The text of one snapshot, which it borrows. Most of a snapshot is core library that nothing
/// reaches, so a top-level statement is parsed only when it is first asked for.
class Syntax {
public:
  explicit Syntax(std::string_view text);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;
  ~Syntax() = default;

  [[nodiscard]] std::size_t statementCount() const { return items_.size(); }
  [[nodiscard]] bool mentions(std::string_view word) const {
    return text_.find(word) != std::string_view::npos;
  }
  std::vector<const Node*> entryPoints();
  /// The top-level statements whose printed expression starts with `start`.
  std::vector<const Node*> statementsStarting(std::string_view start);

private:
  friend struct Node;
  struct Item {
    std::size_t offset;
    std::uint32_t line;
    std::string_view expression;
    const Node* node = nullptr;
  };

  void addItem(std::string_view line, std::size_t offset, std::uint32_t number);
  const Node& parse(Item& item);
  const Node& follow(const Node* slot);

  std::string_view text_;
  std::vector<Item> items_;
  std::vector<std::size_t> entryItems_;
  std::unordered_map<std::string_view, std::size_t> itemsByName_;
  std::unordered_map<std::string_view, const Node*> innerByName_;
  std::unordered_map<const char*, const Node*> decorations_;
  std::deque<Node> nodes_;
};

} // namespace passproof::ir::slang::in
