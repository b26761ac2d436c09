// The parameters that are no memory: system values and specialisation constants.

#include <algorithm>
#include <array>
#include <cctype>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/floats.h"
#include "passproof/ir/slang/in/parameters.h"
#include "passproof/ir/slang/in/reflection.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

struct SystemValue {
  std::string_view semantic;
  std::string_view builtin;
  std::uint32_t lanes;
};

constexpr auto kSystemValues = std::to_array<SystemValue>({
    {"sv_dispatchthreadid", "GlobalInvocationId", 3},
    {"sv_groupthreadid", "LocalInvocationId", 3},
    {"sv_groupid", "WorkgroupId", 3},
    {"sv_groupindex", "LocalInvocationIndex", 1},
});

} // namespace

Value Parameters::readBuiltin(Values& values, const Node& semantic, const Type& type) {
  std::string name(semantic[0].op);
  for (char& letter : name) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto found = std::ranges::find(kSystemValues, name, &SystemValue::semantic);
  if (found == kSystemValues.end()) refuse(semantic, "the system value " + name);

  Types& types = context_.types;
  const Type& given = types.vectorOf(types.named("UInt"), found->lanes);
  Inst*& global = builtins_[found->builtin];
  if (global == nullptr) {
    global =
        makeGlobal(context_.module, std::string(found->builtin), ptrType(given.ir, Space::Input));
    global->decorate(Op::Builtin, {context_.module.string(found->builtin)});
  }
  const Value whole = values.load({&types.pointerTo(given), global});
  if (type.shape != Type::Shape::Vector) return values.cast(values.member(whole, 0), type);
  if (type.count == given.count) return values.cast(whole, type);
  std::vector<Value> lanes;
  lanes.reserve(type.count);
  for (std::uint32_t lane = 0; lane < type.count; ++lane) {
    lanes.push_back(values.cast(values.member(whole, lane), *type.element));
  }
  return values.assemble(type, lanes);
}

Value Parameters::readVarying(Values& values, const Type& type, const Node& varLayout) {
  const Budget::Step step(context_.budget);
  if (type.keys.empty()) {
    const Node* semantic = attributeOf(varLayout, "systemValueSemantic");
    if (semantic == nullptr) refuse(varLayout, "a varying parameter");
    return readBuiltin(values, *semantic, type);
  }
  std::vector<Value> members;
  for (std::size_t index = 0; index < type.keys.size(); ++index) {
    const Node* field = fieldLayout(varLayout[0], type.keys[index]);
    if (field == nullptr) refuse(varLayout, "a field with no layout");
    members.push_back(readVarying(values, *type.members[index], *field));
  }
  return values.assemble(type, members);
}

Value Parameters::readSpecConstant(const Node& parameter, const Type& type, std::uint32_t id) {
  if (type.shape != Type::Shape::Scalar) refuse(parameter, "a composite specialisation constant");
  Inst*& constant = globals_[&parameter];
  if (constant != nullptr) return {&type, constant};
  Inst* initial = literal(type.ir, 0);
  if (const Node* given = parameter.decoration("DefaultValue")) {
    const Term* term = context_.evaluator.evaluate((*given)[0], nullptr);
    if (term->kind == Term::Kind::Integer && !isFloatLike(type.ir)) {
      initial = literal(type.ir, extendedBits(term));
    } else if (term->kind == Term::Kind::Real && isFloatLike(type.ir)) {
      initial = printedFloat(context_, term->op, type.ir, parameter.op);
    } else {
      refuse(parameter, "a computed default of a specialisation constant");
    }
  }
  Module& module = context_.module;
  constant = module.create(atEnd(module.root()), Op::SpecConst, type.ir, {initial});
  constant->setName(parameter.sourceName());
  constant->decorate(Op::SpecId, {u32Const(module, id)});
  return {&type, constant};
}

} // namespace passproof::ir::slang::in
