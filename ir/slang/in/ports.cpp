#include "passproof/ir/slang/in/ports.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/duals.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

constexpr std::size_t kMostDifferentiated = 1024;

/// The key of the field of the `Differential` that holds this field's derivative, or null.
const Node* derivativeKeyOf(const Term* key) {
  const Node* mark = key->node->decoration("derivativeMemberDecoration");
  return mark != nullptr ? &(*mark)[0] : nullptr;
}

bool isPairOf(const Type& pair, const Type& primal) {
  if (!pair.term->is("DiffPair")) return false;
  return &pair.member(0) == &primal || (pair.member(0).ir == primal.ir && pair.ir != primal.ir);
}

void takePair(Context& context, Port& port, const Type& given) {
  if (!isPairOf(withoutPointer(given), *port.type)) return;
  port.pair = &withoutPointer(given);
  port.lanes = Lanes(context, *port.type, port.pair->member(1));
}

bool isDifferentiable(const Type& type) {
  if (type.isList()) return isDifferentiable(*type.element);
  if (!type.term->defines("struct")) return holdsFloats(type);
  return std::ranges::any_of(type.keys, derivativeKeyOf);
}

} // namespace

bool hasDerivative(const Term* key) {
  return key->node != nullptr && derivativeKeyOf(key) != nullptr;
}

bool holdsFloats(const Type& type) {
  if (type.shape == Type::Shape::Scalar) return isFloatLike(type.ir);
  return type.isPacked() || (type.element != nullptr && holdsFloats(*type.element)) ||
         std::ranges::any_of(type.members, [](const Type* one) { return holdsFloats(*one); });
}

const Type& withoutPointer(const Type& type) {
  return *(type.shape == Type::Shape::Pointer ? type.element : &type);
}

bool isDetached(const Node& type) {
  if (type.kind != Node::Kind::Expression) return false;
  if (type.is("Ptr") || type.op.ends_with("Param")) return isDetached(type[0]);
  for (std::size_t index = 1; type.is("Attributed") && index < type.size(); ++index) {
    if (type[index].is("no_diff")) return true;
  }
  return false;
}

Lanes::Lanes(Context& context, const Type& primal, const Type& differential)
    : primal_(&primal), differential_(&differential) {
  add(context, primal, differential, {});
}

void Lanes::add(Context& context, const Type& primal, const Type& differential, const Lane& start) {
  const Budget::Step step(context.budget);
  if (!holdsFloats(differential)) return;
  const bool isPlain =
      primal.isList() || primal.term->is("DiffPair") || primal.term->is("tuple_type");
  if (primal.shape == Type::Shape::Scalar && primal.ir == differential.ir) {
    if (lanes_.size() == kMostDifferentiated) throw Unsupported("a derivative by too many floats");
    lanes_.push_back({start.inPrimal, start.inDifferential, primal.ir});
  } else if (primal.term->defines("struct") && differential.term->defines("struct")) {
    addFields(context, primal, differential, start);
  } else if (isPlain && primal.shape == differential.shape && primal.count == differential.count) {
    for (std::uint32_t index = 0; index < primal.count; ++index) {
      Lane inner = start;
      if (!isScalar(primal.ir)) {
        Inst* pick = primal.isList() ? u32Const(context.module, index) : context.types.key(index);
        inner.inPrimal.push_back(pick);
        inner.inDifferential.push_back(pick);
      }
      add(context, primal.member(index), differential.member(index), inner);
    }
  } else {
    throw Unsupported("the differential of " + primal.term->describe());
  }
}

void Lanes::addFields(Context& context, const Type& primal, const Type& differential,
                      const Lane& start) {
  std::vector<bool> isTaken(differential.count);
  for (std::uint32_t index = 0; index < primal.count; ++index) {
    const Node* key = derivativeKeyOf(primal.keys[index]);
    const auto found = std::ranges::find(differential.keys, key, &Term::node);
    if (key == nullptr || found == differential.keys.end()) continue;
    const auto other = static_cast<std::uint32_t>(found - differential.keys.begin());
    if (isTaken[other]) throw Unsupported("two fields with one derivative");
    isTaken[other] = true;
    Lane inner = start;
    inner.inPrimal.push_back(context.types.key(index));
    inner.inDifferential.push_back(context.types.key(other));
    add(context, primal.member(index), differential.member(other), inner);
  }
  for (std::uint32_t index = 0; index < differential.count; ++index) {
    if (!isTaken[index] && holdsFloats(differential.member(index)) && &primal != &differential) {
      throw Unsupported("a differential with a field that belongs to none of its type's");
    }
  }
}

