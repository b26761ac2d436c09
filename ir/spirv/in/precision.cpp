#include "passproof/ir/spirv/in/precision.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

class Relaxer {
public:
  Relaxer(Builder& builder, const Instruction& source) : builder_(builder), source_(source) {}

  Inst* whole(Inst* value) {
    Inst* type = value->type();
    if (type->is(Op::MatrixType) || type->is(Op::ArrayType) || type->is(Op::Struct)) {
      return rebuild(value, [&](const Inst& /*step*/, Inst* member) { return whole(member); });
    }
    if (bitWidth(type) != 32 || value->has(Relaxed)) return value;
    if (isIntLike(type)) return builder_.emit(Op::UConvert, type, {value}, Relaxed);
    return builder_.emit(Op::FConvert, type, {value}, kVulkanFloat | Relaxed);
  }

  Inst* fields(Inst* value, const std::function<bool(const Inst&)>& isMarked) {
    if (!isMarked(*value->type())) return value;
    return rebuild(value, [&](const Inst& step, Inst* member) {
      return isMarked(step) ? whole(member) : fields(member, isMarked);
    });
  }

private:
  Inst* rebuild(Inst* value, const std::function<Inst*(const Inst&, Inst*)>& change) {
    const std::optional<std::uint64_t> count = memberCount(value->type());
    if (!count || *count > partsLeft_) {
      refuse(source_, "RelaxedPrecision on a value that is large, or of no fixed size");
    }
    partsLeft_ -= *count;
    const std::vector<Member> keys = fieldsOf(value->type());
    std::vector<Inst*> members;
    for (std::uint32_t index = 0; index < *count; ++index) {
      Inst* step = keys.empty() ? u32Const(builder_.module(), index) : keys[index].key;
      members.push_back(change(*step, builder_.extract(value, {step})));
    }
    return builder_.construct(value->type(), members);
  }

  Builder& builder_;
  const Instruction& source_;
  std::uint64_t partsLeft_ = 1024;
};

} // namespace

Inst* relax(Builder& builder, const Instruction& source, Inst* value) {
  return Relaxer(builder, source).whole(value);
}

Inst* relaxFields(Builder& builder, const Instruction& source, Inst* value,
                  const std::function<bool(const Inst&)>& isMarked) {
  return Relaxer(builder, source).fields(value, isMarked);
}

bool isRelaxedMove(const Inst& value) {
  return (value.is(Op::UConvert) || value.is(Op::FConvert)) && value.has(Relaxed) &&
         value.type() == value.operand(0)->type();
}

} // namespace passproof::ir::spirv
