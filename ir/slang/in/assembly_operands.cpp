#include "passproof/ir/slang/in/assembly_operands.h"

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>
#include <string>

#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// A specialised copy of a core function can be told only by its name.
constexpr auto kCoreFunctions = std::to_array<std::string_view>(
    {"asdouble", "atan2", "clamp",   "cross",   "distance",   "dot", "faceforward",
     "fma",      "fmod",  "ldexp",   "lerp",    "mad",        "max", "min",
     "mul",      "pow",   "reflect", "refract", "smoothstep", "step"});
constexpr auto kCorePrefixes =
    std::to_array<std::string_view>({"__", "_Texture.", "Wave", "Quad", "TraceRay", "CallShader"});

/// Whether its blocks use its parameters in their order. Those of `mul` do so in reverse.
bool keepsOrder(const Node& func) {
  const std::string name = func.sourceName();
  // The offset of a multisampled load comes before its sample.
  if (name.ends_with(".Load") && parametersIn(func).size() > 3) return false;
  return isOfCore(func).value_or(std::ranges::count(kCoreFunctions, name) != 0 ||
                                 std::ranges::any_of(kCorePrefixes, [&](std::string_view start) {
                                   return name.starts_with(start);
                                 }));
}

/// By name, in a statement or in an expression of a block.
bool isMentioned(const Node& parameter, const Node& code) {
  if (code.kind == Node::Kind::Reference) return code.op == parameter.name;
  const auto mentions = [&](const Node* part) { return isMentioned(parameter, *part); };
  return !code.op.starts_with("Debug") && (std::ranges::any_of(code.slots, mentions) ||
                                           std::ranges::any_of(code.children, mentions));
}

/// Whether two statements with this opcode and the same operands and type have the same value.
bool isRepeatable(std::string_view op) {
  return op != "param" && op != "var" && op != "SPIRVAsm" && op != "global_param" && op != "call" &&
         op != "load" && op != "rwstructuredBufferLoad" && op != "byteAddressBufferLoad" &&
         !op.starts_with("atomic");
}

bool mayWrite(const Node& statement) {
  return statement.typeSlot == nullptr || statement.is("call") || statement.is("SPIRVAsm") ||
         statement.op.starts_with("atomic") || statement.op.ends_with("Store");
}

/// Two loads are alike if nothing between them can write.
bool isSameValue(const Node& later, const Node& earlier) {
  if (later.type().text != earlier.type().text || later.type().name != earlier.type().name) {
    return false;
  }
  if (isRepeatable(later.op)) return true;
  if (!later.is("load") || later.parent != earlier.parent || later.parent == nullptr) return false;
  const auto first = later.parent->children.begin();
  return earlier.index < later.index && std::none_of(
                                            first + earlier.index, first + later.index,
                                            [](const Node* between) { return mayWrite(*between); });
}

bool isKindOfType(const Node& type) {
  return type.is("type_t") || type.is("Type") || type.is("witness_table_t");
}

} // namespace

AssemblyOperands::AssemblyOperands(const Operation& block)
    : block_(block), context_(block.context()), dominators_(block.body.dominatorsOf(block.node)) {}

const Type& AssemblyOperands::typePrintedAs(const Node& printed) {
  const auto typeNamedBy = [this](const Node& node) -> const Type& {
    return context_.types.of(context_.evaluator.evaluate(node, block_.scope));
  };
  if (!printed.is("param")) return typeNamedBy(printed);
  const Type* only = nullptr;
  for (const Node* candidate : dominators_) {
    if (!candidate->is("param") || !candidate->type().is("type_t")) continue;
    const Type& type = typeNamedBy(*candidate);
    if (type.shape > Type::Shape::Matrix) continue;
    if (only != nullptr && only != &type) refuse(printed, "SPIRVAsm with an ambiguous type");
    only = &type;
  }
  if (only == nullptr) refuse(printed, "SPIRVAsm with an unknown type");
  return *only;
}

bool AssemblyOperands::fits(const Node& candidate, Demand demand) {
  if (candidate.typeSlot == nullptr || isKindOfType(candidate.type())) return false;
  const Type& type = context_.typeOf(candidate, block_.scope);
  switch (demand.kind) {
  case Demand::Kind::Image: return type.term->is("TextureType");
  case Demand::Kind::Sampler: return type.term->op.starts_with("Sampler");
  case Demand::Kind::Scene: return type.term->is("RaytracingAccelerationStructure");
  case Demand::Kind::Pointer:

    return type.shape == Type::Shape::Pointer || type.shape == Type::Shape::Address;
  case Demand::Kind::Number:
  case Demand::Kind::NumberOrBool: break;
  }
  if (type.shape > Type::Shape::Matrix ||
      (isBoolLike(type.ir) && demand.kind == Demand::Kind::Number))
    return false;
  const Type* expected = demand.type;
  return expected == nullptr || type.ir == expected->ir ||
         (isIntLike(type.ir) && isIntLike(expected->ir) &&
          bitWidth(type.ir) == bitWidth(expected->ir) &&
          laneCount(type.ir) == laneCount(expected->ir));
}

