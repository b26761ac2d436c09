#include "passproof/fuzz/compilers/slangc/standalone.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "passproof/fuzz/languages/slang/outline.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz::slang {
namespace {

namespace fs = std::filesystem;

class Paster {
public:
  explicit Paster(const Slangc& slangc) : slangc_(&slangc) {
    const std::vector<std::string> flags = slangc.info().flags;
    for (std::size_t index = 0; index < flags.size(); ++index) {
      if (!flags[index].starts_with("-I")) continue;
      const bool isApart = flags[index] == "-I" && index + 1 < flags.size();
      folders_.emplace_back(isApart ? flags[index + 1] : flags[index].substr(2));
    }
  }

  std::vector<Token> paste(const Program& file) {
    pasted_.insert(fs::weakly_canonical(file.path));
    const bool hasDirectives =
        std::ranges::count(tokenize(file.bytes), Token::Kind::Directive, &Token::kind) != 0;
    const Outline source(hasDirectives ? slangc_->preprocess(file).value_or(file.bytes)
                                       : file.bytes);
    changed_ = changed_ || hasDirectives;
    std::vector<Token> tokens;
    for (const Item& item : source.items()) {
      if (item.scope.size() != source.tokens().size()) break;
      std::optional<std::vector<Token>> part = replacementOf(source, item, file.path);
      if (part) tokens.insert(tokens.end(), part->begin(), part->end());
      for (std::size_t index = item.span.begin; !part && index < item.span.end; ++index) {
        tokens.push_back(source.tokens()[index]);
      }
    }
    return tokens;
  }

  [[nodiscard]] bool changedAnything() const { return changed_; }

private:
  std::optional<std::vector<Token>> replacementOf(const Outline& source, const Item& item,
                                                  const fs::path& from) {
    if (isOneOf(source.at(item.start), " module implementing ")) return std::vector<Token>();
    const std::size_t keyword = item.start + (source.at(item.start) == "__exported" ? 1 : 0);
    if (!isOneOf(source.at(keyword), " import __import __include ")) return std::nullopt;
    const std::optional<fs::path> path =
        locate(source.textOf({keyword + 1, item.span.end - 1}), from);
    if (!path) return std::nullopt;
    changed_ = true;
    if (pasted_.contains(fs::weakly_canonical(*path))) return std::vector<Token>();
    return paste({Format::Slang, readText(*path), *path});
  }

  /// `a.b_c` is `a/b-c.slang` or `a/b_c.slang`, and a string is a path.
  [[nodiscard]] std::optional<fs::path> locate(std::string name, const fs::path& from) const {
    if (!name.starts_with('"')) std::ranges::replace(name, '.', '/');
    std::erase_if(name, [](char letter) { return letter == '"' || letter == ' '; });
    if (!name.ends_with(".slang")) name += ".slang";
    std::string dashed = name;
    std::ranges::replace(dashed, '_', '-');
    std::vector<fs::path> folders = folders_;
    folders.insert(folders.begin(), from.parent_path());
    for (const fs::path& folder : folders) {
      for (const std::string& spelling : {name, dashed}) {
        if (fs::is_regular_file(folder / spelling)) return folder / spelling;
      }
    }
    return std::nullopt;
  }

  const Slangc* slangc_;
  std::vector<fs::path> folders_;
  std::set<fs::path> pasted_;
  bool changed_ = false;
};

} // namespace

std::optional<Program> standingAlone(const Program& source, const Slangc& slangc) try {
  Paster paster(slangc);
  const std::vector<Token> tokens = paster.paste(source);
  if (!paster.changedAnything()) return std::nullopt;
  return Program{Format::Slang, testLineOf(setupOf(source.bytes)) + layOut(tokens)};
} catch (const ir::Error&) {
  return std::nullopt;
} catch (const fs::filesystem_error&) {
  return std::nullopt;
}

} // namespace passproof::fuzz::slang
