#include "passproof/ir/slang/import.h"

#include <algorithm>

#include "passproof/ir/slang/in/program.h"
#include "passproof/ir/verify.h"

namespace passproof::ir::slang {
namespace {

/// Each round lets existentials reach one call further.
constexpr unsigned kMostRounds = 16;

Imported importUntilComplete(in::Source& source) {
  for (unsigned round = 0; round < kMostRounds; ++round) {
    Imported imported;
    try {
      in::Context context(source, imported);
      in::Program(context).importEntryPoints();
    } catch (const Unsupported&) {
      if (source.conformances.startRound()) continue;
      throw;
    }
    if (!source.conformances.startRound()) return imported;
  }
  throw Unsupported("existentials that may hold ever more types");
}

} // namespace

ImportOptions optionsFor(const std::vector<std::string>& flags) {
  const auto has = [&flags](std::string_view flag) { return std::ranges::count(flags, flag) != 0; };
  const auto mode = std::ranges::find(flags, "-fp-mode");
  const auto target = std::ranges::find(flags, "-target");
  const std::string_view language =
      flags.end() - target > 1 ? std::string_view(target[1]) : "spirv";
  return {.preciseFloats = flags.end() - mode > 1 && mode[1] == "precise",
          .rowMajor = has("-matrix-layout-row-major"),
          .scalarLayout = has("-fvk-use-scalar-layout") || has("-force-glsl-scalar-layout"),
          .otherLayout = has("-fvk-use-dx-layout") || has("-fvk-use-c-layout"),
          .hasDescriptorSets = language == "spirv" || language == "glsl" || language == "wgsl",
          .keepsEntryName = has("-fvk-use-entrypoint-name")};
}

std::vector<std::string> parametersOf(std::string_view snapshot) {
  in::Syntax syntax(snapshot);
  std::vector<std::string> names;
  // The module's own layout is printed with no name.
  for (const in::Node* layout : syntax.statementsStarting("varLayout(")) {
    if (!layout->name.empty()) continue;
    const in::Node& type = (*layout)[0];
    const in::Node& fields = type.is("parameterGroupTypeLayout") ? type[1][0] : type;
    for (std::size_t index = 0; index < fields.size(); ++index) {
      if (fields[index].is("structFieldLayout")) names.push_back(fields[index][0].sourceName());
    }
  }
  return names;
}

Imported import(std::string_view snapshot, const ImportOptions& options) {
  in::Source source(snapshot, options);
  Imported imported = importUntilComplete(source);
  try {
    verify(imported.module);
  } catch (const Error& error) {
    throw Unsupported(std::string("a snapshot that the IR cannot hold: ") + error.what());
  }
  std::vector<std::string>& floats = imported.caveats.floats;
  std::ranges::sort(floats);
  floats.erase(std::ranges::unique(floats).begin(), floats.end());
  return imported;
}

} // namespace passproof::ir::slang
