// `SPIRVAsm` blocks.
//
// An operand of a block is printed as the expression that defines it, or as `param`, and never by
// name. So it has to be found again, and the snapshot is refused where that is ambiguous.

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/operands.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// Core functions whose block uses each parameter once, in order; `mul` does so in reverse.
constexpr auto kCoreFunctions = std::to_array<std::string_view>(
    {"__max_impl",  "__min_impl", "asdouble", "atan2",   "clamp",      "cross", "distance", "dot",
     "faceforward", "fma",        "fmod",     "ldexp",   "lerp",       "mad",   "max",      "min",
     "mul",         "pow",        "reflect",  "refract", "smoothstep", "step"});

bool isCoreFunction(const Node& func) {
  const std::string name = func.sourceName();
  if (std::ranges::find(kCoreFunctions, name) == kCoreFunctions.end()) return false;
  // A specialised copy keeps only its name, but a user's own function has a linkage name.
  for (const Node* node = &func; node != nullptr; node = node->owner) {
    for (const char* linkage : {"export", "import"}) {
      const Node* mark = node->decoration(linkage);
      if (mark != nullptr) return (*mark)[0].op.find("_S4core") != std::string_view::npos;
    }
  }
  return true;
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

/// What an instruction demands of the types of its operands.
struct Demand {
  /// All must have this one, but for their sign; null if they need not.
  const Type* type = nullptr;
  bool allowsBools = false;
};

class AssemblyImporter {
public:
  explicit AssemblyImporter(const Operation& operation)
      : operation_(operation), context_(operation.context()), values_(operation.values),
        dominators_(operation.body.dominatorsOf(operation.node)) {
    recogniseCoreFunction();
  }

  Value run() {
    Value result = values_.nothing();
    for (const Node* instruction : operation_.node.children) {
      const Node& first = (*instruction)[0];
      if (first.kind != Node::Kind::Number)
        refuse(*instruction, "SPIRVAsm with " + std::string(first.op));
      const auto opcode = static_cast<spv::Op>(first.integer() & UINT16_MAX);
      if (opcode == spv::Op::OpCapability || opcode == spv::Op::OpExtension) continue;
      if (opcode == spv::Op::OpControlBarrier || opcode == spv::Op::OpMemoryBarrier) {
        importBarrier(*instruction, opcode);
        continue;
      }
      const bool isResult = instruction->size() > 2 && (*instruction)[2].is("result");
      if (!isResult && (instruction->size() < 3 || !(*instruction)[2].is("%"))) {
        refuse(*instruction, "SPIRVAsm with " + spirv::nameOf(opcode));
      }
      const Value value = importInstruction(*instruction, opcode, isResult);
      (isResult ? result : temporaries_[(*instruction)[2].text]) = value;
    }
    return result;
  }

private:
  void recogniseCoreFunction() {
    const Node* func = operation_.node.owner;
    if (func == nullptr || !func->is("func") || !isCoreFunction(*func)) return;
    std::size_t uses = 0;
    for (const Node* instruction : operation_.node.children) {
      for (std::size_t index = 3; index < instruction->size(); ++index) {
        if ((*instruction)[index].is("param")) ++uses;
      }
    }
    std::vector<const Node*> parameters = parametersIn(*func);
    if (uses != parameters.size()) return;
    if (func->sourceName() != "mul") std::ranges::reverse(parameters);
    coreParameters_ = std::move(parameters);
  }

  void importBarrier(const Node& instruction, spv::Op opcode) {
    std::vector<std::uint64_t> settings;
    for (std::size_t index = 1; index < instruction.size(); ++index) {
      settings.push_back(static_cast<std::uint32_t>(instruction[index].integer()));
    }
    const bool waits = opcode == spv::Op::OpControlBarrier;
    if (settings.size() != (waits ? 3U : 2U)) refuse(instruction, "a malformed barrier");
    outside::emitSpirvBarrier(values_.builder(),
                              waits ? std::optional(settings.front()) : std::nullopt,
                              settings[waits ? 1 : 0], settings.back());
  }

  Value importInstruction(const Node& instruction, spv::Op opcode, bool isResult) {
    const bool isExtended = opcode == spv::Op::OpExtInst;
    if (!isExtended && !computes(opcode)) {
      refuse(instruction, "SPIRVAsm with " + spirv::nameOf(opcode));
    }
    if (isExtended && !instruction[3].is("SPIRVAsmOperandGLSL450Set")) {
      refuse(instruction, "SPIRVAsm with an instruction set other than GLSL.std.450");
    }
    const Type& type = isResult ? operation_.type() : typeNamedBy(instruction[1]);
    if (type.ir == nullptr) refuse(instruction, "SPIRVAsm that gives a pointer");
    constexpr std::size_t kLeading = 3; // The opcode, the result type and the result.
    const std::size_t firstLiteral =
        kLeading + spirv::firstLiteralInteger(opcode).value_or(instruction.size());
    const Demand demand{.type = takesItsResultType(instruction, opcode) ? &type : nullptr,
                        .allowsBools = takesBools(opcode)};
    std::vector<Inst*> operands;
    std::vector<std::uint32_t> literals;
    for (std::size_t index = kLeading + (isExtended ? 2 : 0); index < instruction.size(); ++index) {
      if (index >= firstLiteral) {
        literals.push_back(static_cast<std::uint32_t>(instruction[index].integer()));
      } else {
        operands.push_back(dataOf(valuePrintedAs(instruction[index], demand)));
      }
    }
    const SpirvOperations& spirv = context_.source.spirv;
    if (!isExtended)
      return {&type, spirv.plain(values_.builder(), opcode, type.ir, operands, literals)};
    const auto number = static_cast<std::uint32_t>(instruction[4].integer());
    return {&type, spirv.extended(values_.builder(), number, type.ir, operands)};
  }

  /// The composite, conversion, arithmetic, relational and bit instructions.
  static bool computes(spv::Op opcode) {
    using enum spv::Op;
    return (opcode >= OpVectorExtractDynamic && opcode <= OpTranspose) ||
           (opcode >= OpConvertFToU && opcode <= OpBitCount) ||
           (opcode >= OpSDot && opcode <= OpSUDot);
  }

  /// Core functions test their generic arguments with `||`, which leaves bool parameters about.
  static bool takesBools(spv::Op opcode) {
    using enum spv::Op;
    return (opcode >= OpVectorExtractDynamic && opcode <= OpCopyObject) ||
           (opcode >= OpAny && opcode <= OpSelect);
  }

  /// Whether all the operands must have the result's type, but for their sign.
  static bool takesItsResultType(const Node& instruction, spv::Op opcode) {
    if (opcode == spv::Op::OpBitReverse) return true;
    if (opcode != spv::Op::OpExtInst) return false;
    const std::int64_t number = instruction[4].integer();
    return (number >= GLSLstd450Round && number <= GLSLstd450InverseSqrt) ||
           (number >= GLSLstd450FMin && number <= GLSLstd450Fma) ||
           (number >= GLSLstd450FindILsb && number <= GLSLstd450FindUMsb);
  }

  const Type& typeNamedBy(const Node& printed) {
    if (!printed.is("param"))
      return context_.types.of(context_.evaluator.evaluate(printed, operation_.scope));
    const Node* only = nullptr;
    for (const Node* candidate : dominators_) {
      if (!candidate->is("param") || !candidate->type().is("type_t")) continue;
      if (only != nullptr) refuse(printed, "SPIRVAsm with an ambiguous type");
      only = candidate;
    }
    if (only == nullptr) refuse(printed, "SPIRVAsm with an unknown type");
    return context_.types.of(context_.evaluator.evaluate(*only, operation_.scope));
  }

  bool fits(const Node& candidate, Demand demand) {
    if (candidate.typeSlot == nullptr || isKindOfType(candidate.type())) return false;
    const Type& type = context_.typeOf(candidate, operation_.scope);
    if (type.shape > Type::Shape::Matrix || (isBoolLike(type.ir) && !demand.allowsBools)) {
      return false;
    }
    const Type* expected = demand.type;
    return expected == nullptr || type.ir == expected->ir ||
           (isIntLike(type.ir) && isIntLike(expected->ir) &&
            bitWidth(type.ir) == bitWidth(expected->ir) &&
            laneCount(type.ir) == laneCount(expected->ir));
  }

  const Node& definitionPrintedAs(const Node& printed, Demand demand) {
    if (printed.is("param") && !coreParameters_.empty()) {
      const Node* next = coreParameters_.back();
      coreParameters_.pop_back();
      return *next;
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
      if (candidate->is("param") && isGeneric && found != nullptr &&
          found->owner != candidate->owner)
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

  Value valuePrintedAs(const Node& printed, Demand demand) {
    if (printed.is("%")) {
      const auto found = temporaries_.find(printed.text);
      if (found == temporaries_.end())
        refuse(printed, "SPIRVAsm with an id that it does not define");
      return found->second;
    }
    const bool isLiteral =
        printed.kind == Node::Kind::Number || printed.is("true") || printed.is("false");
    return operation_.body.valueOf(isLiteral ? printed : definitionPrintedAs(printed, demand),
                                   operation_.scope);
  }

  const Operation& operation_;
  Context& context_;
  Values& values_;
  std::vector<const Node*> dominators_;
  /// What the `param` operands stand for, last first; empty if that is not known.
  std::vector<const Node*> coreParameters_;
  std::map<std::string_view, Value> temporaries_;
};

Value importAssembly(const Operation& operation) {
  return AssemblyImporter(operation).run();
}

constexpr auto kAssemblyRules = std::to_array<Rule>({{"SPIRVAsm", importAssembly}});

} // namespace

std::span<const Rule> assemblyRules() {
  return kAssemblyRules;
}

} // namespace passproof::ir::slang::in
