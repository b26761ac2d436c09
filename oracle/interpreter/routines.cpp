#include "passproof/oracle/interpreter/routines.h"

#include <utility>

namespace passproof::oracle {

std::uint32_t Routines::add(const Static* function, std::vector<MatrixLayout> matrices) {
  code_.routines.emplace_back();
  bodies_.push_back({.function = function, .matrices = std::move(matrices)});
  return lowHalf(code_.routines.size() - 1);
}

std::uint32_t Routines::routineFor(const Static& function, std::vector<MatrixLayout> matrices) {
  std::vector<std::uint32_t>& variants = variants_[function.index];
  for (const std::uint32_t routine : variants) {
    if (bodies_[routine].matrices == matrices) return routine;
  }
  return variants.emplace_back(add(&function, std::move(matrices)));
}

std::uint32_t Routines::makeTwin(std::uint32_t routine) {
  return add(bodies_[routine].function, bodies_[routine].matrices);
}

} // namespace passproof::oracle
