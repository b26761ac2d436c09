#include "passproof/ir/slang/print.h"

#include "passproof/ir/slang/out/declarations.h"

namespace passproof::ir::slang {

std::string print(const Module& module) {
  return out::layOut(out::DeclarationWriter(module).writeAll());
}

} // namespace passproof::ir::slang
