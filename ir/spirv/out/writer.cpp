#include "passproof/ir/spirv/out/writer.h"

#include "passproof/ir/error.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/names.h"

namespace passproof::ir::spirv {

void append(Words& code, spv::Op opcode, const Words& operands) {
  if (operands.size() >= spv::OpCodeMask) {
    throw Unsupported("SPIR-V has no room for an " + nameOf(opcode) + " of over 65,535 words");
  }
  code.push_back((word(operands.size() + 1) << spv::WordCountShift) | word(opcode));
  code.insert(code.end(), operands.begin(), operands.end());
}

Words withString(Words operands, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  const std::size_t first = operands.size();
  operands.resize(first + (text.size() / 4) + 1);
  for (std::size_t index = 0; index < text.size(); ++index) {
    operands[first + (index / 4)] |= word(static_cast<unsigned char>(text[index]))
                                     << (8 * (index % 4));
  }
  return operands;
}

Words literalWords(std::uint64_t bits, unsigned width, bool isSigned) {
  if (width == 64) return {word(bits), word(bits >> 32U)};
  return {isSigned ? word(signExtend(bits, width)) : word(bits)};
}

Id Writer::glslImport() {
  if (glsl_ == 0) glsl_ = newId();
  return glsl_;
}

void Writer::useVulkanModel() {
  require(spv::Capability::VulkanMemoryModel);
  require("SPV_KHR_vulkan_memory_model");
}

Id Writer::declare(spv::Op opcode, Id type, const Words& operands) {
  const Id id = newId();
  Words all = type != 0 ? Words{type, id} : Words{id};
  all.insert(all.end(), operands.begin(), operands.end());
  append(section(Section::Globals), opcode, all);
  return id;
}

Id Writer::intern(spv::Op opcode, Id type, const Words& operands) {
  Words key{word(opcode), type};
  key.insert(key.end(), operands.begin(), operands.end());
  Id& id = interned_[key];
  if (id == 0) id = declare(opcode, type, operands);
  return id;
}

void Writer::decorate(Id target, spv::Decoration kind, const Words& operands) {
  Words all{target, word(kind)};
  all.insert(all.end(), operands.begin(), operands.end());
  append(section(Section::Decorations), spv::Op::OpDecorate, all);
}

void Writer::decorateMember(Id target, std::uint32_t member, spv::Decoration kind,
                            const Words& operands) {
  Words all{target, member, word(kind)};
  all.insert(all.end(), operands.begin(), operands.end());
  append(section(Section::Decorations), spv::Op::OpMemberDecorate, all);
}

void Writer::name(Id target, const std::string& text) {
  // A number would pass for another instruction's id.
  if (text.find_first_not_of("0123456789") == std::string::npos) return;
  append(section(Section::Names), spv::Op::OpName, withString({target}, text));
}

Words Writer::finish() const {
  constexpr std::uint32_t kVersion = 0x00010300; // What Vulkan 1.1 takes.
  Words words{spv::MagicNumber, kVersion, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) {
    append(words, spv::Op::OpCapability, {word(capability)});
  }
  for (const std::string& extension : extensions_) {
    append(words, spv::Op::OpExtension, withString({}, extension));
  }
  if (glsl_ != 0) append(words, spv::Op::OpExtInstImport, withString({glsl_}, "GLSL.std.450"));
  const auto model = hasVulkanModel() ? spv::MemoryModel::Vulkan : spv::MemoryModel::GLSL450;
  append(words, spv::Op::OpMemoryModel, {word(spv::AddressingModel::Logical), word(model)});
  for (const Words& part : sections_) words.insert(words.end(), part.begin(), part.end());
  return words;
}

} // namespace passproof::ir::spirv
