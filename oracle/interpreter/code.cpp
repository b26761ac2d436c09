#include "passproof/oracle/interpreter/code.h"

namespace passproof::oracle {

void addNewCells(const Code& code, std::vector<Cell>& cells) {
  const std::vector<std::uint64_t>& bits = code.firstBits;
  const std::size_t known = cells.size();
  if (known == bits.size()) return;
  cells.reserve(bits.capacity());
  cells.resize(bits.size());
  for (std::size_t index = known; index < bits.size(); ++index) cells[index].bits = bits[index];
}

} // namespace passproof::oracle
