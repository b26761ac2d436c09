#include "passproof/cli/main/reference.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include <fmt/format.h>

#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

struct Example {
  std::string_view command;
  std::string_view arguments;
  std::string_view purpose;
};

constexpr auto kExamples = std::to_array<Example>({
    {"check", "shaders/", "check each pass of spirv-opt -O on a folder"},
    {"check", "before.spv after.spv", "compare two modules"},
    {"check", "a.slang -- -target glsl", "check each pass of slangc"},
    {"fuzz", "--compiler spirv-opt --time 600", "fuzz the spirv-opt on PATH"},
    {"fuzz", "--compiler slangc --derivatives 100", "look for wrong gradients"},
    {"gate", "--compiler spirv-opt --exe new/spirv-opt --baseline-exe old/spirv-opt",
     "fail only on faults that are new"},
    {"reduce", "blur.spv -p loop-unroll", "shrink a fault to a small finding"},
    {"repro", "findings/loop-unroll-3fa1", "see whether a fault is still there"},
    {"report", "findings -o report.html", "list a campaign's findings"},
    {"gen", "--seed 1 -o program.spvasm", "write one generated program"},
    {"opt", "program.ir -p lower -o program.spv", "lower IR to SPIR-V"},
    {"run", "program.spv --input 1,2,3 --output-words 2", "interpret one invocation"},
    {"completion", "bash > ~/.local/share/bash-completion/completions/passproof", "install it"},
    {"man", "| man -l -", "read it"},
});

std::string examplesOf(std::string_view command) {
  std::string text;
  for (const Example& example : kExamples) {
    if (example.command != command) continue;
    text +=
        fmt::format("  passproof {} {}\n      {}\n", command, example.arguments, example.purpose);
  }
  return text;
}

std::vector<const CLI::Option*> shownOptions(const CLI::App& command) {
  return command.get_options(
      [](const CLI::Option* option) { return !option->get_group().empty(); });
}

std::vector<std::string> flagsOf(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

/// The words that an option takes, if it takes nothing else. Upper case stands for any text.
std::vector<std::string> choicesOf(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const bool isOpen = std::ranges::any_of(
      type, [](unsigned char letter) { return std::isupper(letter) != 0 || letter == ','; });
  return isOpen || type.empty() ? std::vector<std::string>() : fuzz::split(type, '|');
}

/// Where it offers nothing, the shell offers files.
std::string bashCompletion(const CLI::App& app) {
  std::vector<std::string> commands;
  std::string values;
  std::string flags;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back(command->get_name());
    std::vector<std::string> all;
    for (const CLI::Option* option : shownOptions(*command)) {
      const std::vector<std::string> names = flagsOf(*option);
      all.insert(all.end(), names.begin(), names.end());
      if (choicesOf(*option).empty()) continue;
      values += fmt::format("    \"{} {}\") words=\"{}\" ;;\n", command->get_name(),
                            names.empty() ? command->get_name() : names.back(),
                            fmt::join(choicesOf(*option), " "));
    }
    flags += fmt::format("    \"{} \"*) [[ $word != -* ]] || words=\"{}\" ;;\n",
                         command->get_name(), fmt::join(all, " "));
  }
  return fmt::format(R"sh(_passproof() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}{}  esac
  [[ $COMP_CWORD != 1 ]] || words="{} --help --version"
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _passproof passproof
)sh",
                     values, flags, fmt::join(commands, " "));
}

