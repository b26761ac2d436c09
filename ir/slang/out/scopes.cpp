// Places declarations. A value may be used wherever its definition dominates, which is more than a
// scope allows: after the loop that makes it, for one.

#include <algorithm>
#include <cctype>

#include "passproof/ir/slang/out/statement.h"

namespace passproof::ir::slang::out {
namespace {

bool hasWord(const std::string& text, const std::string& word) {
  const auto joins = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !joins(at - 1)) && !joins(at + word.size())) return true;
  }
  return false;
}

bool isMentioned(const Statements& statements, const std::string& name);

/// Outside the scopes that the statement opens.
bool isInHead(const Statement& statement, const std::string& name) {
  if (hasWord(statement.text, name) || hasWord(statement.value.inContext(), name)) return true;
  return statement.kind == Statement::Kind::Loop &&
         (isMentioned(statement.other, name) || isMentioned(statement.start, name));
}

bool isIn(const Statement& statement, const std::string& name) {
  return isInHead(statement, name) || isMentioned(statement.body, name) ||
         isMentioned(statement.other, name);
}

bool isMentioned(const Statements& statements, const std::string& name) {
  return std::ranges::any_of(statements, [&](const Statement& it) { return isIn(it, name); });
}

/// The one scope of a statement that has all its mentions, or null.
Statements* onlyScope(Statement& statement, const std::string& name) {
  if (isInHead(statement, name)) return nullptr;
  std::vector<Statements*> scopes{&statement.body, &statement.other};
  if (statement.kind == Statement::Kind::Switch) {
    scopes.clear();
    for (Statement& arm : statement.body) scopes.push_back(&arm.body);
  }
  std::erase_if(scopes, [&](const Statements* scope) { return !isMentioned(*scope, name); });
  return scopes.size() == 1 ? scopes.front() : nullptr;
}

void declare(Statements& statements, const Variable& variable) {
  const auto has = [&](const Statement& statement) { return isIn(statement, variable.name); };
  const auto first = std::ranges::find_if(statements, has);
  if (first == statements.end()) return;
  const auto second = std::find_if(first + 1, statements.end(), has);
  if (second == statements.end()) {
    if (Statements* inner = onlyScope(*first, variable.name)) return declare(*inner, variable);
  }
  if (first->kind != Statement::Kind::Assign || first->text != variable.name) {
    statements.insert(first, {.text = variable.type + " " + variable.name});
    return;
  }
  first->type = variable.type;
  const bool isCounter = second == first + 1 && second != statements.end() &&
                         second->kind == Statement::Kind::Loop && second->start.empty() &&
                         isMentioned(second->other, variable.name) &&
                         std::none_of(second + 1, statements.end(), has);
  if (!isCounter) return;
  second->start.push_back(*first);
  statements.erase(first);
}

} // namespace

void declareVariables(Statements& statements, const std::vector<Variable>& variables) {
  for (const Variable& variable : variables) declare(statements, variable);
}

} // namespace passproof::ir::slang::out
