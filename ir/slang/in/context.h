#pragma once

#include "passproof/ir/slang/import.h"
#include "passproof/ir/slang/in/handles.h"
#include "passproof/ir/slang/in/spirv_operations.h"
#include "passproof/ir/slang/in/types.h"

namespace passproof::ir::slang::in {

/// What outlasts a round of an import.
struct Source {
  Source(std::string_view text, const ImportOptions& given)
      : options(given), syntax(text), spirv(given) {}

  const ImportOptions& options;
  Syntax syntax;
  SpirvOperations spirv;
  Budget budget;
  Terms terms{budget};
  Conformances conformances;
};

/// What the parts of one round share.
struct Context {
  Context(Source& from, Imported& into)
      : source(from), options(from.options), budget(from.budget), terms(from.terms), result(into),
        module(into.module), evaluator(terms, budget, from.conformances, into.caveats),
        types(module, terms, evaluator, from.conformances, budget), handles(terms, budget) {}

  const Type& typeOf(const Node& node, const Term* scope) {
    return types.of(evaluator.typeOf(node, scope));
  }

  Source& source;
  const ImportOptions& options;
  Budget& budget;
  Terms& terms;
  Imported& result;
  Module& module;
  Evaluator evaluator;
  Types types;
  Handles handles;
  /// Whether a half or a double has been packed into words, which its tangent would not survive.
  bool packsOddFloats = false;
};

} // namespace passproof::ir::slang::in
