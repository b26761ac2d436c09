#pragma once

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/outside/operation.h"
#include <cstdint>
#include <vector>

namespace passproof::fuzz::generator {

struct Program;

/// Memory through which the invocations of a workgroup pass words to each other.
struct Region {
  enum class Layout : std::uint8_t {
    /// An array of words, with a slot for each invocation.
    Words,
    /// The same in an array of vectors, so that neighbours share an element.
    Lanes,
    /// The same in the last field of a struct.
    Field,
    /// The same in a coherent buffer, where the workgroups lie end to end.
    Buffer,
    /// One slot.
    Single,
  };

  Layout layout = Layout::Words;
  ir::Inst* pointer = nullptr;
  ir::outside::Sharing sharing = ir::outside::Sharing::Workgroup;
};

/// What a program for several invocations has besides the rest.
struct Workgroup {
  /// A multiple of 4, so that quads are whole.
  std::uint32_t size = 1;
  /// 1 or 2.
  std::uint32_t rows = 1;
  bool hasVulkanModel = false;
  bool usesAtomics = false;
  bool usesSubgroups = false;
  std::vector<Region> regions;
  /// The buffer that all workgroups update by atomics. Null without `usesAtomics`.
  ir::Inst* totals = nullptr;
};

/// Chooses the program's workgroup, and declares its memory.
void addWorkgroup(Program& program, ByteSource& source);
/// Gives the entry point its size and its contracts.
void describeWorkgroup(const Program& program, ir::Inst* entry);

/// Reads a built-in word, or one axis of a built-in vector.
ir::Inst* builtinWord(ir::Builder& builder, const char* name);
ir::Inst* builtinAxis(ir::Builder& builder, const char* name, std::uint32_t axis);
/// Numbers the invocations of a dispatch from 0.
ir::Inst* placeInDispatch(const Workgroup& workgroup, ir::Builder& builder);

} // namespace passproof::fuzz::generator
