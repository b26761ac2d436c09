#pragma once

#include "passproof/fuzz/languages/spirv/editing.h"

// SPIR-V is reduced on its own instructions, because a fault often depends on a spelling.

namespace passproof::fuzz::spirv_edits {

/// One way to make a module simpler. To add one, write these two functions and list them in
/// form.cpp.
struct Transformation {
  /// How many edits it offers at the instruction with this index, which is not erased.
  std::size_t (*offers)(const Module& module, std::size_t index);
  void (*apply)(Module& module, std::size_t index, std::size_t choice);
  bool inBulk = false;
};

/// Whether it is the execution mode that gives a workgroup size in literals.
bool isLocalSize(const Instruction& mode);

// values.cpp
extern const Transformation kDeleteDebugInfo;
extern const Transformation kDeleteUnused;
extern const Transformation kDeleteEffect;
extern const Transformation kDeleteSetting;
extern const Transformation kZeroValue;
extern const Transformation kOneValue;
extern const Transformation kForwardOperand;
extern const Transformation kReuseValue;
extern const Transformation kZeroOperand;
extern const Transformation kDropMember;
extern const Transformation kDropHint;
extern const Transformation kDropParameter;
extern const Transformation kShrinkWorkgroup;

// control.cpp
extern const Transformation kSkipConstruct;
extern const Transformation kTakeBranch;
extern const Transformation kReturnEarly;
extern const Transformation kDropCase;
extern const Transformation kJoinBlocks;

} // namespace passproof::fuzz::spirv_edits
