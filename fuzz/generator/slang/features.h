#pragma once

#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::fuzz::generator {

/// What only programs for Slang have. Each is rare enough that a fault which one of them always
/// meets leaves most programs free to meet others.
struct SlangFeatures {
  bool enums, tags, emptyStructs, staticMembers, typeTests;
  bool optionals, existentialParts, families, blankets, extensions;
  bool constants, existentialConstants, staticMethods, properties;
  bool shortCircuits, lateConstants, forceInline, intrinsics, fallThrough;
};

/// The part of a program that is there for Slang. For any other program it is all off and empty.
struct SlangState {
  SlangFeatures features{};
  /// Types that are easy to take for one another. Type arguments and type tests both draw on them.
  std::vector<ir::Inst*> lookalikes;
  std::vector<ir::Inst*> enums;
  std::vector<ir::Inst*> staticMembers;
  /// Functions from a word to some value, which count their calls in `callCount`.
  std::vector<ir::Inst*> makers;
  ir::Inst* callCount = nullptr;
  /// The generic interface `Optional`, and its generic table.
  ir::Inst* optional = nullptr;
  ir::Inst* some = nullptr;
};

} // namespace passproof::fuzz::generator
