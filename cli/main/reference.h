#pragma once

#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

// What is made from the definition of the commands, beside the parser.

namespace passproof::cli {

/// Puts examples at the start of the footer of each command's help.
void addExamples(CLI::App& app);

/// `shell` is bash, zsh or fish.
std::string completionFor(const CLI::App& app, std::string_view shell);
std::string manPageOf(const CLI::App& app, std::string_view version);

} // namespace passproof::cli
