#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>

#include <fmt/core.h>

#include "passproof/fuzz/languages/foreign.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/slang/edits/form.h"
#include "passproof/fuzz/languages/slang/features.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/languages/slang/snapshot.h"
#include "passproof/fuzz/languages/slang/tokens.h"
#include "passproof/fuzz/support/nesting.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/slang/dump.h"
#include "passproof/ir/slang/print.h"

namespace passproof::fuzz {
namespace {

bool looksLikeSlang(std::string_view text) {
  constexpr std::array<std::string_view, 6> kSigns = {
      "[shader(", "[numthreads(", "[NumThreads(", "StructuredBuffer<", ": SV_", "//TEST_INPUT"};
  return !contains(text, {"\0", 1}) &&
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return contains(text, sign); });
}

/// Those with more digits than a snapshot prints, as singles and as doubles.
std::vector<double> floatsWrittenIn(std::string_view source) {
  std::vector<double> floats;
  for (const slang::Token& token : slang::tokenize(source)) {
    if (token.kind != slang::Token::Kind::Literal || !contains(token.text, ".")) continue;
    const double value = std::strtod(token.text.c_str(), nullptr);
    if (std::fabs(value) > std::numeric_limits<float>::max() ||
        std::strtod(fmt::format("{:g}", value).c_str(), nullptr) == value)
      continue;
    const double single = static_cast<float>(value);
    floats.insert(floats.end(), {single, -single});
    if (token.text.ends_with('l') || token.text.ends_with('L'))
      floats.insert(floats.end(), {value, -value});
  }
  return floats;
}

class SlangLanguage final : public Language {
public:
  [[nodiscard]] std::string_view name() const override { return "Slang"; }

  [[nodiscard]] std::optional<Format> recognise(std::string_view bytes,
                                                const std::string& path) const override {
    if (ir::slang::isDump(bytes)) return Format::SlangDump;
    const bool mayBeSource = looksLikeSlang(bytes) || path.ends_with(extensionOf(Format::Slang));
    return mayBeSource && !foreignKindOf(bytes, path) ? std::optional(Format::Slang) : std::nullopt;
  }

  [[nodiscard]] Reading read(const Program& program, const ReadRequest& request,
                             Rules& rules) const override {
    // Only slangc can tell whether source is right, and what it means.
    if (program.format == Format::Slang) {
      return {.problem = oracle::because(oracle::Verdict::Unsupported, oracle::Reason::NoSnapshots),
              .valid = true};
    }
    ir::slang::ImportOptions options = ir::slang::optionsFor(rules.flags);
    options.strictFloats = options.preciseFloats;
    options.knownFloats = rules.knownFloats;
    options.resources = rules.parameters;
    return slang::readSnapshot(program.bytes, request.name, options);
  }

  void requireReadable(const Program& program) const override {
    const std::string& text = program.bytes;
    requireShallowBrackets(text);
    if (program.format == Format::SlangDump && !contains(text, "\t") &&
        contains(text, "\nfunc %")) {
      throw ir::Error("this dump's tabs have been turned into spaces; save it again with: slangc "
                      "... -dump-ir 2> FILE");
    }
  }

  [[nodiscard]] bool roundsFloats(const Program& snapshot) const override {
    const std::string& text = snapshot.bytes;
    return contains(text, " : Float") || contains(text, " : Half") || contains(text, " : Double");
  }

  void learnFrom(const Program& program, Rules& rules) const override try {
    if (program.format == Format::Slang) {
      rules.knownFloats = floatsWrittenIn(program.bytes);
    } else if (!ir::slang::optionsFor(rules.flags).hasDescriptorSets) {
      for (const auto& snapshot : ir::slang::splitDump(program.bytes).snapshots) {
        rules.parameters = ir::slang::parametersOf(snapshot.text);
      }
    }
  } catch (const ir::Error&) { // Reading it will meet the same trouble, and report it.
    return;
  }

  [[nodiscard]] std::unique_ptr<Form> edits(const Program& program,
                                            bool keepsMeaning) const override {
    return makeSlangForm(program, keepsMeaning);
  }

  [[nodiscard]] Rewrite features(const Program& source) const override {
    return slang::featuresOf(source.bytes);
  }

  [[nodiscard]] Program from(const ir::Module& module) const override {
    const std::string source = ir::slang::print(module);
    constexpr std::array<std::string_view, 3> kFloats = {"float", "half", "double"};
    const bool hasFloats =
        std::ranges::any_of(kFloats, [&](std::string_view type) { return contains(source, type); });
    // The language defines floats only in the precise mode.
    return {Format::Slang, slang::testLineOf({.preciseFloats = hasFloats}) + source};
  }
};

} // namespace

const Language& slangLanguage() {
  static const SlangLanguage language;
  return language;
}

} // namespace passproof::fuzz
