// Linear algebra, as the sums of products from which Vulkan derives its precision.

#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// Scalars by column, then row.
using Grid = std::vector<std::vector<Inst*>>;

std::vector<Inst*> columnsOf(Operation& operation, Inst* matrix) {
  if (!matrix->type()->is(Op::MatrixType))
    refuse(operation.source(), "an operand that is no matrix");
  return operation.members(matrix);
}

Grid gridOf(Operation& operation, Inst* matrix) {
  Grid grid;
  for (Inst* column : columnsOf(operation, matrix)) grid.push_back(operation.members(column));
  return grid;
}

Inst* scaled(Operation& operation, Inst* vector, Inst* scalar) {
  return operation.compute(Op::FMul, {vector, operation.splat(scalar, vector->type())});
}

Inst* addTo(Operation& operation, Inst* sum, Inst* term) {
  return sum != nullptr ? operation.compute(Op::FAdd, {sum, term}) : term;
}

Inst* combination(Operation& operation, const std::vector<Inst*>& columns, Inst* vector) {
  const std::vector<Inst*> weights = operation.members(vector);
  if (weights.size() != columns.size()) refuse(operation.source(), "sizes that do not match");
  Inst* sum = nullptr;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    sum = addTo(operation, sum, scaled(operation, columns[index], weights[index]));
  }
  return sum;
}

/// The result, with one member made from each of `parts`.
template <typename Make>
Inst* mapMembers(Operation& operation, std::vector<Inst*> parts, Make make) {
  for (Inst*& part : parts) part = make(part);
  return operation.construct(operation.type(), parts);
}

Inst* transpose(Operation& operation) {
  const Grid grid = gridOf(operation, operation.operand(0));
  std::vector<Inst*> columns;
  for (std::size_t row = 0; row < grid.front().size(); ++row) {
    std::vector<Inst*> lanes;
    for (const std::vector<Inst*>& column : grid) lanes.push_back(column[row]);
    columns.push_back(operation.emit(Op::Construct, elementOf(operation.type()), lanes));
  }
  return operation.construct(operation.type(), columns);
}

Grid squareGridOf(Operation& operation, Inst* matrix) {
  Grid grid = gridOf(operation, matrix);
  if (grid.size() != grid.front().size()) refuse(operation.source(), "a matrix that is not square");
  return grid;
}

Inst* determinantOf(Operation& operation, const Grid& grid);

Inst* cofactor(Operation& operation, Grid grid, std::size_t column, std::size_t row) {
  grid.erase(grid.begin() + static_cast<std::ptrdiff_t>(column));
  for (std::vector<Inst*>& lanes : grid)
    lanes.erase(lanes.begin() + static_cast<std::ptrdiff_t>(row));
  Inst* minor = determinantOf(operation, grid);
  return (column + row) % 2 == 0 ? minor : operation.compute(Op::FNeg, {minor});
}

Inst* determinantOf(Operation& operation, const Grid& grid) {
  if (grid.size() == 1) return grid.front().front();
  Inst* sum = nullptr;
  for (std::size_t row = 0; row < grid.size(); ++row) {
    Inst* term =
        operation.compute(Op::FMul, {grid.front()[row], cofactor(operation, grid, 0, row)});
    sum = addTo(operation, sum, term);
  }
  return sum;
}

} // namespace

Inst* dotProduct(Operation& operation, Inst* left, Inst* right) {
  Inst* sum = nullptr;
  for (Inst* product : operation.members(operation.compute(Op::FMul, {left, right}))) {
    sum = addTo(operation, sum, product);
  }
  return sum;
}

Inst* determinant(Operation& operation, Inst* matrix) {
  return determinantOf(operation, squareGridOf(operation, matrix));
}

Inst* inverse(Operation& operation, Inst* matrix) {
  const Grid grid = squareGridOf(operation, matrix);
  Inst* columnType = elementOf(matrix->type());
  // A singular matrix has an undefined inverse, and here divides by zero.
  operation.requireNoSpecials(columnType);
  Inst* divisor = operation.splat(determinantOf(operation, grid), columnType);
  std::vector<Inst*> columns;
  for (std::size_t column = 0; column < grid.size(); ++column) {
    std::vector<Inst*> lanes(grid.size());
    for (std::size_t row = 0; row < grid.size(); ++row) {
      // NOLINTNEXTLINE(readability-suspicious-call-argument): the adjugate is transposed.
      lanes[row] = cofactor(operation, grid, row, column);
    }
    columns.push_back(
        operation.compute(Op::FDiv, {operation.construct(columnType, lanes), divisor}));
  }
  return operation.construct(matrix->type(), columns);
}

Inst* translateMatrix(Operation& operation) {
  using enum spv::Op;
  const spv::Op opcode = operation.source().opcode();
  if (opcode == OpTranspose) return transpose(operation);
  const bool sums = opcode == OpDot || opcode == OpVectorTimesMatrix ||
                    opcode == OpMatrixTimesVector || opcode == OpMatrixTimesMatrix;
  const bool scales =
      opcode == OpVectorTimesScalar || opcode == OpMatrixTimesScalar || opcode == OpOuterProduct;
  if (!sums && !scales) return nullptr;
  if (sums) operation.beginFormula();
  Inst* left = operation.operand(0);
  Inst* right = operation.operand(1);

  switch (opcode) {
  case OpDot: return dotProduct(operation, left, right);
  case OpVectorTimesScalar: return scaled(operation, left, right);
  case OpMatrixTimesVector: return combination(operation, columnsOf(operation, left), right);
  case OpMatrixTimesScalar:
    return mapMembers(operation, columnsOf(operation, left),
                      [&](Inst* column) { return scaled(operation, column, right); });
  case OpOuterProduct:
    return mapMembers(operation, operation.members(right),
                      [&](Inst* lane) { return scaled(operation, left, lane); });
  case OpVectorTimesMatrix:
    return mapMembers(operation, columnsOf(operation, right),
                      [&](Inst* column) { return dotProduct(operation, left, column); });
  default:
    const std::vector<Inst*> columns = columnsOf(operation, left);
    return mapMembers(operation, columnsOf(operation, right),
                      [&](Inst* column) { return combination(operation, columns, column); });
  }
}

} // namespace passproof::ir::spirv
