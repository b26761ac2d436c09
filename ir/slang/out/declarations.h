#pragma once

#include <string>
#include <vector>

#include "passproof/ir/slang/out/layout.h"
#include "passproof/ir/slang/out/speller.h"

namespace passproof::ir::slang::out {

/// Writes a module's definitions. What is inside a generic comes out as a generic of its own, and a
/// table as the members of its struct, or as an extension.
class DeclarationWriter {
public:
  explicit DeclarationWriter(const Module& module);

  std::vector<Passage> writeAll();

private:
  // Globals, functions and interfaces (declarations.cpp).
  Passage global(Inst& global);
  std::string variableTail(const Inst& global, const std::string& name);
  std::string signature(const std::string& name, Inst* type, const std::vector<std::string>& names);
  std::vector<Passage> function(Inst& func);
  Passage interface(Inst& interface);
  Passage methodHead(const Inst& requirement, Inst* type, const std::vector<std::string>& names);
  [[nodiscard]] std::vector<std::string> spareNames(const Inst& requirement) const;

  // Structs and their conformances (conformances.cpp).
  void requireNoOverlap() const;
  Passage structure(Inst& type);
  std::vector<Passage> staticMembers(const Inst& type);
  Passage extension(Inst& table);
  void addMembers(std::vector<Passage>& members, Inst& table);
  Passage method(const Inst& requirement, const Inst& entry);

  const Module* module_;
  Speller speller_;
  EffectFinder effects_;
  std::vector<Inst*> definitions_;
  std::vector<Inst*> tables_;
};

/// The struct in whose braces a table is written, or null.
const Inst* homeStructOf(const Inst& table);
/// `[noinline] ` and the like.
std::string attributesOf(const Inst& func);

} // namespace passproof::ir::slang::out
