#pragma once

#include <fstream>
#include <sstream>
#include <string>

#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/ir/walk.h"

namespace passproof::ir {

inline Module parseVerified(const std::string& body) {
  Module module = parse("passproof-ir 1\n" + body);
  verify(module);
  return module;
}

/// "LINE:COLUMN: cause", with lines counted from the header; "accepted" if there is no error.
inline std::string errorOf(const std::string& body) {
  try {
    parseVerified(body);
  } catch (const Error& error) {
    return error.describe("");
  }
  return "accepted";
}

inline Inst* named(const Module& module, const std::string& name) {
  for (Inst* inst : descendants(*module.root())) {
    if (inst->name() == name) return inst;
  }
  throw Error("no instruction is named " + name);
}

/// The first example in the IR's manual page.
inline std::string manualExample() {
  std::ostringstream page;
  page << std::ifstream(PASSPROOF_SOURCE_DIR "/docs/ir.md").rdbuf();
  const std::string text = page.str();
  const std::size_t start = text.find("passproof-ir 1");
  return text.substr(start, text.find("```", start) - start);
}

} // namespace passproof::ir
