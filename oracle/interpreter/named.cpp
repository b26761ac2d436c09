#include "passproof/oracle/interpreter/named.h"

#include <algorithm>
#include <utility>

namespace passproof::oracle {
namespace {

/// In the order of `Verb`, and of `ImageRole`.
constexpr std::array<std::string_view, 16> kVerbs = {
    "",       "zero",  "alone", "quiet", "peek",   "poke", "alter",  "sample",
    "gather", "fetch", "read",  "write", "update", "size", "levels", "samples"};
constexpr std::array<std::string_view, 13> kImageRoles = {
    "image", "sampler", "at",        "offset",  "lod",    "minlod", "bias",
    "dx",    "dy",      "reference", "channel", "sample", "value"};
constexpr auto kImageAxes = std::to_array<std::pair<std::string_view, unsigned>>(
    {{"1d", 1}, {"buffer", 1}, {"2d", 2}, {"subpass", 2}, {"3d", 3}, {"cube", 3}});

std::string_view takeWord(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return word;
}

/// FNV-1a.
std::uint32_t hashOfWord(std::string_view word) {
  std::uint32_t hash = 0x811C9DC5;
  for (const char letter : word) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x01000193U;
  return hash;
}

/// False if the operands are not what a replay needs.
bool readImageName(NamedStep& step, std::string_view details, std::string_view roles) {
  for (std::string_view word; !(word = takeWord(details)).empty();) {
    step.isCube = step.isCube || word == "cube";
    step.isArrayed = step.isArrayed || word == "array";
    for (const auto& [name, axes] : kImageAxes) step.axes = word == name ? axes : step.axes;
  }
  for (const TypedCells& operand : step.operands) {
    const auto* role = std::ranges::find(kImageRoles, takeWord(roles));
    if (role == kImageRoles.end() || !operand.type->lane().isScalar()) return false;
    step.roles.at(static_cast<std::size_t>(role - kImageRoles.begin())) = operand;
  }
  const bool needsPlace = step.verb < Verb::Size;
  const bool givesLanes = step.result.type == nullptr || step.result.type->lane().isScalar();
  return step.axes != 0 && givesLanes && step[ImageRole::Image].type != nullptr &&
         (!needsPlace || step[ImageRole::At].type != nullptr);
}

/// Whether the opcode, operands and result are those that the verb speaks of.
bool fitsVerb(NamedStep& step, std::string_view details, std::string_view roles) {
  const bool isEffect = step.op == ir::Op::Effect;
  const std::vector<TypedCells>& operands = step.operands;
  const bool hasAddress = !operands.empty() && operands[0].type->width == 64;
  switch (step.verb) {
  case Verb::Unknown:
  case Verb::Zero:
  case Verb::Quiet: return true;
  case Verb::Alone: return !operands.empty() && operands[0].type == step.result.type;
  case Verb::Peek: return hasAddress && step.op == ir::Op::Observe && step.result.type->isScalar();
  case Verb::Poke:
    return hasAddress && isEffect && operands.size() == 2 && operands[1].type->isScalar();
  case Verb::Alter:
    return hasAddress && isEffect && (operands.size() == 1 || operands[1].type->isScalar());
  case Verb::Write:
  case Verb::Update: return isEffect && readImageName(step, details, roles);
  default: return !isEffect && readImageName(step, details, roles);
  }
}

} // namespace

NamedStep::NamedStep(const ir::Inst& source, std::vector<TypedCells> arguments,
                     TypedCells destination)
    : op(source.op()), operands(std::move(arguments)), result(destination) {
  const std::string_view name = source.operand(0)->name();
  const std::size_t colon = std::min(name.find(':'), name.size());
  std::string_view details = name.substr(0, colon);
  word = takeWord(details);
  if (const auto* known = std::ranges::find(kVerbs, word); known != kVerbs.end()) {
    verb = static_cast<Verb>(known - kVerbs.begin());
  }
  // The details may differ without any run showing it, as a scope does.
  const bool namesKindNext = verb == Verb::Update || verb == Verb::Alter;
  std::string_view kind = namesKindNext ? takeWord(details) : word;
  if (namesKindNext || op == ir::Op::Atomic) {
    subtracts = kind == "sub" && !operands.empty() && operands.back().type->is(ir::Op::IntType);
    if (subtracts) kind = "add";
    if (kind == "exchange") kind = "store";
  }
  code = hashOfWord(kind);
  if (!fitsVerb(*this, details, name.substr(std::min(colon + 1, name.size()))))
    verb = Verb::Unknown;
}

} // namespace passproof::oracle
