#include "passproof/oracle/interpreter/workgroup_memory.h"

#include "passproof/oracle/interpreter/code.h"

namespace passproof::oracle {

void WorkgroupMemory::start(std::span<const Type* const> types, Choice choice) {
  isFilled = false;
  cells.resize(types.size());
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Type& type = *types[index];
    const std::uint64_t bits = choice.valueFor(~index) & ir::lowMask(type.width);
    cells[index] = Cell::undefined(type.is(ir::Op::AnyType) ? kArbitraryExistential : bits);
  }
}

} // namespace passproof::oracle
