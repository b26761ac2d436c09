#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/spirv/reader.h"

namespace passproof::ir::spirv {

using Words = std::vector<std::uint32_t>;

template <typename Enum> constexpr std::uint32_t word(Enum value) {
  return static_cast<std::uint32_t>(value);
}

void append(Words& code, spv::Op opcode, const Words& operands);
/// `operands`, then `text` as a literal string.
Words withString(Words operands, std::string_view text);
/// A literal of this width: sign-extended to a word if its type is signed, or two words.
Words literalWords(std::uint64_t bits, unsigned width, bool isSigned);

/// Collects a module's instructions in any order, and gives them in the order that SPIR-V wants.
class Writer {
public:
  enum class Section : std::uint8_t { EntryPoints, Modes, Names, Decorations, Globals, Functions };

  Id newId() { return bound_++; }
  Words& section(Section which) { return sections_.at(static_cast<std::size_t>(which)); }
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void require(std::string extension) { extensions_.insert(std::move(extension)); }
  Id glslImport();
  /// Without this, the memory model is GLSL450.
  void useVulkanModel();
  [[nodiscard]] bool hasVulkanModel() const {
    return capabilities_.contains(spv::Capability::VulkanMemoryModel);
  }

  /// Adds a type, if `type` is 0, or else a constant or variable.
  Id declare(spv::Op opcode, Id type, const Words& operands);
  /// The same, but only once for the same words.
  Id intern(spv::Op opcode, Id type, const Words& operands);
  void decorate(Id target, spv::Decoration kind, const Words& operands = {});
  void decorateMember(Id target, std::uint32_t member, spv::Decoration kind,
                      const Words& operands = {});
  void name(Id target, const std::string& text);

  [[nodiscard]] Words finish() const;

private:
  Id bound_ = 1;
  Id glsl_ = 0;
  std::set<spv::Capability> capabilities_{spv::Capability::Shader};
  std::set<std::string> extensions_;
  std::array<Words, 6> sections_;
  std::map<Words, Id> interned_;
};

} // namespace passproof::ir::spirv
