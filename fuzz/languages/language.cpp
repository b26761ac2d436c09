#include "passproof/fuzz/languages/language.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/ir/error.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {

std::size_t Language::length(const Program& program) const {
  return std::ranges::count(program.bytes, '\n');
}

Program Language::from(const ir::Module& /*module*/) const {
  throw ir::Unsupported(fmt::format("passproof does not write {}", name()));
}

Program inLanguageOf(Format format, const Program& program) {
  return program.format == Format::Ir ? languageOf(format).from(ir::parse(program.bytes)) : program;
}

std::size_t lengthOf(const Program& program) try {
  return languageOf(program.format).length(program);
} catch (const ir::Error&) {
  return 0;
}

} // namespace passproof::fuzz
