#include "passproof/oracle/interpreter/named.h"

#include <string>
#include <string_view>
#include <utility>

#include "passproof/ir/error.h"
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
                .isArrayed = image.isArrayed};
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
  case ImageVerb::Update: return onlyIf(isEffect && hasPlace, Meaning::ImageWrite);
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

Model modelOf(NamedStep& step, const outside::Operation& operation) {
  const bool hasResult = step.result.type != nullptr;
  const bool hasOwnValue = !step.operands.empty() && step.operands[0].type == step.result.type;
  return std::visit(
      outside::Cases{
          [&](const outside::Image& image) { return modelOfImage(step, image); },
          [&](const outside::Addressed& addressed) {
            return modelOfAccess(step, addressed.access);
          },
          [&](outside::Promise) { return onlyIf(!hasResult, Meaning::Quiet); },
          [&](const outside::Alter&) { return modelOfAlter(step); },
          [&](const outside::Alone&) { return onlyIf(hasOwnValue, Meaning::Alone); },
          [&](const outside::Zero&) { return onlyIf(hasResult, Meaning::Zero); },
          [&](const outside::Quiet&) { return onlyIf(!hasResult, Meaning::Quiet); },
          [&](const outside::Atomic&) { return onlyIf(step.op == Op::Atomic, Meaning::Atomic); },
          [&](const outside::Barrier&) { return onlyIf(step.op == Op::Barrier, Meaning::Barrier); },
          [](outside::OldValue) { return Model(); },
          [](const outside::Derivative&) { return Model(); },
          [](const outside::Subgroup&) { return Model(); },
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

/// Atomics that a pass may put for each other are listed as one kind.
AtomicKind listedKind(const NamedStep& step) {
  if (step.subtracts) return AtomicKind::Add;
  return step.atomic == AtomicKind::Exchange ? AtomicKind::Store : *step.atomic;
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
  meaning = meaningOf(*this, parsed.operation);
  const auto* barrier = std::get_if<outside::Barrier>(&parsed.operation);
  isMemoryOnly = barrier != nullptr && outside::isMemoryOnly(barrier->kind);
  if (const outside::Atomic* update = atomicIn(parsed.operation)) {
    atomic = std::get<AtomicKind>(update->kind);
  }
  subtracts =
      atomic == AtomicKind::Sub && !operands.empty() && operands.back().type->is(Op::IntType);
  // The details may differ without any run showing it, as a scope does.
  code = hashOfWord(atomic ? wordsFor(listedKind(*this)) : outside::firstWord(name));
}

} // namespace passproof::oracle
