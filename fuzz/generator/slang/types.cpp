#include "passproof/ir/types.h"

#include <algorithm>

#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"

namespace passproof::fuzz::generator {
namespace {

/// Enums of one underlying type, which differ in nothing but their names.
void addEnums(Program& program, ByteSource& source) {
  Inst* number = TypeChooser{program, program.environment, source}.integer();
  for (int count = 0; count < 2; ++count) {
    Inst* type = ir::makeStruct(program.top(), program.freshName("E"));
    ir::addField(type, ir::makeKey(program.module, program.freshName("m")), number);
    ir::slang::out::markForm(type, ir::slang::out::kEnumForm);
    program.slang.enums.push_back(type);
    program.slang.lookalikes.push_back(type);
    program.environment.types.push_back(type);
  }
  program.slang.lookalikes.push_back(number);
}

/// Two specialisations of a generic struct that does not use its argument.
std::vector<Inst*> addTags(Program& program, ByteSource& source) {
  ir::Module& module = program.module;
  const bool overTypes = source.percent(program.slang.enums.empty() ? 40 : 75);
  Inst* generic = ir::makeGeneric(program.top(), program.freshName("Tag"));
  ir::addParam(generic, overTypes ? ir::typeKind(module) : ir::u32Type(module));
  Inst* type = ir::makeStruct(ir::atEnd(generic), program.freshName("S"));
  ir::addField(type, ir::makeKey(module, program.freshName("m")), ir::u32Type(module));
  generic->setOperand(0, type);

  const std::vector<Inst*>& lookalikes = program.slang.lookalikes;
  const std::uint32_t first = source.below(lookalikes.size() - 1);
  std::vector<Inst*> tags;
  for (const std::uint32_t index : {first, first + 1}) {
    Inst* argument = overTypes ? lookalikes[index] : ir::u32Const(module, index + 1);
    tags.push_back(ir::specialize(generic, {argument}));
  }
  return tags;
}

void addStaticMember(Program& program, ByteSource& source, const std::vector<Inst*>& owners) {
  Inst* word = ir::u32Type(program.module);
  Inst* key = ir::makeKey(program.module, program.freshName("count"));
  Inst* first = chooseConstant(program, source, word);
  for (Inst* owner : owners) {
    Inst* global = ir::makeGlobal(program.module, program.freshName("member"),
                                  ir::ptrType(word, ir::Space::Private), first);
    ir::slang::out::markForm(global, ir::slang::out::kStaticForm, {owner, key});
    program.globals.push_back(global);
    program.slang.staticMembers.push_back(global);
  }
}

} // namespace

void addLookalikes(Program& program, ByteSource source) {
  const SlangFeatures& features = program.slang.features;
  std::vector<Inst*>& lookalikes = program.slang.lookalikes;
  if (features.enums) addEnums(program, source);
  for (const bool isSigned : {false, true}) {
    Inst* word = ir::intType(program.module, 32, isSigned);
    if (std::ranges::count(lookalikes, word) == 0) lookalikes.push_back(word);
  }
  if (features.tags || features.staticMembers) {
    const std::vector<Inst*> tags = addTags(program, source);
    if (features.staticMembers) addStaticMember(program, source, tags);
    for (Inst* tag : features.tags ? tags : std::vector<Inst*>()) {
      lookalikes.push_back(tag);
      program.environment.types.push_back(tag);
    }
  }
  if (features.optionals && source.percent(50)) {
    Inst* content = TypeChooser{program, program.environment, source}.data();
    program.environment.types.push_back(optionalType(program, content));
  }
}

/// An existential that holds only a `content`, so that to read an empty one is undefined.
Inst* optionalType(Program& program, Inst* content) {
  SlangState& slang = program.slang;
  if (slang.optional == nullptr) {
    slang.optional = ir::makeGeneric(program.top(), "Optional");
    ir::addParam(slang.optional, ir::typeKind(program.module));
    Inst* interface = ir::makeInterface(ir::atEnd(slang.optional), "Maybe");
    ir::slang::out::markForm(interface, ir::slang::out::kOptionalForm);
    slang.optional->setOperand(0, interface);

    slang.some = ir::makeGeneric(program.top(), "Some");
    Inst* type = ir::addParam(slang.some, ir::typeKind(program.module));
    slang.some->setOperand(0, ir::makeTable(ir::atEnd(slang.some), "some",
                                            ir::specialize(slang.optional, {type}), type));
  }
  if (ir::slang::out::optionalContent(content) != nullptr) return content;
  return ir::anyType(ir::specialize(slang.optional, {content}));
}

Inst* chooseTypeArgument(TypeChooser types) {
  if (!types.program.settings.forSlang) return types.data();
  Inst* type = types.source.percent(45) ? types.data() : nullptr;
  const bool fits = type != nullptr && !ir::resolve(type)->is(Op::AnyType);
  return fits ? type : types.source.pick(types.program.slang.lookalikes);
}

Inst* chooseConstantType(const Program& program, ByteSource& source) {
  if (source.percent(12)) return ir::boolType(program.module);
  const bool isWide = program.slang.features.lateConstants && source.percent(60);
  const unsigned other = program.features.narrowIntegers ? source.pick({8U, 16U, 32U}) : 32;
  return ir::intType(program.module, isWide ? 64 : other, source.percent(40));
}

} // namespace passproof::fuzz::generator
