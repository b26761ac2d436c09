#include "passproof/ir/slang/import.h"

namespace passproof::ir::slang {

Imported import(std::string_view /*snapshot*/, const ImportOptions& /*options*/) {
  throw Unsupported("Slang snapshots cannot be imported yet");
}

bool sameProgram(const Module& /*one*/, const Module& /*other*/) {
  return false;
}

std::vector<double> floatsOf(const Module& /*module*/) {
  return {};
}

std::optional<Doubt> doubtBetween(const Caveats& /*before*/, const Caveats& /*after*/) {
  return std::nullopt;
}

} // namespace passproof::ir::slang
