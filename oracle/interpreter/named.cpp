#include "passproof/oracle/interpreter/named.h"

#include <string>
#include <string_view>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/error.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/outside/words.h"

namespace passproof::oracle {
namespace {

namespace outside = ir::outside;
using ir::Op;
using outside::AtomicKind;
using outside::Dimension;
using outside::ImageRole;
using outside::ImageVerb;

/// FNV-1a.
std::uint32_t hashOfWord(std::string_view word) {
  std::uint32_t hash = 0x811C9DC5;
  for (const char letter : word) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x01000193U;
  return hash;
}

bool hasPicture(Dimension dimension) {
  switch (dimension) {
  case Dimension::Line:
  case Dimension::Plane:
  case Dimension::Volume:
  case Dimension::Cube:
  case Dimension::Buffer:
  case Dimension::Subpass: return true;
  case Dimension::Rect: break;
  }
  return false;
}

bool isReplayed(ImageRole role) {
  switch (role) {
  case ImageRole::Image:
  case ImageRole::Sampler:
  case ImageRole::At:
  case ImageRole::Offset:
  case ImageRole::Lod:
  case ImageRole::MinLod:
  case ImageRole::Bias:
  case ImageRole::Dx:
  case ImageRole::Dy:
  case ImageRole::Reference:
  case ImageRole::Channel:
  case ImageRole::Sample:
  case ImageRole::Value: return true;
  case ImageRole::Offsets:
  case ImageRole::Unknown: break;
  }
  return false;
}

/// False if the image or its operands are beyond a replay.
bool describeAccess(NamedStep& step, const outside::Image& image) {
  if (!image.dimension || !hasPicture(*image.dimension)) return false;
  step.image = {.verb = image.verb,
                .axes = axesOf(*image.dimension),
                .isCube = image.dimension == Dimension::Cube,
                .isArrayed = image.isArrayed,
                .isBuffer = image.dimension == Dimension::Buffer,
                .format = image.format.value_or(0)};
  if (image.isShared)
    step.image.sharing =
        image.scopes.empty() ? Sharing::NonPrivate : outside::coherentWithin(image.scopes.front());
  auto role = image.roles.begin();
  for (const TypedCells& operand : step.operands) {
    if (!isReplayed(*role) || !operand.type->lane().isScalar()) return false;
    step.image.roles.at(static_cast<std::size_t>(*role++)) = operand;
  }
  const bool givesLanes = step.result.type == nullptr || step.result.type->lane().isScalar();
  return givesLanes && step.image[ImageRole::Image].type != nullptr;
}

/// Nothing where a replay has no model of the operation.
using Model = std::optional<Meaning>;

Model onlyIf(bool fits, Meaning meaning) {
  return fits ? Model(meaning) : std::nullopt;
}

Model modelOfImage(NamedStep& step, const outside::Image& image) {
  if (!describeAccess(step, image)) return std::nullopt;
  const bool isEffect = step.op == Op::Effect;
  const bool hasPlace = step.image[ImageRole::At].type != nullptr;
  switch (image.verb) {
  case ImageVerb::Sample:
  case ImageVerb::Gather:
  case ImageVerb::Fetch:
  case ImageVerb::Read: return onlyIf(!isEffect && hasPlace, Meaning::ImageValue);
  case ImageVerb::Write:
  case ImageVerb::Update:
    return onlyIf(isEffect && hasPlace &&
                      (image.update || step.image[ImageRole::Value].type != nullptr),
                  Meaning::ImageWrite);
  case ImageVerb::Size:
  case ImageVerb::Levels:
  case ImageVerb::Samples: return onlyIf(!isEffect, Meaning::ImageValue);
  case ImageVerb::Level: break;
  }
  return std::nullopt;
}

bool hasAddress(const NamedStep& step) {
  return !step.operands.empty() && step.operands[0].type->width == 64;
}

Model modelOfAccess(const NamedStep& step, outside::ByAddress access) {
  if (!hasAddress(step)) return std::nullopt;
  const std::vector<TypedCells>& operands = step.operands;
  switch (access) {
  case outside::ByAddress::Peek:
    return onlyIf(step.op == Op::Observe && step.result.type->isScalar(), Meaning::Peek);
  case outside::ByAddress::Poke:
    return onlyIf(step.op == Op::Effect && operands.size() == 2 && operands[1].type->isScalar(),
                  Meaning::Poke);
  case outside::ByAddress::Length: break;
  }
  return std::nullopt;
}

Model modelOfAlter(const NamedStep& step) {
  const bool fits = step.op == Op::Effect && hasAddress(step) &&
                    (step.operands.size() == 1 || step.operands[1].type->isScalar());
  return onlyIf(fits, Meaning::Alter);
}

bool fitsPromise(const NamedStep& step, outside::Promise promise) {
  if (outside::hasCondition(promise))
    return step.operands.size() == 1 && step.operands[0].type->width == 1;
  return promise != outside::Promise::Descriptor || step.operands.size() == 2;
}

Model modelOf(NamedStep& step, const outside::Operation& operation) {
  const bool hasResult = step.result.type != nullptr;
  return std::visit(
      outside::Cases{
          [&](const outside::Image& image) { return modelOfImage(step, image); },
          [&](const outside::Addressed& addressed) {
            return modelOfAccess(step, addressed.access);
          },
          [&](outside::Promise promise) {
            return onlyIf(!hasResult && fitsPromise(step, promise), Meaning::Promise);
          },
          [&](const outside::Alter&) { return modelOfAlter(step); },
          [](const outside::Alone&) { return Model(); },
          [&](const outside::Zero& zero) {
            return onlyIf(hasResult, zero == outside::Zero{outside::Condition::StartsAsHelper}
                                         ? Meaning::StartsAsHelper
                                         : Meaning::Zero);
          },
          [&](const outside::Quiet&) { return onlyIf(!hasResult, Meaning::Quiet); },
          [&](const outside::Atomic&) { return onlyIf(step.op == Op::Atomic, Meaning::Atomic); },
          [&](const outside::Barrier&) { return onlyIf(step.op == Op::Barrier, Meaning::Barrier); },
          [&](outside::OldValue) {
            return onlyIf(hasResult && step.result.type->isScalar(), Meaning::OldValue);
          },
          [&](const outside::Derivative&) {
            return onlyIf(hasResult && step.operands.size() == 1 &&
                              step.operands[0].type == step.result.type &&
                              step.result.type->lane().is(Op::FloatType),
                          Meaning::Derivative);
          },
          [&](const outside::Subgroup&) {
            return onlyIf(step.op == Op::Collective, Meaning::Subgroup);
          },
          [&](outside::Handover handover) {
            return onlyIf(hasResult && handover == outside::Handover::Reply, Meaning::Reply);
          },
          [](const outside::Cooperative&) { return Model(Meaning::Unmodelled); },
          [](const outside::Interpolation&) { return Model(); },
          [](const outside::RayAnswer&) { return Model(); },
          [](const outside::RayState&) { return Model(); },
          [](const outside::Unknown&) { return Model(); },
      },
      operation);
}

Meaning meaningOf(NamedStep& step, const outside::Operation& operation) {
  const bool isEffect = step.op == Op::Effect;
  return modelOf(step, operation).value_or(isEffect ? Meaning::Effect : Meaning::UnknownValue);
}

/// The atomic that the operation is, or has within it. Null if none.
const outside::Atomic* atomicIn(const outside::Operation& operation) {
  if (const auto* alter = std::get_if<outside::Alter>(&operation)) return &alter->atomic;
  const auto* image = std::get_if<outside::Image>(&operation);
  if (image != nullptr && image->update) return &*image->update;
  return std::get_if<outside::Atomic>(&operation);
}

/// Only a barrier orders memory, and only an atomic has a pointer.
bool suitsOpcode(const outside::Operation& operation, Op op) {
  const bool isQuiet = std::holds_alternative<outside::Quiet>(operation);
  if (isQuiet) return op == Op::Barrier || op == Op::Effect;
  return std::holds_alternative<outside::Barrier>(operation) == (op == Op::Barrier) &&
         std::holds_alternative<outside::Atomic>(operation) == (op == Op::Atomic);
}

/// What is wrong with the name, if anything. To pass over it could make a fault of a right program.
std::optional<std::string> flawOf(const outside::Parsed& parsed, const NamedStep& step) {
  const outside::Operation& operation = parsed.operation;
  const outside::Atomic* atomic = atomicIn(operation);
  if (std::holds_alternative<outside::Unknown>(operation) ||
      (atomic != nullptr && std::holds_alternative<outside::Unknown>(atomic->kind))) {
    return "an unknown operation";
  }
  if (!parsed.unread.empty()) return "the word `" + parsed.unread.front() + "`";
  if (!suitsOpcode(operation, step.op)) return "an operation of another opcode";
  const auto* image = std::get_if<outside::Image>(&operation);
  if (image != nullptr && image->roles.size() != step.operands.size()) {
    return "roles that do not match the operands";
  }
  return std::nullopt;
}

/// One whose name has no semantics releases and acquires what its operand covers.
Fence fenceOf(const outside::Barrier& barrier, const ir::Inst& source) {
  Fence fence(barrier.ordering);
  if (barrier.ordering.semantics) return fence;
  const std::uint64_t covered = ir::literalBits(*source.operand(1)).value_or(0);
  fence.covers = {(covered & ir::kCoversWorkgroup) != 0, (covered & ir::kCoversStorage) != 0,
                  false};
  fence.releases = fence.acquires = true;
  return fence;
}

} // namespace

NamedStep::NamedStep(const ir::Inst& source, std::vector<TypedCells> arguments,
                     TypedCells destination)
    : op(source.op()), operands(std::move(arguments)), result(destination) {
  const std::string_view name = source.operand(0)->name();
  const outside::Parsed parsed = outside::parse(name);
  if (const std::optional<std::string> flaw = flawOf(parsed, *this)) {
    throw ir::Unsupported(*flaw + " in \"" + std::string(name) + "\"");
  }
  operation = parsed.operation;
  if (const auto* alone = std::get_if<outside::Alone>(&parsed.operation);
      alone != nullptr && !operands.empty()) {
    if (const auto* subgroup = std::get_if<outside::Subgroup>(&alone->operation)) {
      operation = *subgroup;
      operands.erase(operands.begin());
    }
  }
  meaning = meaningOf(*this, operation);
  code = hashOfWord(outside::firstWord(name));
  if (const outside::Atomic* update = atomicIn(operation)) {
    atomic = std::get<AtomicKind>(update->kind);
    fence = Fence(update->ordering);
    // On an image or an address, the result is that of a later instruction.
    const ir::Inst* taker = op == Op::Atomic ? &source : source.next();
    isResultUsed = taker != nullptr && !taker->uses().empty();
  }
  if (const auto* barrier = std::get_if<outside::Barrier>(&operation))
    fence = fenceOf(*barrier, source);
}

} // namespace passproof::oracle