std::string withEscapes(std::string_view text, std::string_view reserved) {
  std::string escaped;
  for (const char letter : text) {
    if (reserved.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string zshCompletion(const CLI::App& app) {
  const auto quoted = [](std::string_view text) { return '"' + withEscapes(text, "\"$`\\") + '"'; };
  std::string commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands += " \\\n    " + quoted(fmt::format("{}[{}]", command->get_name(),
                                                 withEscapes(command->get_description(), "[]:")));
    cases += fmt::format("  {}) _arguments '*:file:_files'", command->get_name());
    for (const CLI::Option* option : shownOptions(*command)) {
      const std::vector<std::string> choices = choicesOf(*option);
      const std::string value = option->get_expected_min() == 0 ? ""
                                : choices.empty()
                                    ? ":value:_files"
                                    : fmt::format(":value:({})", fmt::join(choices, " "));
      for (const std::string& flag : flagsOf(*option)) {
        cases +=
            " \\\n    " + quoted(fmt::format("*{}[{}]{}", flag,
                                             withEscapes(option->get_description(), "[]:"), value));
      }
    }
    cases += " ;;\n";
  }
  return fmt::format(
      "#compdef passproof\nif ((CURRENT == 2)); then\n  _values command{}\n  return\nfi\n"
      "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      commands, cases);
}

std::string fishCompletion(const CLI::App& app) {
  std::string text;
  for (const CLI::App* command : app.get_subcommands({})) {
    text += fmt::format("complete -c passproof -f -n __fish_use_subcommand -a {} -d '{}'\n",
                        command->get_name(), withEscapes(command->get_description(), "'\\"));
    for (const CLI::Option* option : shownOptions(*command)) {
      if (option->get_positional()) continue;
      text += fmt::format("complete -c passproof -n '__fish_seen_subcommand_from {}'",
                          command->get_name());
      for (const std::string& name : option->get_snames()) text += " -s " + name;
      for (const std::string& name : option->get_lnames()) text += " -l " + name;
      const std::vector<std::string> choices = choicesOf(*option);
      if (option->get_expected_min() != 0)
        text += choices.empty() ? " -r" : fmt::format(" -x -a '{}'", fmt::join(choices, " "));
      text += fmt::format(" -d '{}'\n", withEscapes(option->get_description(), "'\\"));
    }
  }
  return text;
}

/// A line that starts with a full stop or a quote would be a request.
std::string roff(std::string_view text) {
  std::string lines;
  for (const std::string& line : fuzz::split(text, '\n'))
    lines += "\\&" + withEscapes(line, "-\\") + "\n";
  return lines;
}

} // namespace

void addExamples(CLI::App& app) {
  for (CLI::App* command : app.get_subcommands({})) {
    const std::string rest = command->get_footer();
    command->footer("Examples:\n" + examplesOf(command->get_name()) +
                    (rest.empty() ? "" : "\n" + rest));
  }
  app.footer("Examples:\n" + examplesOf("check") +
             "\n`passproof COMMAND --help` shows a command's options.");
}

std::string completionFor(const CLI::App& app, std::string_view shell) {
  if (shell == "bash") return bashCompletion(app);
  return shell == "zsh" ? zshCompletion(app) : fishCompletion(app);
}

std::string manPageOf(const CLI::App& app, std::string_view version) {
  std::string page = fmt::format(".TH PASSPROOF 1 \"\" \"passproof {}\"\n.SH NAME\npassproof \\- "
                                 "{}\n.SH SYNOPSIS\n.B passproof\n"
                                 "COMMAND [OPTION]... [\\-\\- COMPILER_FLAG...]\n.SH COMMANDS\n",
                                 version, app.get_description());
  for (const CLI::App* command : app.get_subcommands({})) {
    page += fmt::format(".SS {}\n{}", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : shownOptions(*command)) {
      const std::string name =
          option->get_positional() ? option->get_name() : fuzz::join(flagsOf(*option), ", ");
      const std::string value =
          option->get_expected_min() == 0 ? "" : " " + option->get_type_name();
      page += ".TP\n.B " + roff(name + value) + roff(option->get_description());
    }
    page += ".PP\n.nf\n" + roff(command->get_footer()) + ".fi\n";
  }
  return page + ".SH SEE ALSO\nThe manual, in share/doc/passproof/README.md.\n";
}

} // namespace passproof::cli
