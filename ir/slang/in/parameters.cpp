// Buffers and uniforms.

#include "passproof/ir/slang/in/parameters.h"

#include <utility>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/slang/in/ports.h"
#include "passproof/ir/slang/in/reflection.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/spirv/in/records.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

bool isGroup(const Type& type) {
  return type.term->is("ConstantBuffer") || type.term->is("ParameterBlock");
}

bool isByteBuffer(const Type& type) {
  return type.term->is("ByteAddressBuffer") || type.term->is("RWByteAddressBuffer");
}

bool isArrayBuffer(const Type& type) {
  return isByteBuffer(type) || type.term->is("StructuredBuffer") ||
         type.term->is("RWStructuredBuffer");
}

bool isCoherent(const Node& declared) {
  const Node* qualifiers = declared.decoration("MemoryQualifierSetDecoration");
  return qualifiers != nullptr && ((*qualifiers)[0].integer() & 1) != 0;
}

/// Makes each access through the pointer coherent.
void shareAccesses(const Inst& pointer) {
  for (Inst* user : pointer.users()) {
    if (user->is(Op::Address)) shareAccesses(*user);
    if (user->is(Op::Load) || user->is(Op::Store))
      outside::setSharing(user, outside::Sharing::Device);
  }
}

const Node& parametersLayoutOf(const Node& entry) {
  return layoutOf(entry)[0];
}

} // namespace

Parameters::Position Parameters::advance(Position position, const Node& varLayout) {
  position.binding += offsetIn(varLayout, Category::Binding).value_or(0);
  position.set += offsetIn(varLayout, Category::Binding, 2).value_or(0) +
                  offsetIn(varLayout, Category::Set).value_or(0);
  position.blockSet += offsetIn(varLayout, Category::BlockSet).value_or(0);
  position.isPush = offsetIn(varLayout, Category::PushConstant).has_value();
  position.isRecord = offsetIn(varLayout, Category::ShaderRecord).has_value();
  return position;
}

const Term* Parameters::add(Buffer buffer) {
  if (!context_.options.hasDescriptorSets) {
    const std::vector<std::string>& names = context_.options.resources;
    const auto found = std::ranges::find(names, buffer.name);
    // Only those that Slang gathers the others into have no binding of their own.
    if (found == names.end() && !isGroup(*buffer.type)) return nullptr;
    buffer.position = {.binding = static_cast<std::uint32_t>(found - names.begin())};
  }
  buffers_.push_back(std::move(buffer));
  return context_.terms.intern({.kind = Term::Kind::Resource, .bits = buffers_.size() - 1});
}

const Term* Parameters::bindGroup(const Type& type, const Node& typeLayout, Position position,
                                  const Node& declared) {
  if (!typeLayout.is("parameterGroupTypeLayout")) return nullptr;
  if (type.term->is("ParameterBlock")) {
    position = {.set = position.blockSet, .blockSet = position.blockSet};
  }
  const Type& contents = context_.types.of((*type.term)[0]);
  const Term* cell = context_.handles.newCell();
  context_.handles.store(cell, contents, bind(contents, typeLayout[1], position, declared));
  return add({.type = &type,
              .name = declared.sourceName(),
              .position = advance(position, typeLayout[0]),
              .typeLayout = &typeLayout[1][0],
              .cell = cell,
              .declared = &declared});
}

const Term* Parameters::bind(const Type& type, const Node& varLayout, Position position,
                             const Node& declared) {
  if (!type.holdsHandles) return nullptr;
  const Budget::Step step(context_.budget);
  position = advance(position, varLayout);
  const Node& typeLayout = varLayout[0];
  if (isGroup(type)) return bindGroup(type, typeLayout, position, declared);
  if (type.shape == Type::Shape::Handle) {
    const bool isArray = type.listsResources();
    const Type& one = isArray ? *type.element : type;
    if (isGroup(one) || one.listsResources()) return nullptr;
    const Node& own = isArray && typeLayout.is("arrayTypeLayout") ? typeLayout[0] : typeLayout;
    return add({.type = &one,
                .name = declared.sourceName(),
                .position = position,
                .typeLayout = own.is("structuredBufferTypeLayout") ? &own[0] : nullptr,
                .declared = &declared,
                .array = isArray ? &type : nullptr});
  }
  std::vector<const Term*> members(type.keys.size());
  for (std::size_t index = 0; index < members.size(); ++index) {
    const Term* key = type.keys[index];
    if (const Node* field = fieldLayout(typeLayout, key->node)) {
      members[index] = bind(*type.members[index], *field, position, *key->node);
    }
  }
  return context_.handles.group(members);
}

