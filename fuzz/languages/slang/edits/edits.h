#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/languages/slang/outline.h"

// Small edits of Slang source. None knows about types, so slangc turns many down; those that are
// sure to fail for want of a name are not offered.

namespace passproof::fuzz::slang {

/// Puts `text` in the place of some tokens.
struct Splice {
  Span span;
  std::string text;
};
using SourceEdit = std::vector<Splice>;
using SourceEdits = std::vector<SourceEdit>;

// In declarations.cpp.

/// Whether nothing needs a declaration of the file, by name or by its place among the bindings.
bool isUnused(const Outline& source, const Item& item);
SourceEdits dropUnusedDeclarations(const Outline& source);
/// Extensions, overloads, directives and entry points, whose names say nothing of their use.
SourceEdits dropOtherDeclarations(const Outline& source);
SourceEdits dropMembers(const Outline& source);
SourceEdits dropParameters(const Outline& source);
/// Attributes, modifiers, conformances, and the members of enums and of lists of values.
SourceEdits dropTrimmings(const Outline& source);

// In statements.cpp.

SourceEdits dropStatements(const Outline& source);
/// Puts a branch or a body in the place of its statement.
SourceEdits unwrapStatements(const Outline& source);
/// Puts the value of a variable that is used once in its place, unless the result could then depend
/// on the order of evaluation.
SourceEdits inlineVariables(const Outline& source);
/// Those that are not part of another expression.
SourceEdits zeroWholeExpressions(const Outline& source);
SourceEdits keepOperands(const Outline& source);
SourceEdits zeroOperands(const Outline& source);

} // namespace passproof::fuzz::slang
