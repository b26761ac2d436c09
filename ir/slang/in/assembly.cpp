// `SPIRVAsm` blocks.

#include <array>
#include <map>
#include <string>

#include "passproof/ir/slang/in/assembly_operands.h"
#include "passproof/ir/slang/in/excerpt.h"
#include "passproof/ir/spirv/in/rays.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/operands.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// These only say what a device must have.
bool onlyRequires(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpCapability || opcode == OpExtension || opcode == OpExecutionMode ||
         opcode == OpName;
}

bool takesImageFirst(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpSampledImage && opcode <= OpImageQuerySamples) ||
         opcode == OpImageTexelPointer ||
         (opcode >= OpImageSparseSampleImplicitLod && opcode <= OpImageSparseDrefGather) ||
         opcode == OpImageSparseRead;
}

bool takesPointerFirst(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpLoad || opcode == OpStore ||
         (opcode >= OpAtomicLoad && opcode <= OpAtomicXor) || opcode == OpAtomicFAddEXT ||
         opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT;
}

/// Core functions test their generic arguments with `||`, which leaves bool parameters about.
bool takesBools(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpVectorExtractDynamic && opcode <= OpCopyObject) ||
         (opcode >= OpAny && opcode <= OpSelect) ||
         (opcode >= OpGroupNonUniformAll && opcode <= OpGroupNonUniformBallot) ||
         (opcode >= OpGroupNonUniformLogicalAnd && opcode <= OpGroupNonUniformQuadSwap);
}

/// Whether all the operands of an instruction of GLSL.std.450 have the result's type, but for their
/// sign.
bool takesItsResultType(std::int64_t number) {
  return (number >= GLSLstd450Round && number <= GLSLstd450InverseSqrt) ||
         (number >= GLSLstd450FMin && number <= GLSLstd450Fma) ||
         (number >= GLSLstd450FindILsb && number <= GLSLstd450FindUMsb);
}

/// One line of a block.
struct AssemblyLine {
  explicit AssemblyLine(const Node& printed) : node(printed) {
    if (node[0].kind != Node::Kind::Number) return;
    opcode = static_cast<spv::Op>(node[0].integer() & UINT16_MAX);
    spv::HasResultAndType(opcode, &hasResult, &hasType);
    first += (hasResult ? 1 : 0) + (hasType ? 1 : 0);
  }

  [[nodiscard]] Demand::Kind kindAt(std::size_t index) const {
    using enum Demand::Kind;
    if (index == first && takesImageFirst(opcode)) return Image;
    if (index == first && takesPointerFirst(opcode)) return Pointer;
    if (opcode == spv::Op::OpSampledImage) return Sampler;
    if (index == first && opcode == spv::Op::OpTraceRayKHR) return Scene;

    if (opcode == spv::Op::OpExtInst && index == first + 3 &&
        (node[first + 1].integer() == GLSLstd450Modf ||
         node[first + 1].integer() == GLSLstd450Frexp)) {
      return Pointer;
    }
    return takesBools(opcode) ? NumberOrBool : Number;
  }

  const Node& node;
  /// `OpNop` for `__truncate`.
  spv::Op opcode = spv::Op::OpNop;
  bool hasResult = false;
  bool hasType = false;
  /// Of the operands, after any type and result.
  std::size_t first = 1;
};

class AssemblyImporter {
public:
  explicit AssemblyImporter(const Operation& operation)
      : operation_(operation), operands_(operation),
        excerpt_(operation.body.program(), operation.values) {}

  Value run() {
    std::vector<AssemblyLine> lines;
    lines.reserve(operation_.node.children.size());

    for (const Node* printed : operation_.node.children) lines.emplace_back(*printed);
    for (const AssemblyLine& line : lines) {
      for (std::size_t index = line.first; holdsValues(line) && index < line.node.size(); ++index) {
        if (line.node[index].is("param") && line.kindAt(index) <= Demand::Kind::NumberOrBool)
          operands_.expectParameter();
      }
    }
    if (const std::optional<Value> result = rayOperation(lines)) return *result;
    for (const AssemblyLine& line : lines) {
      if (line.node[0].is("__truncate")) {
        const Node& result = line.node[2];
        ids_[result.text] = excerpt_.narrow(
            idOf(line.node[4]),
            result.is("result") ? operation_.type() : operands_.typePrintedAs(line.node[1]));
      } else if (line.node[0].kind != Node::Kind::Number) {
        refuse(line.node, "SPIRVAsm with " + std::string(line.node[0].op));
      } else if (!onlyRequires(line.opcode)) {
        add(line);
      }
    }
    const auto result = ids_.find("result");
    return excerpt_.finish(result != ids_.end() ? result->second : 0, operation_.type());
  }

private:
  static bool holdsValues(const AssemblyLine& line) {
    return line.opcode >= spv::Op::OpFunction || line.opcode == spv::Op::OpExtInst;
  }

