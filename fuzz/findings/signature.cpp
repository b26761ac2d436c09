#include "passproof/fuzz/findings/signature.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>
#include <map>

#include <fmt/core.h>

#include "passproof/fuzz/findings/slang_case.h"
#include "passproof/fuzz/findings/spirv_shape.h"
#include "passproof/fuzz/spirv/passes.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

using Shape = std::set<std::string>;

struct Family {
  std::string_view name;
  /// As IR text and SPIR-V assembly spell them, with a space on each side.
  std::string_view members;
};

/// Operations that one mistake tends to cover together. Those with no name are in every program, or
/// are what the reducer puts in the place of others. Any operation not listed is its own family.
constexpr std::array<Family, 17> kFamilies = {{
    {"",
     " add address br return unreachable var bitcast construct splat yield global func struct "
     "IAdd AccessChain InBoundsAccessChain Branch Return ReturnValue Unreachable Variable Label "
     "Function FunctionEnd FunctionParameter SelectionMerge CopyObject CompositeConstruct Nop "
     "Undef Name MemberName Decorate MemberDecorate Capability Extension ExtInstImport "},
    {"@load", " load Load CopyMemory "},
    {"@store", " store Store "},
    {"@call", " call FunctionCall "},
    {"@branch", " if switch BranchConditional Switch Phi "},
    {"@loop", " loop LoopMerge "},
    {"@member",
     " extract insert CompositeExtract CompositeInsert VectorExtractDynamic VectorInsertDynamic "},
    {"@generic", " generic interface table "},
    {"@existential", " make_any value_of has_value "},
    {"@compare", " eq ne ult ule ugt uge slt sle sgt sge select IEqual INotEqual ULessThan "
                 "ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual "
                 "SGreaterThan SGreaterThanEqual Select LogicalNot LogicalAnd LogicalOr "
                 "LogicalEqual LogicalNotEqual "},
    {"@arithmetic", " sub mul and or xor ISub IMul BitwiseAnd BitwiseOr BitwiseXor "},
    {"float-compare", " feq fne flt fle fgt fge FOrdEqual FUnordNotEqual FOrdLessThan "
                      "FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual "},
    {"divide", " udiv urem UDiv UMod "},
    {"signed-divide", " sdiv srem smod SDiv SRem SMod "},
    {"convert", " uconvert sconvert UConvert SConvert "},
    {"float-add", " fadd fsub FAdd FSub "},
    {"min-max", " umin umax smin smax uclamp sclamp UMin UMax SMin SMax UClamp SClamp "},
}};

/// Empty for a line that holds no operation.
std::string operationIn(std::string_view line) {
  if (contains(line, " = ")) line.remove_prefix(line.find(" = ") + 3);
  const std::vector<std::string> words = split(trim(line), ' ');
  if (words.empty() || std::isalpha(static_cast<unsigned char>(words[0][0])) == 0) return {};
  if (words[0] == "OpExtInst" && words.size() > 3) return words[3];
  if (words[0].starts_with("OpType") || words[0].starts_with("OpConstant")) return {};
  if (words[0].find_first_of("<(-") != std::string::npos) return {};
  return words[0].starts_with("Op") ? words[0].substr(2) : words[0];
}

std::string familyOf(const std::string& operation) {
  for (const Family& family : kFamilies) {
    if (contains(family.members, " " + operation + " ")) return std::string(family.name);
  }
  return operation;
}

std::map<std::string, int> operationsIn(const Program& program) {
  if (std::optional<SpirvShape> shape = spirvShapeOf(program)) return std::move(shape->operations);
  std::map<std::string, int> counts;
  const Program text = asText(program);
  if (text.format == Format::Spirv) return counts;
  for (const std::string& line : split(text.bytes, '\n')) ++counts[operationIn(line)];
  for (const char* fixture : {"", "MemoryModel", "EntryPoint", "ExecutionMode"}) {
    counts.erase(fixture);
  }
  return counts;
}