const Term* Parameters::handlesOf(const Node& parameter) {
  if (const auto found = handles_.find(&parameter); found != handles_.end()) return found->second;
  const Type& type = withoutPointer(context_.typeOf(parameter, nullptr));
  return handles_[&parameter] = bind(type, layoutOf(parameter), {}, parameter);
}

LayoutRules Parameters::rulesFor(const Type& buffer, bool isPush) const {
  const ImportOptions& options = context_.options;
  const std::vector<const Term*>& args = buffer.term->args;
  if (!options.hasDescriptorSets) return {Packing::Natural, options.rowMajor};
  const std::optional<Packing> named = args.size() > 1 ? packingNamed(args[1]) : std::nullopt;
  const bool yields = !named || (named == Packing::Std430 && isPush);
  if (options.scalarLayout && yields) return {Packing::Natural, options.rowMajor};
  if (named) return {*named, options.rowMajor};
  return {isGroup(buffer) && !isPush ? Packing::Std140 : Packing::Std430, options.rowMajor};
}

/// A flag that the snapshot does not show may have chosen other rules.
void Parameters::checkAgainstReflection(const Type& type, const Node& typeLayout,
                                        LayoutRules rules) {
  const Budget::Step step(context_.budget);
  if (!context_.options.hasDescriptorSets) return;
  if (context_.options.otherLayout && type.shape != Type::Shape::Scalar) {
    throw Unsupported("a buffer under layout rules other than the default and the scalar ones");
  }
  bool agrees = true;
  if (type.shape == Type::Shape::Matrix && typeLayout.is("matrixTypeLayout")) {
    agrees = (*type.term)[3]->bits != 0 || (typeLayout[0].integer() == 1) == rules.rowMajor;
  } else if (type.shape == Type::Shape::Array && typeLayout.is("arrayTypeLayout")) {
    checkAgainstReflection(*type.element, typeLayout[0], rules);
  }
  const Extent extent = extentOf(type, rules);
  for (std::size_t index = 0; index < type.keys.size(); ++index) {
    const Node* field = fieldLayout(typeLayout, type.keys[index]->node);
    if (field == nullptr || extentOf(*type.members[index], rules).size == 0) continue;
    // Reflection does not show `vk::offset`.
    if (type.keys[index]->node->decoration("vkStructOffset") != nullptr) return;
    agrees = agrees && offsetIn(*field, Category::Bytes).value_or(0) == extent.offsets[index];
    checkAgainstReflection(*type.members[index], (*field)[0], rules);
  }
  if (!agrees) refuse(typeLayout, "a buffer whose reflected layout is not that of its rules");
}

Inst* Parameters::makeBuffer(const std::string& name, Inst* type, Space space, Position position) {
  Module& module = context_.module;
  if (position.isRecord) {
    Inst* record = makeGlobal(module, name, ptrType(type, Space::Storage));
    spirv::bindRecord(record, spv::StorageClass::ShaderRecordBufferKHR);
    record->decorate(Op::ReadOnly);
    return record;
  }
  Inst* global = makeGlobal(module, name, ptrType(type, position.isPush ? Space::Push : space));
  if (!position.isPush) {
    global->decorate(Op::Binding,
                     {u32Const(module, position.set), u32Const(module, position.binding)});
  }
  return global;
}

Parameters::Buffer& Parameters::resourceOf(const Value& handle) {
  if (handle.handles == nullptr || handle.handles->kind != Term::Kind::Resource) {
    throw Unsupported(handle.type->term->describe() + " that is chosen at run time");
  }
  return buffers_[handle.handles->bits];
}

