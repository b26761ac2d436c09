#include "passproof/fuzz/languages/spirv/validator_age.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/reader.h"

namespace passproof::fuzz {
namespace {

/// Complaints about rules that are as old as SPIR-V. An extension that bends one comes with a
/// capability or an opcode, of which an older validator would complain first.
constexpr std::array<std::string_view, 8> kTimelessComplaints = {
    "Expected floating scalar or vector type as Result Type",
    "Expected int scalar or vector type as Result Type",
    "Expected unsigned int scalar or vector type as Result Type",
    "Expected bool scalar or vector type as Result Type",
    "Expected arithmetic operands to ",
    "does not dominate its ",
    "is defined more than once",
    "Missing OpFunctionEnd"};

/// Complaints about the types of operands and about ids, which only a feature that the module
/// declares can make untrue. Other rules have been loosened with no such sign: spirv-val 2023.1
/// rejects branches out of unreachable blocks that later releases accept.
constexpr std::array<std::string_view, 10> kTypeComplaints = {
    "Expected ",     "does not match",   "not been defined", "requires a previous definition",
    "is not a type", "cannot be a type", "out of bounds",    "non-composite type",
    "OpPhi's ",      "OpPhi must appear"};

/// Under these, even the rules for types change from one release to the next.
constexpr std::array<std::string_view, 5> kChangeableSubjects = {"VUID-", "DebugInfo", " Debug",
                                                                 "on-semantic", "Image"};

/// A validator passes over an extension that it does not know in silence, though that may lift any
/// rule. These are the common ones that every release since 2021 knows.
constexpr std::array<std::string_view, 16> kOldExtensions = {"SPV_KHR_storage_buffer_storage_class",
                                                             "SPV_KHR_8bit_storage",
                                                             "SPV_KHR_16bit_storage",
                                                             "SPV_KHR_variable_pointers",
                                                             "SPV_KHR_float_controls",
                                                             "SPV_KHR_no_integer_wrap_decoration",
                                                             "SPV_KHR_non_semantic_info",
                                                             "SPV_KHR_physical_storage_buffer",
                                                             "SPV_KHR_vulkan_memory_model",
                                                             "SPV_KHR_shader_draw_parameters",
                                                             "SPV_KHR_multiview",
                                                             "SPV_KHR_terminate_invocation",
                                                             "SPV_EXT_descriptor_indexing",
                                                             "SPV_EXT_demote_to_helper_invocation",
                                                             "SPV_GOOGLE_hlsl_functionality1",
                                                             "SPV_GOOGLE_user_type"};

bool mayBeUnknownExtension(const std::string& feature) {
  return feature.starts_with("SPV_") && std::ranges::count(kOldExtensions, feature) == 0;
}

/// What a module declares that it uses. Each switches on rules of its own.
std::set<std::string> declaredFeatures(std::span<const std::uint32_t> words) {
  constexpr std::size_t kVersionWord = 1;
  std::set<std::string> features = {fmt::format("version {}", words[kVersionWord])};
  for (std::size_t at = ir::spirv::kHeaderWords; at < words.size();) {
    const auto opcode = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    const std::size_t length = words[at] >> spv::WordCountShift;
    if (length < 2 || length > words.size() - at) break;
    const auto nameFrom = [&](std::size_t first) {
      const std::string padded =
          ir::spirv::bytesFromWords(words.subspan(at + first, length - first));
      return padded.substr(0, padded.find('\0'));
    };
    if (opcode == spv::Op::OpCapability) {
      features.insert(fmt::format("capability {}", words[at + 1]));
    } else if (opcode == spv::Op::OpExtension) {
      features.insert(nameFrom(1));
    } else if (opcode == spv::Op::OpExtInstImport) {
      features.insert(nameFrom(2));
    } else {
      break;
    }
    at += length;
  }
  return features;
}

} // namespace

void ValidatorAge::accept(std::span<const std::uint32_t> words) {
  accepted_.merge(declaredFeatures(words));
}

bool ValidatorAge::couldExplain(const oracle::Validation& rejection,
                                std::span<const std::uint32_t> words) const {
  if (rejection.status == oracle::Validation::Status::TooOld) return true;
  if (words.size() < ir::spirv::kHeaderWords) return false;
  const auto isMade = [&](std::string_view complaint) {
    return contains(rejection.message, complaint);
  };
  if (std::ranges::any_of(kChangeableSubjects, isMade)) return true;
  if (std::ranges::any_of(kTimelessComplaints, isMade)) return false;
  if (std::ranges::none_of(kTypeComplaints, isMade)) return true;
  const std::set<std::string> features = declaredFeatures(words);
  return std::ranges::any_of(features, mayBeUnknownExtension) ||
         !std::ranges::includes(accepted_, features);
}

} // namespace passproof::fuzz
