#include "passproof/fuzz/languages/spirv/mutate/additions/host.h"

#include "passproof/ir/spirv/out/writer.h"
#include <algorithm>

namespace passproof::fuzz::spirv_edits {

using ir::spirv::word;
using spv::Op;
using spv::StorageClass;

Host::Host(Editor& edited, std::uint32_t binding)
    : editor(edited), module_(edited.module), binding_(binding), end_(module_.all.size()) {
  const Instruction& size = module_.all[firstOf([](const Instruction& mode) {
    return mode.is(Op::OpExecutionMode) &&
           mode.operands.at(1) == word(spv::ExecutionMode::LocalSize);
  })];
  main_ = size.operands.at(0);
  columns_ = size.operands.at(2);
  rows_ = size.operands.at(3);
}

std::size_t Host::firstOf(const std::function<bool(const Instruction&)>& matches) const {
  return std::ranges::find_if(module_.all, matches) - module_.all.begin();
}

std::size_t Host::firstLabelOfMain() const {
  return module_.indexOf(main_) + 1;
}

std::optional<Words> Host::decoration(Id target, spv::Decoration kind) const {
  for (const Instruction& mark : module_.all) {
    if (mark.is(Op::OpDecorate) && mark.operands.at(0) == target &&
        mark.operands.at(1) == word(kind)) {
      return Words(mark.operands.begin() + 2, mark.operands.end());
    }
  }
  return std::nullopt;
}

void Host::require(spv::Capability capability, std::string_view extension) {
  editor.require(capability);
  const Words name = ir::spirv::withString({}, extension);
  const auto namesIt = [&](const Instruction& other) {
    return other.is(Op::OpExtension) && other.operands == name;
  };
  if (std::ranges::any_of(module_.all, namesIt)) return;
  module_.insert(firstOf([](const Instruction& other) { return !other.is(Op::OpCapability); }),
                 {.op = Op::OpExtension, .operands = name});
}

void Host::addMode(spv::ExecutionMode mode, const Words& operands) {
  Words all{main_, word(mode)};
  all.insert(all.end(), operands.begin(), operands.end());
  module_.insert(firstOf([](const Instruction& other) { return other.is(Op::OpExecutionMode); }),
                 {.op = Op::OpExecutionMode, .operands = std::move(all)});
}

void Host::annotate(Op op, Words operands) {
  const auto isType = [](const Instruction& other) {
    return other.op >= Op::OpTypeVoid && other.op <= Op::OpTypeFunction;
  };
  module_.insert(firstOf(isType), {.op = op, .operands = std::move(operands)});
}

void Host::decorate(Id target, spv::Decoration kind, const Words& operands) {
  Words all{target, word(kind)};
  all.insert(all.end(), operands.begin(), operands.end());
  annotate(Op::OpDecorate, std::move(all));
}

Id Host::arrayOf(Number element, std::uint32_t length) {
  Instruction array{.op = length == 0 ? Op::OpTypeRuntimeArray : Op::OpTypeArray,
                    .operands = {editor.type(element)}};
  if (length != 0) array.operands.push_back(constant(length));
  const Id type = module_.append(std::move(array));
  decorate(type, spv::Decoration::ArrayStride, {4});
  return type;
}

Id Host::blockOf(const Words& members) {
  const Id type = module_.append({.op = Op::OpTypeStruct, .operands = members});
  decorate(type, spv::Decoration::Block);
  for (std::uint32_t member = 0; member < members.size(); ++member) {
    annotate(Op::OpMemberDecorate, {type, member, word(spv::Decoration::Offset), 8 * member});
  }
  return type;
}

Id Host::variable(StorageClass storage, Id type) {
  return module_.append({.op = Op::OpVariable,
                         .type = editor.pointerType(storage, type),
                         .operands = {word(storage)}});
}

Id Host::resource(StorageClass storage, Id type) {
  const Id made = variable(storage, type);
  decorate(made, spv::Decoration::DescriptorSet, {1});
  decorate(made, spv::Decoration::Binding, {binding_++});
  return made;
}

Id Host::local(Id type) {
  const Id pointer = editor.pointerType(StorageClass::Function, type);
  const Id made = module_.newId();
  module_.insertFirst(firstLabelOfMain() + 1,
                      {Op::OpVariable, pointer, made, {word(StorageClass::Function)}});
  return made;
}

void Host::writeAtStart() {
  std::size_t first = firstLabelOfMain() + 1;
  while (module_.all[first].is(Op::OpVariable)) ++first;
  editor.writeBefore(first);
}

bool Host::storesWordToBuffer(const Instruction& store) const {
  if (!store.is(Op::OpStore) || editor.numberOf(editor.typeOf(store.operands.at(1))) != Number())
    return false;
  const StorageClass storage = editor.storageOf(store.operands[0]);
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform;
}

void Host::atStores(bool onlyInMain, const std::function<void(Id& stored)>& edit) {
  // The emitter writes the entry point last.
  std::size_t last = end_ - 1;
  while (last != 0 && !storesWordToBuffer(module_.all[last])) --last;
  for (std::size_t index = onlyInMain ? firstLabelOfMain() : 0; index < end_; ++index) {
    editor.visit(index);
    if (storesWordToBuffer(editor.current()) && (index == last || editor.source.percent(50))) {
      edit(editor.current().operands[1]);
    }
  }
}

void Host::perhapsGuarded(Id word, const std::function<void()>& inside) {
  if (!editor.maySplitBlock() || editor.source.percent(40)) return inside();
  const Id bit = masked(word, editor.source.pick({1U, 2U}));
  const Id test = editor.emit(Op::OpINotEqual, Number().bools(), {bit, constant(0)});
  const Id taken = module_.newId();
  const Id merge = module_.newId();
  editor.add(Op::OpSelectionMerge, {merge, 0});
  editor.add(Op::OpBranchConditional, {test, taken, merge});
  editor.beginBlock(taken);
  inside();
  editor.add(Op::OpBranch, {merge});
  editor.beginBlock(merge);
}

Id Host::place() {
  if (hasOneInvocation()) return constant(0);
  const Words marked{word(spv::Decoration::BuiltIn), word(spv::BuiltIn::GlobalInvocationId)};
  const Id input = module_.all
                       .at(firstOf([&](const Instruction& mark) {
                         return mark.is(Op::OpDecorate) &&
                                std::ranges::equal(std::span(mark.operands).subspan(1), marked);
                       }))
                       .operands[0];
  const Id both = editor.emit(Op::OpLoad, editor.pointeeOf(input), {input});
  const Id column = editor.emit(Op::OpCompositeExtract, Number(), {both, 0});
  if (rows_ == 1) return column;
  const Id first = compute(Op::OpIMul, column, constant(rows_));
  return compute(Op::OpIAdd, first, editor.emit(Op::OpCompositeExtract, Number(), {both, 1}));
}

Id Host::ownIndex() {
  const Id offset = constant(editor.source.pick({0U, 0U, 1U, 3U}));
  if (hasOneInvocation()) return offset;
  const Id own = place();
  return compute(Op::OpIAdd, compute(Op::OpIMul, own, constant(4)), offset);
}

void Host::report(Id value) {
  const Number real{Number::Kind::Float};
  if (reports_ == 0) reports_ = resource(StorageClass::StorageBuffer, blockOf({arrayOf(real, 0)}));
  const Id pointer = editor.pointerType(StorageClass::StorageBuffer, editor.type(real));
  editor.add(Op::OpStore,
             {editor.emit(Op::OpAccessChain, pointer, {reports_, constant(0), ownIndex()}), value});
}

} // namespace passproof::fuzz::spirv_edits
