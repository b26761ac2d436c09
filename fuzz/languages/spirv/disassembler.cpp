#include "passproof/fuzz/languages/spirv/disassembler.h"

#include <optional>
#include <set>
#include <utility>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {

Program disassembled(const Program& program, const std::string& exe) {
  Program text = asText(program);
  if (text.format != Format::Spirv) return text;
  std::set<std::string> tried;
  for (const char* name : {exe.c_str(), "spirv-opt", "spirv-val", "spirv-dis"}) {
    const std::optional<std::string> neighbour = contains(name, "/") ? name : findProgram(name);
    const std::optional<std::string> tool =
        neighbour ? findBeside(*neighbour, "spirv-dis") : std::nullopt;
    if (!tool || !tried.insert(*tool).second) continue;
    Captured run = capture({*tool, "-"}, program.bytes);
    if (run.ending.succeeded()) return {Format::SpirvAssembly, std::move(run.output)};
  }
  return text;
}

} // namespace passproof::fuzz
