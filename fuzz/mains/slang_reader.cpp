// The reader of Slang's dumps takes or refuses any bytes, and what it imports is well formed.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "passproof/ir/error.h"
#include "passproof/ir/slang/dump.h"
#include "passproof/ir/slang/import.h"
#include "passproof/ir/verify.h"
#include "statement_mutator.h"

namespace {

using namespace passproof;

std::optional<ir::slang::Imported> imported(std::string_view snapshot) try {
  return ir::slang::import(snapshot);
} catch (const ir::Error&) {
  return std::nullopt;
}

fuzz::StatementTokens linesIn(std::string_view text) {
  fuzz::StatementTokens lines;
  for (bool startsLine = true; !text.empty();) {
    const auto wordLength = std::ranges::find_if_not(text, fuzz::isWordPart) - text.begin();
    const std::string_view token = text.substr(0, std::max<std::size_t>(1, wordLength));
    text.remove_prefix(token.size());
    if (std::exchange(startsLine, token == "\n")) lines.emplace_back();
    lines.back().push_back(token);
  }
  return lines;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const ir::slang::Dump dump = ir::slang::splitDump({reinterpret_cast<const char*>(data), size});
  for (const ir::slang::Dump::Snapshot& snapshot : dump.snapshots) {
    if (const auto result = imported(snapshot.text)) ir::verify(result->module);
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return fuzz::mutateStatements(linesIn, data, size, room, seed);
}
