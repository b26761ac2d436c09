#include "passproof/oracle/interpreter/named.h"

#include <algorithm>
#include <utility>

namespace passproof::oracle {
namespace {

/// In the order of `Verb`, and of `ImageRole`.
constexpr std::array<std::string_view, 12> kVerbs = {"",       "zero",  "alone",  "sample",
                                                     "gather", "fetch", "read",   "write",
                                                     "update", "size",  "levels", "samples"};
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
  code = hashOfWord(verb == Verb::Update ? takeWord(details) : word);
  const bool isEffectVerb = verb == Verb::Write || verb == Verb::Update;
  const bool fits = verb < Verb::Sample ||
                    (isEffectVerb == (op == ir::Op::Effect) &&
                     readImageName(*this, details, name.substr(std::min(colon + 1, name.size()))));
  const bool canBeAlone = !operands.empty() && operands.front().type == result.type;
  if (!fits || (verb == Verb::Alone && !canBeAlone)) verb = Verb::Unknown;
}

} // namespace passproof::oracle
