#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "passproof/ir/slang/in/program.h"

namespace passproof::ir::slang::in {

/// The values of one function while it is translated.
class Body {
public:
  Body(Program& program, Place place)
      : program_(program), context_(program.context()), values_(context_, place) {}

  [[nodiscard]] Program& program() const { return program_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Values& values() { return values_; }

  /// Goes on in another block of the snapshot, whose immediate dominator was entered before.
  void enter(const Node& block, const Node* dominator, Inst* target);
  /// Translates a statement that is no terminator.
  void run(const Node& statement, const Term* scope);
  void define(const Node& node, const Term* scope, const Value& value);
  Value valueOf(const Node& node, const Term* scope);
  Value valueOf(const Term* term);
  /// The tag of the existential that decides a `Choice`.
  Value tagDeciding(const Term* choice);
  /// The statements of this function that dominate `statement`, nearest first.
  std::vector<const Node*> dominatorsOf(const Node& statement);

private:
  Value translate(const Node& statement, const Term* scope);
  Value definitionValue(const Term* term);
  Value chosenValue(const Term* choice);
  Value handleOf(const Term* term);

  Program& program_;
  Context& context_;
  Values values_;
  std::unordered_map<const Term*, Value> locals_;
  /// What is defined outside the function, as the current block has computed it.
  std::unordered_map<const Term*, Value> borrowed_;
  std::unordered_map<const Node*, const Node*> dominators_;
  /// The opcode being translated.
  std::string_view user_;
};

/// One statement, while it is translated.
struct Operation {
  Body& body;
  Values& values;
  const Node& node;
  const Term* scope;

  [[nodiscard]] Context& context() const { return body.context(); }
  [[nodiscard]] std::size_t size() const { return node.size(); }
  /// The result's, as declared.
  [[nodiscard]] const Type& type() const { return context().typeOf(node, scope); }
  Value operator[](std::size_t index) const { return body.valueOf(node[index], scope); }
  [[nodiscard]] std::vector<Value> operands(std::size_t first = 0) const;
  [[nodiscard]] const Term* term(std::size_t index) const {
    return context().evaluator.evaluate(node[index], scope);
  }
  /// What an address, or a buffer that serves as a pointer to its contents, points to.
  [[nodiscard]] Value pointer(const Value& value) const;
  /// Cuts its derivative, if the function is to be differentiated as annotated.
  [[nodiscard]] Value detached(const Value& value) const;
  /// An operand that must be a known index.
  [[nodiscard]] std::uint32_t index(std::size_t operand) const;
  /// The position in `base` of the field whose key is this operand.
  [[nodiscard]] std::uint32_t field(std::size_t operand, const Type& base) const;
};

struct Rule {
  std::string_view op;
  Value (*translate)(const Operation&);
};

/// A call of a core function that has no body, since it stands for one opcode.
Value callIntrinsic(Values& values, const Node& func, const Type& result,
                    const std::vector<Value>& arguments);

// Each opcode is a row in one of these.
std::span<const Rule> arithmeticRules();
std::span<const Rule> compositeRules();
std::span<const Rule> memoryRules();
std::span<const Rule> dispatchRules();
std::span<const Rule> assemblyRules();
std::span<const Rule> atomicRules();
std::span<const Rule> imageRules();
std::span<const Rule> pairRules();
std::span<const Rule> stageRules();

} // namespace passproof::ir::slang::in
