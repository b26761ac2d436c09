#include "passproof/fuzz/languages/slang/features.h"

#include <array>

#include "passproof/fuzz/languages/slang/outline.h"

namespace passproof::fuzz::slang {
namespace {

struct SlangFeature {
  std::string_view name;
  std::string_view words;
};

/// Those with `@` are in many programs, and say something only where there is no other.
constexpr std::array<SlangFeature, 17> kSlangFeatures = {{
    {"switch", " switch "},
    {"type-test", " is as "},
    {"optional", " Optional "},
    {"enum", " enum "},
    {"associated-type", " associatedtype "},
    {"extension", " extension "},
    {"error-handling", " throw throws catch defer "},
    {"tuple", " Tuple each expand "},
    {"wide", " int64_t uint64_t "},
    {"narrow", " int8_t uint8_t int16_t uint16_t "},
    {"float", " float half double "},
    {"divide", " / % /= %= "},
    {"@shift", " << >> <<= >>= "},
    {"@interface", " interface "},
    {"@loop", " for while "},
    {"@short-circuit", " && || ? "},
    {"@inout", " inout out mutating "},
}};

} // namespace

Rewrite featuresOf(const std::string& text) {
  const Outline source(text);
  WordSet shape;
  for (const Token& token : source.tokens()) {
    for (const SlangFeature& feature : kSlangFeatures) {
      if (isOneOf(token.text, feature.words)) shape.emplace(feature.name);
    }
  }
  for (const Item& item : source.items()) {
    if (source.nameOf(item).empty()) continue;
    const bool isType = isOneOf(source.at(item.name - 1), " struct interface ");
    if (source.at(item.name + 1) == "<") shape.emplace(isType ? "@generic-type" : "@generic");
    if (source.at(item.start) == "static" && item.place == Item::Place::Type) {
      shape.emplace("@static-member");
    }
  }
  Rewrite rewrite;
  WordSet common;
  for (const std::string& feature : shape) {
    const bool isType = feature == "wide" || feature == "narrow" || feature == "float";
    const bool isCommon = feature.starts_with('@');
    const std::string word = feature.substr(isCommon ? 1 : 0);
    rewrite.touched.insert(word);
    if (isCommon) common.insert(word);
    if (!isCommon) (isType ? rewrite.circumstances : rewrite.from).insert(word);
  }
  if (rewrite.from.empty()) rewrite.from = std::move(common);
  return rewrite;
}

} // namespace passproof::fuzz::slang
