#pragma once

#include <string>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::ir {

// Definitions. `place` is in the module's root or in a generic.

/// Keys always live at the top level.
Inst* makeKey(Module& module, std::string name);
Inst* makeStruct(Place place, std::string name);
Inst* addField(Inst* structType, Inst* key, Inst* type);
/// Comes with its two parameters: the conforming type, and that type's table.
Inst* makeInterface(Place place, std::string name);
Inst* addRequirement(Inst* interface, Inst* key, Inst* type);
Inst* makeTable(Place place, std::string name, Inst* interface, Inst* conforming);
Inst* addEntry(Inst* table, Inst* key, Inst* value);
/// Give it parameters and members, then say what it yields with `setOperand(0, ...)`.
Inst* makeGeneric(Place place, std::string name);
/// Comes with its first block, which holds its parameters.
Inst* makeFunc(Place place, std::string name, Inst* result, InstSpan paramTypes);
/// Sets a function's type from its parameters as they are now, and this result.
void updateFuncType(Inst* func, Inst* result);
Inst* makeGlobal(Module& module, std::string name, Inst* pointerType, Inst* initial = nullptr);
Inst* makeBlock(Place place);
/// Adds a last parameter to a block or generic.
Inst* addParam(Inst* parent, Inst* type);

/// One arm of a `switch`.
struct Case {
  Inst* value;
  Inst* target;
};

/// Adds instructions at one place, working out their types where the operands decide them.
class Builder {
public:
  explicit Builder(Place place) : place_(place) {}

  [[nodiscard]] Module& module() const { return place_.parent->module(); }
  [[nodiscard]] Place place() const { return place_; }
  void moveTo(Place place) { place_ = place; }

  Inst* emit(Op op, Inst* type, InstSpan operands, Flags flags = 0);
  /// A lanewise operation of its first operand's type, or a comparison.
  Inst* compute(Op op, InstSpan operands, Flags flags = 0);
  /// `value` itself if it has that type already.
  Inst* bitcast(Inst* type, Inst* value);
  Inst* select(Inst* condition, Inst* ifTrue, Inst* ifFalse);
  Inst* construct(Inst* type, InstSpan members);
  Inst* extract(Inst* composite, InstSpan path);
  Inst* insert(Inst* composite, Inst* value, InstSpan path);
  Inst* makeAny(Inst* value, Inst* table);
  Inst* valueOf(Inst* existential);

  Inst* var(Inst* pointee, Inst* initial = nullptr);
  Inst* address(Inst* pointer, InstSpan path);
  Inst* load(Inst* pointer);
  Inst* store(Inst* pointer, Inst* value);
  Inst* call(Inst* callee, InstSpan arguments);

  Inst* br(Inst* target, InstSpan arguments = {});
  Inst* ifElse(Inst* condition, Inst* ifTrue, Inst* ifFalse, Inst* merge);
  Inst* loop(Inst* header, Inst* merge, Inst* continueBlock, InstSpan arguments = {});
  Inst* switchOn(Inst* value, Inst* merge, Inst* defaultBlock, const std::vector<Case>& cases);
  Inst* ret(Inst* value = nullptr);
  Inst* unreachable();

private:
  Place place_;
};

} // namespace passproof::ir
