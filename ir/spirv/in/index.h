#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "passproof/ir/spirv/reader.h"

namespace passproof::ir::spirv {

/// A result id, or one member of the struct type that it names.
struct Target {
  Target(Id whole) : id(whole) {}
  Target(Id structType, std::uint32_t index) : id(structType), member(index) {}

  Id id;
  std::optional<std::uint32_t> member;

  auto operator<=>(const Target&) const = default;
};

enum class InstructionSet : std::uint8_t { Glsl, Debug, Other };

/// Finds things in a module, and gives them no meaning. So what nothing looks up cannot matter.
/// It borrows the words.
class Index {
public:
  explicit Index(std::span<const std::uint32_t> words);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;
  ~Index() = default;

  [[nodiscard]] const std::vector<const Instruction*>& entryPoints() const { return entryPoints_; }
  [[nodiscard]] std::vector<const Instruction*> executionModes(Id function) const;
  /// The constant that stands for the workgroup size, or 0.
  [[nodiscard]] Id workgroupSize() const { return workgroupSize_; }
  /// The variable that is `HelperInvocation`, or 0.
  [[nodiscard]] Id helperInvocation() const { return helperInvocation_; }
  /// Whether some entry point is no compute shader.
  [[nodiscard]] bool hasGraphics() const { return hasGraphics_; }
  [[nodiscard]] bool hasStage(spv::ExecutionModel model) const;
  /// Those outside any function.
  [[nodiscard]] const std::vector<const Instruction*>& variables() const { return variables_; }
  [[nodiscard]] bool hasVulkanModel() const { return hasVulkanModel_; }
  [[nodiscard]] bool hasCooperativeMatrices() const { return hasCooperativeMatrices_; }
  /// Whether anything is `Restrict` or `RestrictPointer`.
  [[nodiscard]] bool restricts() const { return restricts_; }
  /// Whether another variable has the same set and binding.
  [[nodiscard]] bool sharesBinding(Id variable) const;

  /// What defines `id` outside any function's body. Throws `Unsupported` if nothing does.
  [[nodiscard]] const Instruction& definition(Id id) const;
  [[nodiscard]] bool isDefined(Id id) const { return definitions_.contains(id); }
  /// From `OpFunction` up to `OpFunctionEnd`, without the latter.
  [[nodiscard]] std::span<const Instruction> function(Id id) const;
  [[nodiscard]] InstructionSet instructionSet(Id id) const;
  /// Whether this instruction only helps a debugger.
  [[nodiscard]] bool isDebug(const Instruction& instruction) const;

  /// The `OpName`, else the number.
  [[nodiscard]] std::string name(const Target& target) const;
  [[nodiscard]] bool has(const Target& target, spv::Decoration kind) const;
  /// The first operand of that decoration.
  [[nodiscard]] std::optional<std::uint32_t> find(const Target& target, spv::Decoration kind) const;
  /// Throws `Unsupported` for any other decoration that could change a run's meaning.
  void allowOnly(const Target& target, std::initializer_list<spv::Decoration> handled) const {
    allowOnlyThese(target, {handled.begin(), handled.size()});
  }
  void allowOnlyThese(const Target& target, std::span<const spv::Decoration> handled) const;

private:
  struct Decoration {
    spv::Decoration kind;
    std::span<const std::uint32_t> operands;
  };
  void addGlobal(const Instruction& instruction);
  void decorate(const Target& target, const Decoration& decoration);
  void applyGroup(Id group, const Target& target);
  [[nodiscard]] std::span<const Decoration> decorations(const Target& target) const;

  std::vector<Instruction> instructions_;
  std::vector<const Instruction*> entryPoints_;
  std::vector<const Instruction*> variables_;
  std::multimap<Id, const Instruction*> modes_;
  std::unordered_map<Id, const Instruction*> definitions_;
  std::unordered_map<Id, std::span<const Instruction>> functions_;
  std::map<Target, std::string> names_;
  std::map<Target, std::vector<Decoration>> decorations_;
  Id workgroupSize_ = 0;
  Id helperInvocation_ = 0;
  bool hasGraphics_ = false;
  bool hasVulkanModel_ = false;
  bool hasCooperativeMatrices_ = false;
  bool restricts_ = false;
};

/// Whether a variable, or some member of its block, has this decoration.
bool isAnyPartMarked(const Index& index, Id variable, const Instruction& block,
                     spv::Decoration kind);

/// Throws `Unsupported`, as in "`what` in OpIAdd %7".
[[noreturn]] void refuse(const Instruction& instruction, const std::string& what);
/// Throws `Unsupported` for the instruction's opcode.
[[noreturn]] void refuse(const Instruction& instruction);

} // namespace passproof::ir::spirv
