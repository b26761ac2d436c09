#include <algorithm>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/cli/modules.h"
#include "passproof/fuzz/check/json_objects.h"
#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/text.h"

namespace passproof::cli {
namespace {

std::string jsonLineOf(const fuzz::PassInfo& pass) {
  fuzz::Json object = fuzz::objectOfType(pass.members.empty() ? "pass" : "pipeline");
  object["name"] = pass.name;
  object["help"] = pass.help;
  if (!pass.members.empty()) object["passes"] = pass.members;
  return fuzz::jsonLine(object);
}

std::string listPasses(const std::vector<fuzz::PassInfo>& offered, bool json) {
  std::size_t width = 0;
  for (const fuzz::PassInfo& pass : offered) width = std::max(width, pass.name.size());
  std::string text;
  for (const fuzz::PassInfo& pass : offered) {
    if (json) {
      text += jsonLineOf(pass);
    } else if (pass.members.empty()) {
      text += fmt::format("{:<{}}  {}\n", pass.name, width, pass.help);
    } else {
      text += fmt::format("\n{:<{}}  {} (pipeline: {})\n", pass.name, width, pass.help,
                          fuzz::join(pass.members, ", "));
    }
  }
  return text;
}

} // namespace

int optCommand(const OptOptions& options) {
  const fuzz::CompilerChoice& choice = options.settings.compiler;
  if (options.list) {
    fuzz::writeFile("-", listPasses(fuzz::Builtin(choice.exe).offered(), options.json));
    return 0;
  }
  if (options.file.empty()) throw fuzz::UsageError("opt needs a FILE, or --list");
  fuzz::Checker checker(options.settings);
  return transform(checker, ir::print(*loadModule(options.file).reading.module), choice.passes,
                   formatOf(options.destination), options.destination.path);
}

} // namespace passproof::cli
