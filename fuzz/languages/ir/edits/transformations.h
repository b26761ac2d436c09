#pragma once

#include <cstddef>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::fuzz::ir_edits {

/// One way to make a program simpler. To add one, write these two functions and list them in
/// form.cpp.
struct Transformation {
  /// How many edits it offers at an instruction.
  std::size_t (*offers)(ir::Inst& inst);
  /// Makes one of them. Throws `ir::Error` if it turns out that it cannot.
  void (*apply)(ir::Inst& inst, std::size_t choice);
  bool inBulk = false;
};

// values.cpp
extern const Transformation kDeleteUnused;
extern const Transformation kDeleteEffect;
extern const Transformation kZeroValue;
extern const Transformation kZeroCall;
extern const Transformation kOneValue;
extern const Transformation kForwardOperand;
extern const Transformation kReuseValue;
extern const Transformation kZeroOperand;
extern const Transformation kOneOperand;
extern const Transformation kPlainOperation;

// control.cpp
extern const Transformation kEmptyFunction;
extern const Transformation kSkipConstruct;
extern const Transformation kTakeBranch;
extern const Transformation kReturnEarly;
extern const Transformation kDropCase;
extern const Transformation kJoinBlocks;
extern const Transformation kInlineCall;

// definitions.cpp
extern const Transformation kDropRoot;
extern const Transformation kDropParam;
extern const Transformation kDropResult;
extern const Transformation kDropMember;
extern const Transformation kUnwrapType;
extern const Transformation kDropDecoration;
extern const Transformation kShrinkWorkgroup;

/// Whether it is of a type that has constants.
bool canBeConstant(const ir::Inst& value);
ir::Inst* zeroOf(ir::Inst* type);
bool isRoot(const ir::Inst& inst);

/// Marks, by id, the instructions that nothing uses.
std::vector<bool> findUnused(const ir::Module& module);
/// Erases all that no entry point needs, but for what `spared` marks and what that needs.
void sweep(ir::Module& module, const std::vector<bool>& spared);

} // namespace passproof::fuzz::ir_edits