/// A parameter that other statements use, such as a location that is taken apart, may be missing
/// from the block.
std::vector<const Node*> AssemblyOperands::orderedParameters() {
  const Node* func = block_.node.owner;
  if (func == nullptr || !func->is("func") || !keepsOrder(*func)) return {};
  std::vector<const Node*> parameters = parametersIn(*func);
  std::erase_if(parameters,
                [this](const Node* one) { return !fits(*one, {Demand::Kind::NumberOrBool}); });
  if (parameters.size() > parameterUses_) {
    std::erase_if(parameters, [func](const Node* one) { return isMentioned(*one, *func); });
  }
  if (parameters.size() > parameterUses_) { // SPIR-V has no masks.
    std::erase_if(parameters, [](const Node* one) { return one->sourceName() == "mask"; });
  }
  if (parameters.size() != parameterUses_) return {};
  if (func->sourceName() != "mul") std::ranges::reverse(parameters);
  return parameters;
}

const Node& AssemblyOperands::definitionPrintedAs(const Node& printed, Demand demand) {
  if (printed.is("param") && demand.kind <= Demand::Kind::NumberOrBool) {
    if (!ordered_) ordered_ = orderedParameters();
    if (!ordered_->empty()) {
      const Node* next = ordered_->back();
      ordered_->pop_back();
      return *next;
    }
  }
  const Node* func = block_.node.owner;
  if (printed.is("param") && demand.kind == Demand::Kind::Pointer && func != nullptr &&
      func->sourceName() == "_Texture.GetDimensions") {
    std::vector<const Node*> results = parametersIn(*func);
    std::erase_if(results, [&](const Node* one) { return !fits(*one, demand); });
    const auto stores = std::ranges::count_if(block_.node.children, [](const Node* line) {
      return (*line)[0].op == std::to_string(static_cast<int>(spv::Op::OpStore));
    });
    if (std::cmp_equal(stores, results.size())) return *results.at(resultsStored_++);
  }
  context_.budget.spend((dominators_.size() + context_.source.syntax.statementCount()) / 64);
  std::vector<const Node*> candidates = dominators_;
  const std::vector<const Node*> global = context_.source.syntax.statementsStarting(printed.text);
  candidates.insert(candidates.end(), global.begin(), global.end());
  const Node* found = nullptr;
  for (const Node* candidate : candidates) {
    if (candidate->text != printed.text || !fits(*candidate, demand)) continue;
    // A generic's own parameters are not what core functions compute on.
    const bool isGeneric = candidate->owner != nullptr && candidate->owner->is("generic");
    if (candidate->is("param") && isGeneric && found != nullptr && found->owner != candidate->owner)
      continue;
    if (found != nullptr && !isSameValue(*found, *candidate)) {
      refuse(printed, "SPIRVAsm with an operand `" + std::string(printed.op) +
                          "` that several definitions match");
    }
    if (found == nullptr) found = candidate;
  }
  if (found == nullptr) refuse(printed, "SPIRVAsm with the operand " + std::string(printed.op));
  return *found;
}

Value AssemblyOperands::payload(std::string_view decoration) {
  const auto isPayload = [&](const Node* one) {
    return one->is("global_var") && one->decoration(decoration) != nullptr;
  };
  // The core library copies the caller's payload into it just before.
  const std::span<const Node* const> earlier =
      std::span(block_.node.parent->children).first(block_.node.index);
  for (const Node* statement : std::views::reverse(earlier)) {
    if (statement->is("store") && isPayload(&(*statement)[0]))
      return block_.body.valueOf((*statement)[0], block_.scope);
    if (statement->is("SPIRVAsm") && statement->type().is("Void")) break;
  }
  std::vector<const Node*> all = context_.source.syntax.statementsStarting("global_var");
  std::erase_if(all, std::not_fn(isPayload));
  if (all.size() != 1) refuse(block_.node, "SPIRVAsm with a payload that several statics match");
  return block_.body.valueOf(*all.front(), block_.scope);
}

Value AssemblyOperands::valuePrintedAs(const Node& printed, Demand demand) {
  const bool isExact =
      printed.kind != Node::Kind::Expression || printed.is("true") || printed.is("false");
  return block_.body.valueOf(isExact ? printed : definitionPrintedAs(printed, demand),
                             block_.scope);
}

} // namespace passproof::ir::slang::in
