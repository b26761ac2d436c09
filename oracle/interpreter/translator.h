#pragma once

#include <cstdint>
#include <vector>

#include "passproof/oracle/interpreter/blocks.h"
#include "passproof/oracle/interpreter/emitter.h"
#include "passproof/oracle/interpreter/routines.h"
#include "passproof/oracle/interpreter/scope.h"

namespace passproof::oracle {

/// Turns one entry point into `Code`, a function instance at a time, as a run first needs each.
/// What it cannot translate becomes a step that throws `ir::Unsupported` if it is reached.
class Translator {
public:
  /// Translates the start of a run.
  Translator(const ir::Inst& entry, Statics& statics, const Interface& interface, Code& code);
  Translator(const Translator&) = delete;
  Translator& operator=(const Translator&) = delete;

  void translateRoutine(std::uint32_t routine);
  std::uint32_t makeTwin(std::uint32_t routine) { return routines_.makeTwin(routine); }
  /// The first step of a site's instruction, for one value of what it depends on.
  std::uint32_t translateSite(std::uint32_t site, const Static& value);
  std::uint32_t allocate(std::uint64_t count) { return emitter_.allocate(count); }

private:
  /// The instruction of a site.
  struct Suspended {
    Body* body = nullptr;
    const ir::Inst* inst = nullptr;
    const ir::Inst* runtimeValue = nullptr;
    Environment environment = nullptr;
    /// Where the code goes on after the instruction.
    std::uint32_t resume = 0;
  };

  void translateReachedBlocks();
  bool translateInstruction(const ir::Inst& inst);
  void suspend(const ir::Inst& inst, const ir::Inst& runtimeValue, std::uint32_t resume);

  Emitter emitter_;
  Routines routines_;
  Scope scope_;
  Blocks blocks_;
  std::vector<Suspended> suspended_;
};

} // namespace passproof::oracle
