#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/pass.h"
#include "passproof/passes/support/work_list.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// A field or element, and where its bytes start.
struct Part {
  Inst* step;
  Inst* type;
  std::uint64_t offset;
};

/// Writes out one `pack` or `unpack`, scalar by scalar.
class WordCoder {
public:
  explicit WordCoder(Inst* inst)
      : inst_(inst), builder_(ir::before(inst)), u32_(ir::u32Type(inst->module())) {}

  Inst* pack() {
    words_.resize(wordCount(inst_->type()));
    write(inst_->operand(0), ir::resolve(inst_->operand(0)->type()), 0);
    for (Inst*& word : words_) word = word != nullptr ? word : number(0);
    return builder_.construct(inst_->type(), words_);
  }

  Inst* unpack() {
    words_.resize(wordCount(inst_->operand(0)->type()));
    return read(ir::resolve(inst_->type()), 0);
  }

private:
  Inst* number(std::uint64_t value) const { return ir::literal(u32_, value); }
  Inst* unsignedType(unsigned width) const { return ir::intType(inst_->module(), width, false); }

  [[noreturn]] void refuse(const Inst& type) const {
    throw ir::Error(fmt::format("cannot lower a payload: the layout of {} is not known, in {}",
                                ir::printOperand(type), ir::describe(*inst_)),
                    inst_->position());
  }

  std::uint64_t wordCount(Inst* payload) const {
    const std::optional<std::uint64_t> count = ir::memberCount(payload);
    if (!count) refuse(*payload);
    return *count;
  }

  std::vector<Part> partsOf(Inst* type, std::uint64_t offset) const {
    const std::optional<ir::Layout> layout = ir::naturalLayout(type);
    const std::optional<std::uint64_t> count = ir::memberCount(type);
    if (!layout || !count) refuse(*type);
    std::vector<Part> parts;
    if (Inst* element = ir::elementOf(type)) {
      for (std::uint64_t index = 0; index < *count; ++index) {
        parts.push_back({number(index), element, offset + index * (layout->size / *count)});
      }
    }
    for (const ir::Member& field : ir::fieldsOf(type)) {
      parts.push_back({field.key, ir::resolve(field.type), offset + layout->offsets[parts.size()]});
    }
    return parts;
  }

  void write(Inst* value, Inst* type, std::uint64_t offset) {
    if (ir::isScalar(type)) {
      writeScalar(value, ir::bitWidth(type), offset);
      return;
    }
    for (const Part& part : partsOf(type, offset)) {
      write(builder_.extract(value, {part.step}), part.type, part.offset);
    }
  }

  void writeScalar(Inst* value, unsigned width, std::uint64_t offset) {
    Inst*& word = words_.at(offset / 4);
    if (width == 1) {
      word = builder_.select(value, number(1), number(0));
      return;
    }
    Inst* bits = builder_.bitcast(unsignedType(width), value);
    if (width == 32) {
      word = bits;
    } else if (width == 64) {
      word = builder_.emit(Op::UConvert, u32_, {bits});
      Inst* high = builder_.compute(Op::LShr, {bits, number(32)});
      words_.at(offset / 4 + 1) = builder_.emit(Op::UConvert, u32_, {high});
    } else {
      bits = builder_.emit(Op::UConvert, u32_, {bits});
      if (offset % 4 != 0) bits = builder_.compute(Op::Shl, {bits, number(offset % 4 * 8)});
      word = word != nullptr ? builder_.compute(Op::Or, {word, bits}) : bits;
    }
  }

  Inst* read(Inst* type, std::uint64_t offset) {
    if (ir::isScalar(type)) return readScalar(type, offset);
    std::vector<Inst*> members;
    for (const Part& part : partsOf(type, offset)) members.push_back(read(part.type, part.offset));
    return builder_.construct(type, members);
  }

  Inst* readScalar(Inst* type, std::uint64_t offset) {
    const unsigned width = ir::bitWidth(type);
    Inst* bits = wordAt(offset / 4);
    if (width == 1) return builder_.compute(Op::Ne, {bits, number(0)});
    if (offset % 4 != 0) bits = builder_.compute(Op::LShr, {bits, number(offset % 4 * 8)});
    if (width != 32) bits = builder_.emit(Op::UConvert, unsignedType(width), {bits});
    if (width == 64) {
      Inst* high = builder_.emit(Op::UConvert, unsignedType(64), {wordAt(offset / 4 + 1)});
      bits = builder_.compute(Op::Or, {bits, builder_.compute(Op::Shl, {high, number(32)})});
    }
    return builder_.bitcast(type, bits);
  }

  Inst* wordAt(std::uint64_t index) {
    Inst*& word = words_.at(index);
    if (word == nullptr) word = builder_.extract(inst_->operand(0), {number(index)});
    return word;
  }

  Inst* inst_;
  ir::Builder builder_;
  Inst* u32_;
  std::vector<Inst*> words_;
};

} // namespace

/// Replaces `pack` and `unpack` by the shifts and casts that they stand for, and `payload<N>` by
/// `array<u32, N>`. Padding is undefined, so it may as well be zero.
Changed lowerPayloads(ir::Module& module) {
  Changed changed = Changed::No;
  WorkList work = WorkList::all(module);
  while (Inst* inst = work.pop()) {
    if (!inst->is(Op::Pack) && !inst->is(Op::Unpack)) continue;
    WordCoder coder(inst);
    module.replace(inst, inst->is(Op::Pack) ? coder.pack() : coder.unpack());
    changed = Changed::Yes;
  }
  for (Inst* type : ir::snapshot(module.root()->hoisted())) {
    if (!type->is(Op::PayloadType) || !type->isUsed()) continue;
    module.replace(type, ir::arrayType(ir::u32Type(module), type->operand(0)));
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace passproof::passes
