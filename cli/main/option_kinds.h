#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"

// Options by the kind of value that they take, each with a clear error for a wrong one.

namespace passproof::cli {

using Setter = std::function<void(const std::string&)>;

/// Every option goes through this as text, which keeps CLI11's templates to one instantiation.
inline CLI::Option* addOption(CLI::App& app, const std::string& name, const std::string& valueName,
                              const std::string& help, const Setter& set) {
  const auto take = [set](const CLI::results_t& values) {
    for (const std::string& value : values) set(value);
    return true;
  };
  return app.add_option(name, CLI::callback_t(take), help)->type_name(valueName);
}

inline CLI::Option* addText(CLI::App& app, const std::string& name, const std::string& valueName,
                            const std::string& help, std::string& target) {
  return addOption(app, name, valueName, help, [&target, name](const std::string& value) {
    if (value.empty()) throw CLI::ValidationError(name, "it is empty");
    target = value;
  });
}

inline std::string requireFolderName(const std::string& option, const std::string& value) {
  if (value.empty()) throw CLI::ValidationError(option, "it is empty");
  if (value == "-") {
    throw CLI::ValidationError(
        option, "it names a folder, which `-` is not; for one of that name, write ./-");
  }
  return value;
}

inline CLI::Option* addFolder(CLI::App& app, const std::string& name, const std::string& help,
                              std::string& target) {
  return addOption(app, name, "DIR", help, [&target, name](const std::string& value) {
    target = requireFolderName(name, value);
  });
}

/// It takes items with commas between, and may be given more than once.
inline CLI::Option* addList(CLI::App& app, const std::string& name, const std::string& valueName,
                            const std::string& help, const Setter& add) {
  const auto addAll = [=](const std::string& list) {
    for (const std::string& item : fuzz::split(list.empty() ? "," : list, ',')) {
      if (fuzz::trim(item).empty()) throw CLI::ValidationError(name, "an item is empty");
      add(std::string(fuzz::trim(item)));
    }
  };
  return addOption(app, name, valueName, help, addAll)->take_all();
}

template <typename Number, typename Target>
CLI::Option* addNumber(CLI::App& app, const std::string& name, const std::string& valueName,
                       const std::string& help, Target& target, Number least,
                       Number most = std::numeric_limits<Number>::max()) {
  return addOption(app, name, valueName, help, [=, &target](const std::string& text) {
    Number value{};
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error != std::errc() || end != last || !(value >= least && value <= most)) {
      throw CLI::ValidationError(name,
                                 fmt::format("`{}` is no number from {} to {}", text, least, most));
    }
    target = value;
  });
}

inline std::string hintFor(const std::string& slip, const std::vector<std::string>& words) {
  const std::string guess = fuzz::closestWord(slip, words);
  return guess.empty() ? "" : fmt::format("\ndid you mean `{}`?", guess);
}

/// `set` is given the index of the word that was chosen.
inline CLI::Option* addChoice(CLI::App& app, const std::string& name,
                              const std::vector<std::string>& words, const std::string& help,
                              const std::function<void(std::size_t)>& set) {
  return addOption(app, name, fuzz::join(words, "|"), help, [=](const std::string& word) {
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) {
      throw CLI::ValidationError(name, fmt::format("`{}` is not one of: {}{}", word,
                                                   fuzz::join(words, ", "), hintFor(word, words)));
    }
    set(found - words.begin());
  });
}

inline CLI::Option* addFlag(CLI::App& app, const std::string& name, const std::string& help,
                            bool& target, bool value = true) {
  return app.add_flag_callback(name, [&target, value] { target = value; }, help);
}

} // namespace passproof::cli