  /// Each of these is a block of its own, but for the label after one that ends the shader.
  std::optional<Value> rayOperation(const std::vector<AssemblyLine>& lines) {
    using enum spv::Op;
    const auto acts = [](const AssemblyLine& one) {
      return !onlyRequires(one.opcode) && one.opcode != OpLabel;
    };
    RayStage* rays = operation_.body.program().varyings().rays();
    if (rays == nullptr || std::ranges::count_if(lines, acts) != 1) return std::nullopt;
    const AssemblyLine& line = *std::ranges::find_if(lines, acts);
    Values& values = operation_.values;
    const auto operandsBefore = [&](std::size_t end) {
      std::vector<Inst*> insts;
      for (std::size_t index = line.first; index < end; ++index) {
        const Value value = operands_.valuePrintedAs(line.node[index], {line.kindAt(index)});
        insts.push_back(
            value.type->shape != Type::Shape::Handle
                ? value.inst
                : operation_.body.program().parameters().descriptorOf(values, value).words);
      }
      return insts;
    };
    const std::size_t last = line.node.size() - 1;
    if (line.opcode == OpReportIntersectionKHR) {
      const std::vector<Inst*> hit = operandsBefore(last + 1);
      if (hit.size() != 2) return std::nullopt;
      return Value{&operation_.type(), rays->reportHit(values.builder(), hit[0], hit[1])};
    }
    if (line.opcode == OpIgnoreIntersectionKHR || line.opcode == OpTerminateRayKHR) {
      rays->endHit(values.builder(), line.opcode == OpTerminateRayKHR);
    } else if ((line.opcode == OpTraceRayKHR || line.opcode == OpExecuteCallableKHR) &&
               line.node[last].is("global_var")) {
      const bool isRay = line.opcode == OpTraceRayKHR;
      const Value payload = operands_.payload(isRay ? "vulkanRayPayload" : "vulkanCallablePayload");
      spirv::callShader(values.builder(),
                        isRay ? outside::Handover::Ray : outside::Handover::Callable,
                        operandsBefore(last), payload.inst);
    } else {
      return std::nullopt;
    }
    return values.nothing();
  }

  spirv::Id idOf(const Node& printed) {
    spirv::Id& id = ids_[printed.text];
    if (id == 0) id = excerpt_.newId();
    return id;
  }

  spirv::Id typeIdOf(const Node& printed) {
    if (printed.is("%")) return idOf(printed);
    if (printed.is("__sampledType"))
      return excerpt_.sampledTypeOf(operands_.typePrintedAs(printed[0]));
    if (!printed.is("__imageType") && !printed.is("__sampledImageType")) {
      return excerpt_.typeOf(operands_.typePrintedAs(printed));
    }
    const spirv::Id image =
        excerpt_.imageTypeOf(operands_.valuePrintedAs(printed[0], {Demand::Kind::Image}));
    return printed.is("__imageType") ? image
                                     : excerpt_.declare(spv::Op::OpTypeSampledImage, {image});
  }

  void add(const AssemblyLine& line) {
    const Node& node = line.node;
    const bool isResult = line.hasType && node[2].is("result");
    const bool isPlain = line.hasType && !node[1].is("%") && !node[1].op.starts_with("__");
    const Type* type = !isPlain   ? nullptr
                       : isResult ? &operation_.type()
                                  : &operands_.typePrintedAs(node[1]);
    if (line.opcode == spv::Op::OpLoad && type != nullptr &&
        node[3].is("SPIRVAsmOperandBuiltinVar")) {
      const std::string name = spirv::nameOf(static_cast<spv::BuiltIn>(node[3][0].integer()));
      ids_[node[2].text] = excerpt_.idOf(
          operation_.body.program().varyings().builtIn(operation_.values, name, *type));
      return;
    }
    Excerpt::Words words;
    if (line.hasType) words.push_back(type != nullptr ? excerpt_.typeOf(*type) : typeIdOf(node[1]));
    if (line.hasResult) words.push_back(idOf(node[line.first - 1]));
    const bool isTyped =
        line.opcode == spv::Op::OpBitReverse ||
        (line.opcode == spv::Op::OpExtInst && takesItsResultType(node[line.first + 1].integer()));
    for (std::size_t index = line.first; index < node.size(); ++index) {
      words.push_back(wordAt(line, index, isTyped ? type : nullptr));
    }
    excerpt_.add(line.opcode, words);
  }

  std::uint32_t wordAt(const AssemblyLine& line, std::size_t index, const Type* demanded) {
    const Node& printed = line.node[index];
    if (printed.is("%") || printed.is("result")) return idOf(printed);
    if (printed.is("SPIRVAsmOperandGLSL450Set")) return excerpt_.glslSet();
    if (printed.is("SPIRVAsmOperandConvertTexel"))
      return excerpt_.widen(operation_.body.valueOf(printed[0], operation_.scope));
    if (printed.kind == Node::Kind::Number) {
      const auto bits = [&] { return static_cast<std::uint32_t>(printed.integer()); };
      const std::size_t firstLiteral =
          spirv::firstLiteralInteger(line.opcode).value_or(line.node.size());
      if (!holdsValues(line) || index >= line.first + firstLiteral) return bits();
      if (printed.type().is("UInt")) return excerpt_.number(bits());
    }
    if (!holdsValues(line)) return typeIdOf(printed);
    const Demand demand{line.kindAt(index), demanded};
    const Value value = operands_.valuePrintedAs(printed, demand);
    return excerpt_.idOf(demand.kind == Demand::Kind::Pointer ? operation_.pointer(value) : value);
  }

  const Operation& operation_;
  AssemblyOperands operands_;
  Excerpt excerpt_;
  /// By how the block prints them.
  std::map<std::string_view, spirv::Id> ids_;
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
