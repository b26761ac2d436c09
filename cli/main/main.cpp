// Parses the command line, runs the command, and turns what it throws into an exit code.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "passproof/cli/main/arguments.h"
#include "passproof/cli/main/option_kinds.h"
#include "passproof/cli/main/reference.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/backstop.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/aside.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::cli {
namespace {

std::string usageMessage(const CLI::App& app, const CLI::ParseError& error,
                         const std::vector<std::string>& arguments) {
  if (!app.get_subcommands().empty()) {
    const CLI::App& command = *app.get_subcommands()[0];
    std::vector<std::string> flags;
    for (const CLI::Option* option : command.get_options()) flags.push_back(option->get_name());
    std::string hint;
    for (const std::string& extra : command.remaining()) {
      if (hint.empty()) hint = hintFor(extra.substr(0, extra.find('=')), flags);
    }
    return fmt::format("{}{}\n`passproof {} --help` shows its options", error.what(), hint,
                       command.get_name());
  }
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  return fmt::format(
      "{}; the commands are {}{}\n`passproof --help` says what each does",
      arguments.empty() ? "a command is needed" : "`" + arguments[0] + "` is no command",
      fuzz::join(commands, ", "), arguments.empty() ? "" : hintFor(arguments[0], commands));
}

int dispatch(std::vector<std::string> arguments) {
  std::vector<std::string> compilerFlags;
  if (const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
      dashes != arguments.end()) {
    compilerFlags.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  CLI::App app("Finds the compiler pass that changes a program's meaning.", "passproof");
  app.set_version_flag("--version",
                       fmt::format("passproof {} (linked with SPIRV-Tools {})", PASSPROOF_VERSION,
                                   ir::spirv::linkedToolsVersion()));
  app.require_subcommand(1, 1);
  CheckOptions checkOptions;
  FuzzOptions fuzzOptions;
  GateOptions gateOptions;
  ReduceOptions reduceOptions;
  ReproOptions reproOptions;
  ReportOptions reportOptions;
  GenOptions genOptions;
  OptOptions optOptions;
  RunOptions runOptions;
  // Describing every command takes a tenth of the time that a small shader's check does.
  const bool onlyChecks = !arguments.empty() && arguments[0] == "check";
  const CLI::App* checkApp = addCheck(app, checkOptions);
  const CLI::App* fuzzApp = onlyChecks ? nullptr : addFuzz(app, fuzzOptions);
  const CLI::App* gateApp = onlyChecks ? nullptr : addGate(app, gateOptions);
  const CLI::App* reduceApp = onlyChecks ? nullptr : addReduce(app, reduceOptions);
  const CLI::App* reproApp = onlyChecks ? nullptr : addRepro(app, reproOptions);
  const CLI::App* reportApp = onlyChecks ? nullptr : addReport(app, reportOptions);
  const CLI::App* genApp = onlyChecks ? nullptr : addGen(app, genOptions);
  if (!onlyChecks) addOpt(app, optOptions);
  const CLI::App* runApp = onlyChecks ? nullptr : addRun(app, runOptions);
  std::string shell;
  const CLI::App* manApp = nullptr;
  if (!onlyChecks) {
    const std::vector<std::string> shells = {"bash", "zsh", "fish"};
    addChoice(*app.add_subcommand("completion", "Print a shell's completion script"), "SHELL",
              shells, "The shell", [&shell, shells](std::size_t index) { shell = shells[index]; })
        ->required();
    manApp = app.add_subcommand("man", "Print the man page");
  }
  addExamples(app);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw fuzz::UsageError(usageMessage(app, error, arguments));
  }

  checkOptions.settings.compiler.flags = fuzzOptions.settings.compiler.flags = compilerFlags;
  if (onlyChecks || checkApp->parsed()) {
    std::vector<std::string>& helper = checkOptions.helperCommand;
    helper = {"/proc/self/exe"};
    helper.insert(helper.end(), arguments.begin(), arguments.end());
    helper.insert(helper.end(), {kHelperFlag, "--"});
    helper.insert(helper.end(), compilerFlags.begin(), compilerFlags.end());
    return checkCommand(checkOptions);
  }
  if (fuzzApp->parsed()) return fuzzCommand(fuzzOptions);
  gateOptions.settings.compiler.flags = compilerFlags;
  if (gateApp->parsed()) return gateCommand(gateOptions);
  reduceOptions.settings.compiler.flags = reproOptions.settings.compiler.flags = compilerFlags;
  if (reduceApp->parsed()) return reduceCommand(reduceOptions);
  if (reproApp->parsed()) return reproCommand(reproOptions);
  runOptions.settings.compiler.flags = compilerFlags;
  if (runApp->parsed()) return runCommand(runOptions);
  if (!compilerFlags.empty()) throw fuzz::UsageError("this command takes no flags after `--`");
  if (!shell.empty() || manApp->parsed()) {
    fuzz::writeFile("-",
                    shell.empty() ? manPageOf(app, PASSPROOF_VERSION) : completionFor(app, shell));
    return 0;
  }
  if (reportApp->parsed()) return reportCommand(reportOptions);
  if (genApp->parsed()) return genCommand(genOptions);
  return optCommand(optOptions);
}

int complain(const char* kind, const std::exception& error, int exitCode) {
  fmt::print(stderr, "{}: {}\n", kind, fuzz::printable(fuzz::trim(error.what())));
  return exitCode;
}

int exitCodeOf(std::vector<std::string> arguments) {
  try {
    return dispatch(std::move(arguments));
  } catch (const fuzz::Interrupted& interruption) {
    fuzz::dieIfNotDeferred();
    return complain("passproof", interruption, 130);
  } catch (const ir::Unsupported& error) {
    return complain("unsupported", error, 3);
  } catch (const std::exception& error) {
    return complain("error", error, 2);
  }
}

} // namespace
} // namespace passproof::cli

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): printing could fail.
  using namespace passproof;
  // If whatever started this ignores it, every child would seem to have succeeded.
  std::signal(SIGCHLD, SIG_DFL);
  fuzz::startBackstop();
  const int code = cli::exitCodeOf({argv + 1, argv + argc});
  if (!ir::hasAbandonedWork()) return code;
  std::fflush(nullptr);
  std::_Exit(code);
}