Parameters::Descriptor Parameters::descriptorOf(Values& values, const Value& handle) {
  const Buffer& resource = resourceOf(handle);
  const Position position = resource.position;
  const bool isUnsized = resource.array != nullptr && resource.array->count == 0;
  if (isCoherent(*resource.declared) || isUnsized) {
    contracts_[fmt::format("{}.{}", position.set, position.binding)] =
        fmt::format("descriptor{}{}{}", isCoherent(*resource.declared) ? " Coherent" : "",
                    isUnsized ? " " : "", isUnsized ? outside::kUnsizedWord : "");
  }
  Inst* words = spirv::descriptorAt(context_.module, position.set, position.binding);
  if (resource.array != nullptr) {
    const std::vector<Inst*> parts{words->operand(0), handle.inst};
    words = handle.inst->is(Op::Const) ? compositeConst(words->type(), parts)
                                       : values.builder().construct(words->type(), parts);
  }
  const Node* format = resource.declared->decoration("format");
  return {words, format != nullptr ? (*format)[0].integer() : 0};
}

/// Each such buffer has a length of its own, so it is reached by address.
Value Parameters::openInArray(Values& values, const Value& handle, const Type& pointee) {
  const Buffer& buffer = resourceOf(handle);
  const Position position = buffer.position;
  const bool coheres = isCoherent(*buffer.declared);
  contracts_[fmt::format("{}.{}", position.set, position.binding)] =
      fmt::format("{}{}", spirv::kAddressedBuffers, coheres ? ", coherent" : "");
  const LayoutRules rules = rulesFor(*buffer.type, false);
  if (buffer.typeLayout != nullptr)
    checkAgainstReflection(*pointee.element, *buffer.typeLayout, rules);
  Builder& builder = values.builder();
  constexpr std::uint32_t kMostBuffers = 1U << 20U;
  Inst* count = values.word(buffer.array->count != 0 ? buffer.array->count : kMostBuffers).inst;
  outside::emitPromise(builder, outside::Promise::InRange,
                       {builder.compute(Op::ULt, {handle.inst, count})});
  spirv::promiseDescriptor(
      builder, spirv::descriptorAt(context_.module, position.set, position.binding)->operand(0),
      handle.inst, Handles::isNonUniform(handle.handles));
  Inst* first = spirv::buffersAt(context_.module, position.set, position.binding);
  Inst* distance =
      builder.compute(Op::Mul, {builder.emit(Op::SConvert, first->type(), {handle.inst}),
                                literal(first->type(), outside::kAddressedBufferBytes)});
  return values.pointerAt(builder.compute(Op::Add, {first, distance}), pointee, rules.packing,
                          coheres);
}

Value Parameters::open(Values& values, const Value& handle) {
  if (!isGroup(*handle.type) && !isArrayBuffer(*handle.type)) {
    throw Unsupported("an access to " + handle.type->term->describe());
  }
  Buffer& buffer = resourceOf(handle);
  Types& types = context_.types;
  const Type& contents =
      isByteBuffer(*buffer.type) ? types.named("UInt") : types.of((*buffer.type->term)[0]);
  const bool isArray = isArrayBuffer(*buffer.type);
  if (!isArray && extentOf(contents, Packing::Natural).size == 0) { // It gets no binding.
    return {&types.pointerTo(contents),
            values.builder().var(contents.ir, values.zero(contents).inst), buffer.cell};
  }
  const Type& pointee =
      isArray ? types.of(context_.terms.builtin("UnsizedArray", {contents.term})) : contents;
  if (buffer.array != nullptr) return openInArray(values, handle, pointee);
  if (buffer.global == nullptr) {
    const LayoutRules rules = rulesFor(*buffer.type, buffer.position.isPush);
    Inst* type = bufferTypeOf(types, contents, rules, 0, isArray);
    const std::vector<const Term*>& args = buffer.type->term->args;
    const bool isNamed = args.size() > 1 && args[1]->is("ScalarLayout");
    if (buffer.typeLayout != nullptr && !isNamed)
      checkAgainstReflection(contents, *buffer.typeLayout, rules);
    buffer.global =
        makeBuffer(buffer.name, type, isArray ? Space::Storage : Space::Uniform, buffer.position);
    if (isArray && !buffer.type->term->op.starts_with("RW")) buffer.global->decorate(Op::ReadOnly);
  }
  return {&types.pointerTo(pointee), values.builder().address(buffer.global, {types.key(0)}),
          buffer.cell};
}