Shape shapeOf(const Result& fault) {
  if (isSlangFault(fault)) return slangShapeOf(fault);
  if (!fault.before) return {};
  // Such a pass moves and copies whatever is in a loop, so only the loop itself tells.
  if (fault.pass.starts_with("loop-") && fault.pass != "loop-invariant-code-motion") {
    if (std::optional<SpirvShape> shape = spirvShapeOf(*fault.before)) {
      shape->loopTraits.insert("@loop");
      return std::move(shape->loopTraits);
    }
  }
  const std::map<std::string, int> before = operationsIn(*fault.before);
  std::map<std::string, int> after;
  if (fault.after && (fault.after->format == Format::Ir) == (fault.before->format == Format::Ir)) {
    after = operationsIn(*fault.after);
  }
  Shape given;
  Shape rewritten;
  for (const auto& [operation, count] : before) {
    given.insert(familyOf(operation));
    if (after[operation] < count) rewritten.insert(familyOf(operation));
  }
  given.erase("");
  rewritten.erase("");
  return rewritten.empty() ? given : rewritten;
}

/// The families with `@` are common, and say something only where there is no other.
Shape tellingPartOf(const Shape& shape) {
  Shape telling = shape;
  std::erase_if(telling, [](const std::string& family) { return family.starts_with('@'); });
  return telling.empty() ? shape : telling;
}

} // namespace

Signature signatureOf(const Result& fault) {
  const FaultKind kind = kindOf(fault.judgement);
  return {.compiler = fault.compiler ? fault.compiler->name : "",
          .pass = fault.pass,
          .kind = kind,
          .symptom = symptomOf(fault),
          .hasStack =
              kind == FaultKind::Crash && (!stackIn(fault.log).empty() || isInternalError(fault)),
          .shape = shapeOf(fault)};
}

bool haveLikeShapes(const Signature& one, const Signature& other) {
  const Shape left = tellingPartOf(one.shape);
  const Shape right = tellingPartOf(other.shape);
  std::vector<std::string> shared;
  std::set_intersection(left.begin(), left.end(), right.begin(), right.end(),
                        std::back_inserter(shared));
  return 2 * shared.size() >= std::min(left.size(), right.size()) && left.empty() == right.empty();
}

bool mayHoldCause(const Signature& hit, const Signature& reduced) {
  const Shape needed = tellingPartOf(reduced.shape);
  return std::includes(hit.shape.begin(), hit.shape.end(), needed.begin(), needed.end());
}

bool needsShape(const Signature& signature) {
  // An assertion names its place, and so is as good as a stack. A bare signal is not.
  if (signature.kind == FaultKind::Crash) {
    return !signature.hasStack && signature.symptom.starts_with("it ");
  }
  return signature.kind != FaultKind::Runaway;
}

bool haveSameCause(const Signature& one, const Signature& other) {
  return bucketOf(one) == bucketOf(other) && (!needsShape(one) || haveLikeShapes(one, other));
}

std::string bucketOf(const Signature& signature) {
  // How far a bridge reaches depends on the program, so only its start tells.
  const std::size_t comma = signature.pass.find(',');
  const std::string pass = comma == std::string::npos ? plainPassName(signature.pass)
                                                      : signature.pass.substr(0, comma + 1);
  return fmt::format("{}\n{}\n{}\n{}", signature.compiler, signature.hasStack ? "" : pass,
                     static_cast<int>(signature.kind), signature.symptom);
}

std::string idOf(const Signature& signature) {
  std::string text = bucketOf(signature);
  for (const std::string& family : tellingPartOf(signature.shape)) text += family;
  std::uint32_t hash = 2166136261U; // FNV-1a, which is the same on every machine.
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  // The compiler chose this name, and it becomes a folder's.
  std::string name = plainPassName(signature.pass).substr(0, 48);
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '-';
  }
  if (name.empty() || name[0] == '-') name.insert(0, "fault");
  return fmt::format("{}-{:04x}", name, (hash ^ hash >> 16U) & 0xffffU);
}

} // namespace passproof::fuzz
