// What a dispatch guarantees of the built-in ids.

#include <algorithm>

#include "passproof/oracle/prover/symbolic/inputs.h"

namespace passproof::oracle::prover {

Term Inputs::freeId(std::string_view name, std::uint32_t axis) {
  const auto port = std::ranges::find(ports_, "builtin." + std::string(name), &Entry::key);
  if (port == ports_.end() || axis >= port->words) return kNoTerm;
  return graph_.read(static_cast<std::uint64_t>(port - ports_.begin()), graph_.constant(32, axis));
}

Term Inputs::localId(std::uint32_t axis) {
  const Term word = freeId("LocalInvocationId", axis);
  return word != kNoTerm ? graph_.binaryWith(Kind::URem, word, workgroupSize_->at(axis)) : kNoTerm;
}

/// `kNoTerm` for a word that is free.
Term Inputs::relatedId(const std::string& key, std::uint32_t axis) {
  if (!workgroupSize_ || axis >= workgroupSize_->size()) return kNoTerm;
  const auto scaledSum = [&](Term high, std::uint32_t scale, Term low) {
    return graph_.binary(Kind::Add, graph_.binaryWith(Kind::Mul, high, scale), low);
  };
  if (key == "builtin.LocalInvocationId") return localId(axis);
  if (key == "builtin.GlobalInvocationId") {
    const Term group = freeId("WorkgroupId", axis);
    if (group == kNoTerm) return kNoTerm;
    Term local = localId(axis);
    if (local == kNoTerm)
      local = graph_.binaryWith(Kind::URem, freeId("GlobalInvocationId", axis),
                                workgroupSize_->at(axis));
    return scaledSum(group, workgroupSize_->at(axis), local);
  }
  if (key != "builtin.LocalInvocationIndex" || axis != 0) return kNoTerm;
  const auto [width, height, depth] = *workgroupSize_;
  const Term layer = localId(2);
  if (layer != kNoTerm) {
    const Term row = scaledSum(layer, height, localId(1));
    return scaledSum(row, width, localId(0));
  }
  const __uint128_t count = __uint128_t{width} * height * depth;
  if (count > UINT32_MAX) return kNoTerm;
  return graph_.binaryWith(Kind::URem, freeId("LocalInvocationIndex", 0),
                           static_cast<std::uint64_t>(count));
}

} // namespace passproof::oracle::prover
