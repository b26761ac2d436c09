#pragma once

#include <cstdint>
#include <vector>

#include "passproof/ir/slang/in/body.h"

namespace passproof::ir::slang::in {

/// What an instruction demands of one of its operands.
struct Demand {
  enum class Kind : std::uint8_t { Number, NumberOrBool, Image, Sampler, Scene, Pointer };

  Kind kind = Kind::Number;
  /// It must have this type, but for its sign; null if it need not.
  const Type* type = nullptr;
};

/// An operand of a `SPIRVAsm` block is printed as the expression that defines it, or as `param`,
/// and never by name. This finds it again, and refuses where that is ambiguous.
class AssemblyOperands {
public:
  explicit AssemblyOperands(const Operation& block);

  /// Says that a `param` is printed where a number is needed, or a bool. Call it for each first.
  void expectParameter() { ++parameterUses_; }
  Value valuePrintedAs(const Node& printed, Demand demand);
  const Type& typePrintedAs(const Node& printed);
  /// The static with this decoration that the block hands to another shader.
  Value payload(std::string_view decoration);

private:
  bool fits(const Node& candidate, Demand demand);
  std::vector<const Node*> orderedParameters();
  const Node& definitionPrintedAs(const Node& printed, Demand demand);

  const Operation& block_;
  Context& context_;
  std::vector<const Node*> dominators_;
  std::size_t parameterUses_ = 0;
  /// `GetDimensions` stores to its `out` parameters in their order.
  std::size_t resultsStored_ = 0;

  /// What the numeric `param` operands stand for, last first; empty if that is not known.
  std::optional<std::vector<const Node*>> ordered_;
};

} // namespace passproof::ir::slang::in