std::vector<Inst*> Lanes::takeApart(Builder& builder, Inst* whole, Path Lane::* path) const {
  std::vector<Inst*> floats;
  floats.reserve(lanes_.size());
  for (const Lane& lane : lanes_) {
    floats.push_back(whole == nullptr || (lane.*path).empty() ? whole
                                                              : builder.extract(whole, lane.*path));
  }
  return floats;
}

Inst* Lanes::putTogether(Builder& builder, Inst* type, std::span<Inst* const> floats,
                         Path Lane::* path) const {
  Inst* whole = orZero(nullptr, type);
  for (std::size_t index = 0; index < lanes_.size(); ++index) {
    if (floats[index] == nullptr) continue;
    const Path& steps = lanes_[index].*path;
    whole = steps.empty() ? floats[index] : builder.insert(whole, floats[index], steps);
  }
  return whole;
}

std::vector<Inst*> Lanes::ofTangent(Builder& builder, Inst* tangent) const {
  return takeApart(builder, tangent, &Lane::inPrimal);
}

std::vector<Inst*> Lanes::ofDifferential(Builder& builder, Inst* differential) const {
  return takeApart(builder, differential, &Lane::inDifferential);
}

Inst* Lanes::tangent(Builder& builder, std::span<Inst* const> floats) const {
  return primal_ != nullptr ? putTogether(builder, primal_->ir, floats, &Lane::inPrimal) : nullptr;
}

Value Lanes::differential(Builder& builder, std::span<Inst* const> floats) const {
  return {differential_, putTogether(builder, differential_->ir, floats, &Lane::inDifferential)};
}

std::vector<Port> portsOf(Context& context, const Term* func) {
  if (func->kind != Term::Kind::Definition || !func->node->type().is("Func")) {
    throw Unsupported("the signature of " + func->describe());
  }
  const Node& declared = func->node->type();
  std::vector<Port> ports;
  for (std::size_t index = 0; index < declared.size(); ++index) {
    const Type& type = context.types.of(context.evaluator.evaluate(declared[index], func->scope));
    const bool isPointer = type.shape == Type::Shape::Pointer;
    ports.push_back({.type = &withoutPointer(type),
                     .isPointer = isPointer,
                     .isRead = index != 0 && !type.term->is("OutParam"),
                     .isWritten = index == 0 || (isPointer && !type.term->is("BorrowInParam")),
                     .isDetached = isDetached(declared[index])});
  }
  std::ranges::rotate(ports, ports.begin() + 1);
  return ports;
}

void matchForward(Context& context, std::vector<Port>& ports, std::span<const Type* const> types) {
  if (ports.size() != types.size()) throw Unsupported("a derivative with other parameters");
  for (std::size_t index = 0; index < ports.size(); ++index) {
    ports[index].position = index;
    takePair(context, ports[index], *types[index]);
  }
}

void matchBackward(Context& context, std::vector<Port>& ports, std::span<const Type* const> types) {
  std::size_t next = 0;
  for (Port& port : ports) {
    const bool isResult = &port == &ports.back();
    const bool isLeftOut = isResult
                               ? next == types.size()
                               : !port.isRead && (port.isDetached || !isDifferentiable(*port.type));
    if (isLeftOut) continue;
    if (next == types.size()) throw Unsupported("a derivative with too few parameters");
    port.position = next;
    const Type& given = withoutPointer(*types[next++]);
    if (port.isRead) {
      takePair(context, port, given);
    } else {
      port.lanes = Lanes(context, *port.type, given);
    }
  }
  if (next != types.size()) throw Unsupported("a derivative with too many parameters");
}

} // namespace passproof::ir::slang::in
