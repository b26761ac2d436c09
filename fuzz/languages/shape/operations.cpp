#include "passproof/fuzz/languages/shape/operations.h"

#include <algorithm>
#include <array>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

struct OperationGroup {
  Weight weight;
  /// Empty if each member stands alone.
  std::string_view kin;
  /// With a space on each side.
  std::string_view members;
};

/// An operation that is not listed is rare, and has no kin.
constexpr auto kOperationGroups = std::to_array<OperationGroup>({
    {Weight::Rare, "min-max",
     " umin umax smin smax uclamp sclamp UMin UMax SMin SMax UClamp SClamp "},
    {Weight::Rare, "float-min-max", " fmin fmax FMin FMax FClamp NMin NMax NClamp "},
    {Weight::Rare, "divide", " udiv urem UDiv UMod "},
    {Weight::Rare, "signed-divide", " sdiv srem smod SDiv SRem SMod "},
    {Weight::Rare, "float-equality", " feq fne FOrdEqual FOrdNotEqual FUnordEqual FUnordNotEqual "},
    {Weight::Rare, "float-order",
     " flt fle fgt fge FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual "
     "FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual "},
    {Weight::Shift, "float-add", " fadd fsub FAdd FSub "},
    {Weight::Shift, "",
     " shl lshr ashr mul ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic IMul "},
    {Weight::Logic, "",
     " and or xor not BitwiseAnd BitwiseOr BitwiseXor Not LogicalAnd LogicalOr LogicalNot "
     "LogicalEqual LogicalNotEqual "},
    {Weight::Counting, "", " add sub eq ne IAdd ISub IEqual INotEqual "},
    {Weight::Counting, "less", " ult slt ULessThan SLessThan "},
    {Weight::Counting, "at-most", " ule sle ULessThanEqual SLessThanEqual "},
    {Weight::Counting, "greater", " ugt sgt UGreaterThan SGreaterThan "},
    {Weight::Counting, "at-least", " uge sge UGreaterThanEqual SGreaterThanEqual "},
    {Weight::FloatConversion, "to-float", " utof stof ConvertUToF ConvertSToF "},
    {Weight::FloatConversion, "", " ftou ftos fconvert ConvertFToU ConvertFToS FConvert "},
    {Weight::SignExtension, "", " sconvert SConvert "},
    {Weight::Resizing, "", " uconvert UConvert "},
    {Weight::Structure, "payload", " pack unpack "},
    {Weight::Structure, "member",
     " insert CompositeInsert VectorInsertDynamic VectorExtractDynamic VectorShuffle "},
    {Weight::Structure, "call", " call void-call "},
    {Weight::Structure, "generic", " generic specialize "},
    {Weight::Structure, "table", " table lookup "},
    {Weight::Structure, "existential", " make_any value_of type_of table_of "},
    {Weight::Structure, "",
     " load store loop unsize Load Store CopyMemory FunctionCall LoopMerge "},
    {Weight::Carrier, "member", " extract CompositeExtract "},
    {Weight::Carrier, "branch", " if switch phi BranchConditional Switch Phi "},
    {Weight::Carrier, "", " select bitcast construct splat Select Bitcast CompositeConstruct "},
    {Weight::Declaration, "", " access address br AccessChain InBoundsAccessChain CopyObject "},
    {Weight::None, "",
     " return unreachable Branch Return ReturnValue Unreachable FunctionEnd SelectionMerge Nop "
     "Line NoLine "},
});

const OperationGroup* groupOf(std::string_view operation) {
  const std::string word = " " + std::string(operation) + " ";
  const auto* const found = std::ranges::find_if(
      kOperationGroups, [&](const OperationGroup& group) { return contains(group.members, word); });
  return found != kOperationGroups.end() ? found : nullptr;
}

} // namespace

Weight weightOf(std::string_view operation) {
  const OperationGroup* const group = groupOf(operation);
  return group != nullptr ? group->weight : Weight::Rare;
}

bool isAccess(std::string_view operation) {
  return operation == "load" || operation == "store" || operation == "Load" || operation == "Store";
}

std::string kinOf(std::string_view operation) {
  const OperationGroup* const group = groupOf(operation);
  return std::string(group == nullptr || group->kin.empty() ? operation : group->kin);
}

} // namespace passproof::fuzz
