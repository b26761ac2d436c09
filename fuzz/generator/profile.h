#pragma once

namespace passproof::fuzz {

/// What a compiler accepts, where that is less than all valid programs. Turning a switch off
/// removes only the forms that it names, and the nearest accepted form takes their place.
struct FeatureProfile {
  /// `umulhi` and `smulhi` on lanes of 8, 16 and 64 bits. Without it, those become `mul`.
  bool highProductsOfAnyWidth = true;
  /// `smulhi` on an unsigned type. Without it, the operands are cast to signed, and the result
  /// back.
  bool signedHighProductsOfUnsigned = true;
  /// Any bitcast that changes the number of lanes. Without it, each is a chain of casts that pack a
  /// vector into a scalar of the same signedness, or unpack one. Lanes of 32 bits are packed only
  /// as unsigned.
  bool bitcastsOfAnyShape = true;
  /// `assume_type`, which is lowered to functions of which some return only an undefined value.
  /// Without it a type test still guards a branch, but the branch does not read the value.
  bool typeAssumptions = true;
  /// Workgroups of several invocations, with their memory, barriers, atomics and subgroup
  /// operations. Without it, each program is for one invocation.
  bool workgroups = true;
  /// Buffers that are marked `aliased`.
  bool aliasedBuffers = true;
  /// What `generateSpirv` adds to a program's SPIR-V: images, derivatives, physical buffers, arrays
  /// of buffers, float modes and promises.
  bool spirvAdditions = true;
};

} // namespace passproof::fuzz
