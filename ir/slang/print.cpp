#include "passproof/ir/slang/print.h"

namespace passproof::ir::slang {

std::string print(const Module& /*module*/) {
  throw Unsupported("printing a module as Slang");
}

} // namespace passproof::ir::slang
