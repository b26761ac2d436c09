#include "passproof/ir/spirv/in/records.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/spirv/in/stage.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using spv::StorageClass;

constexpr std::uint32_t kRecordSet = 65534;
/// No draw of a run has more invocations.
constexpr std::uint32_t kMostRecords = 8;

/// The same with a word for each bool, and no layout of its own.
Inst* storedForm(Inst* type) {
  Module& module = type->module();
  if (isBoolLike(type)) return withLanesOf(u32Type(module), type);
  if (type->is(Op::ArrayType)) return arrayType(storedForm(type->operand(0)), type->operand(1));
  if (!type->is(Op::Struct)) return type;
  Inst* form = makeStruct(atEnd(module.root()), type->name() + ".stored");
  for (const Member& field : fieldsOf(type)) addField(form, field.key, storedForm(field.type));
  return form;
}

void copyRecord(Builder& builder, Inst* inside, Inst* stored, bool isInward) {
  Inst* type = pointeeOf(inside->type());
  if (bitWidth(type) == 0) {
    const std::optional<std::uint64_t> count = memberCount(type);
    if (!count) throw Unsupported("a payload of no fixed size");
    const std::vector<Member> fields =
        type->is(Op::Struct) ? fieldsOf(type) : std::vector<Member>();
    for (std::uint32_t position = 0; position < *count; ++position) {
      Inst* step = fields.empty() ? u32Const(builder.module(), position) : fields[position].key;
      Inst* part = builder.address(inside, {step});
      copyRecord(builder, part, builder.address(stored, {step}), isInward);
    }
  } else if (!isBoolLike(type)) {
    builder.store(isInward ? inside : stored, builder.load(isInward ? stored : inside));
  } else {
    Inst* word = builder.load(stored);
    Inst* was = builder.compute(Op::Ne, {word, literal(word->type(), 0)});
    if (isInward) {
      builder.store(inside, was);
      return;
    }
    // Any word but 0 is true, and stays as it is.
    Inst* truth = builder.select(was, word, literal(word->type(), 1));
    builder.store(stored, builder.select(builder.load(inside), truth, literal(word->type(), 0)));
  }
}

Inst* firstIndex(Builder& builder) {
  Module& module = builder.module();
  Inst* word = u32Type(module);
  Inst* input = makeGlobal(module, "record", ptrType(word, Space::Input));
  input->decorate(Op::Builtin, {module.string(outside::kRecordIndex)});
  Inst* index = makeGlobal(module, "record.index", ptrType(word, Space::Private));
  builder.store(
      index, builder.compute(Op::And, {builder.load(input), u32Const(module, kMostRecords - 1)}));
  return index;
}

} // namespace

void bindRecord(Inst* global, StorageClass storage) {
  constexpr std::array kBindings = {
      StorageClass::IncomingRayPayloadKHR, StorageClass::IncomingCallableDataKHR,
      StorageClass::HitAttributeKHR, StorageClass::ShaderRecordBufferKHR,
      StorageClass::TaskPayloadWorkgroupEXT};
  const auto binding =
      static_cast<std::uint32_t>(std::ranges::find(kBindings, storage) - kBindings.begin());
  Module& module = global->module();
  global->decorate(Op::Binding, {u32Const(module, kRecordSet), u32Const(module, binding)});
}

void handOverRecords(Stage& stage, Builder& builder) {
  Module& module = builder.module();
  if (stage.handOver == nullptr)
    stage.handOver = makeFunc(atEnd(module.root()), "hand.over", voidType(module), {});
  builder.call(stage.handOver, {});
}

void receiveRecords(std::span<const Record> records, Stage& stage, Builder& builder) {
  const bool reports = stage.model == spv::ExecutionModel::IntersectionKHR;
  if (stage.handOver == nullptr) return;
  Builder outward(atEnd(stage.handOver->firstChild()));
  Inst* index = records.empty() ? nullptr : firstIndex(builder);
  for (const Record& record : records) {
    Inst* inside = record.variable;
    const bool isWritten =
        (reports || record.storage != StorageClass::HitAttributeKHR) && mayWrite(*inside, nullptr);
    // Each invocation has an element of its own. One that reports hits goes on to further ones.
    Inst* buffer =
        makeGlobal(builder.module(), inside->name(),
                   ptrType(unsizedType(storedForm(pointeeOf(inside->type()))), Space::Storage));
    bindRecord(buffer, record.storage);
    const auto copy = [&](Builder& at, bool isInward) {
      copyRecord(at, inside, at.address(buffer, {at.load(index)}), isInward);
    };
    if (!reports) copy(builder, true);
    if (isWritten) copy(outward, false);
  }
  if (reports && index != nullptr) {
    Inst* step = u32Const(builder.module(), kMostRecords);
    outward.store(index, outward.compute(Op::Add, {outward.load(index), step}));
  }
  outward.ret();
}

std::vector<Record> recordsOf(Definitions& definitions, const Stage& stage) {
  std::vector<Record> records;
  for (const Instruction* variable : variablesOf(definitions, stage)) {
    const auto storage = static_cast<StorageClass>((*variable)[0]);
    if (storage == StorageClass::IncomingRayPayloadKHR ||
        storage == StorageClass::IncomingCallableDataKHR ||
        storage == StorageClass::HitAttributeKHR)
      records.push_back({definitions.value(variable->result()), storage});
  }
  return records;
}

} // namespace passproof::ir::spirv
