#include "passproof/fuzz/compilers/command/command.h"
#include "passproof/fuzz/compilers/registry.h"

namespace passproof::fuzz {
namespace {

Toolchain makeCommand(const CompilerChoice& choice, Format offered) {
  return {std::make_unique<Command>(choice.flags, choice.exe, offered), SpirvTools::find()};
}

std::string objectionToCommand(const std::vector<std::string>& /*flags*/) {
  return "a command is never run on a finding's word. If you trust this one";
}

} // namespace

Adapter commandAdapter() {
  return {.name = Command::kName,
          .format = Format::Spirv,
          .make = makeCommand,
          .adaptsToFormat = true,
          .flagsAreCommand = true,
          .objectionTo = objectionToCommand};
}

} // namespace passproof::fuzz
