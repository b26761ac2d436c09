#include <fmt/core.h>

#include "passproof/ir/outside/words.h"
#include "passproof/ir/spirv/names.h"

namespace passproof::ir::outside {
namespace {

std::string numberAfter(std::string_view prefix, std::optional<std::uint64_t> number) {
  return number ? fmt::format("{}{}", prefix, *number) : "";
}

std::string maskAfter(std::string_view prefix, std::optional<std::uint64_t> mask) {
  return mask ? fmt::format("{}{:#x}", prefix, *mask) : "";
}

/// Has one overload for each struct.
struct Speller {
  template <typename... Part> std::string operator()(const std::variant<Part...>& part) const {
    return std::visit(*this, part);
  }
  template <typename Enum>
    requires std::is_enum_v<Enum>
  std::string operator()(Enum value) const {
    return std::string(wordsFor(value));
  }

  std::string operator()(const Unknown& unknown) const { return unknown.text; }
  std::string operator()(const Ordering& ordering) const {
    return numberAfter(" scope ", ordering.scope) + maskAfter(" semantics ", ordering.semantics);
  }
  std::string operator()(const Atomic& atomic) const {
    return (*this)(atomic.kind) + (*this)(atomic.ordering) + maskAfter(" else ", atomic.unequal);
  }
  std::string operator()(const Barrier& barrier) const {
    return (*this)(barrier.kind) + numberAfter(" ", barrier.waitsFor) + (*this)(barrier.ordering);
  }
  std::string operator()(const Image& image) const;
  std::string operator()(const Addressed& addressed) const {
    std::string name = (*this)(addressed.access);
    if (addressed.sharing != Sharing::Private) name += " " + (*this)(addressed.sharing);
    return name + numberAfter(" through ", addressed.origin) +
           (addressed.isRestricted ? " restrict" : "");
  }
  std::string operator()(const Alter& alter) const { return "alter " + (*this)(alter.atomic); }
  std::string operator()(const Derivative& derivative) const {
    return spirv::nameOf(derivative.opcode);
  }
  std::string operator()(const Subgroup& subgroup) const {
    return spirv::nameOf(subgroup.opcode) + numberAfter(" ", subgroup.group);
  }
  std::string operator()(const Alone& alone) const { return "alone " + (*this)(alone.operation); }
  std::string operator()(const Interpolation& input) const {
    return fmt::format("{} in.{} word {}", wordsFor(input.at), input.location, input.component);
  }
  std::string operator()(const RayAnswer& answer) const { return spirv::nameOf(answer.opcode); }
  std::string operator()(const RayState& state) const {
    return "after " + spirv::nameOf(state.opcode);
  }
  std::string operator()(const Residency& residency) const {
    return "residency of " + (*this)(residency.access);
  }
  std::string operator()(const Zero& zero) const { return "zero " + (*this)(zero.question); }
  std::string operator()(const Cooperative& step) const { return "cooperative " + step.note; }
  std::string operator()(const Quiet& quiet) const { return "quiet " + quiet.note; }
};

/// `VERB DETAILS: ROLE OF EACH OPERAND`.
std::string Speller::operator()(const Image& image) const {
  std::string name = (*this)(image.verb);
  if (image.update) name += " " + (*this)(*image.update);
  if (image.dimension) name += " " + (*this)(*image.dimension);
  if (image.isArrayed) name += " array";
  if (image.isMultisampled) name += " ms";
  if (image.texel) name += fmt::format(" {}{}", wordsFor(image.texel->kind), image.texel->width);
  name += numberAfter(" format", image.format);
  if (image.isNonUniform) name += " nonuniform";
  for (const std::uint64_t scope : image.scopes) name += numberAfter(" scope", scope);
  if (image.isShared) name += " shared";
  if (image.extendsSign) name += " signed";
  if (image.extendsZero) name += " unsigned";
  name += ":";
  for (const ImageRole role : image.roles) name += " " + (*this)(role);
  return name;
}

} // namespace

std::string spell(const Operation& operation) {
  return Speller()(operation);
}

} // namespace passproof::ir::outside