/// The layout of the buffer that Slang will gather a uniform into.
const Node& Parameters::groupAround(const Node& parameter, const Node* entry) {
  if (entry != nullptr && parametersLayoutOf(*entry)[0].is("parameterGroupTypeLayout")) {
    return parametersLayoutOf(*entry);
  }
  // The module's own layout is printed with no name.

  for (const Node* layout : context_.source.syntax.statementsStarting("varLayout(")) {
    const Node& group = (*layout)[0];
    if (layout->name.empty() && group.is("parameterGroupTypeLayout") &&
        fieldLayout(group[1][0], &parameter) != nullptr) {
      return *layout;
    }
  }
  refuse(parameter, "a uniform that is in no buffer");
}

Value Parameters::readUniform(Values& values, const Node& parameter, const Node* entry,
                              const Type& type) {
  if (!context_.options.hasDescriptorSets) refuse(parameter, "a loose uniform, for this target");
  Inst*& view = globals_[&parameter];
  if (view == nullptr) {
    const Node& varLayout = layoutOf(parameter);
    const Node& group = groupAround(parameter, entry);
    const Position position = advance(advance({}, group), group[0][0]);
    const LayoutRules rules = rulesFor(context_.types.named("ConstantBuffer"), position.isPush);
    const std::uint32_t offset = offsetIn(varLayout, Category::Bytes).value_or(0);
    Inst* laidOut = bufferTypeOf(context_.types, type, rules, offset, false);
    checkAgainstReflection(type, varLayout[0], rules);
    view = makeBuffer(parameter.sourceName(), laidOut, Space::Uniform, position);
  }
  return values.load(
      {&context_.types.pointerTo(type), values.builder().address(view, {context_.types.key(0)})});
}

Value Parameters::read(Values& values, const Node& parameter, const Node* entry, const Type& type) {
  const Node& varLayout = layoutOf(parameter);
  Value value;
  if (const auto id = offsetIn(varLayout, Category::SpecConstant)) {
    value = readSpecConstant(parameter, type, *id);
  } else if (extentOf(type, Packing::Natural).size == 0) {
    value = values.zero(type);
  } else if (offsetIn(varLayout, Category::Bytes)) {
    value = readUniform(values, parameter, entry, type);
  } else {
    refuse(parameter, "a parameter that has no place");
  }
  value.handles = handlesOf(parameter);
  return value;
}

void Parameters::finish(InstSpan entries) {
  for (const Buffer& buffer : buffers_) {
    if (buffer.global == nullptr || !isCoherent(*buffer.declared)) continue;
    shareAccesses(*buffer.global);
    contracts_[fmt::format("{}.{}", buffer.position.set, buffer.position.binding)] =
        "coherent buffer";
  }
  Module& module = context_.module;
  for (const auto& [key, text] : contracts_) {
    for (Inst* entry : entries)
      entry->decorate(Op::Contract, {module.string(key), module.string(text)});
  }
  listBindings();
}

void Parameters::listBindings() {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> names;
  for (const Node* parameter : context_.source.syntax.statementsStarting("global_param")) {
    try {
      handlesOf(*parameter);
      if (!offsetIn(layoutOf(*parameter), Category::Bytes)) continue;
      const Node& group = groupAround(*parameter, nullptr);
      const Position position = advance(advance({}, group), group[0][0]);
      names.try_emplace({position.set, position.binding}, "globalParams");
    } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): then nothing uses it.
    }
  }
  for (const Buffer& buffer : buffers_) {
    const bool holdsBytes = (isArrayBuffer(*buffer.type) && buffer.array == nullptr) ||
                            buffer.global != nullptr ||
                            (buffer.typeLayout != nullptr && hasBytes(*buffer.typeLayout));
    if (holdsBytes && !buffer.position.isPush) {
      names.try_emplace({buffer.position.set, buffer.position.binding}, buffer.name);
    }
  }
  for (const auto& [place, name] : names) {
    context_.result.bindings.push_back({name, place.first, place.second});
  }
}

} // namespace passproof::ir::slang::in
