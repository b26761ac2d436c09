#include "passproof/oracle/statics/reads.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "passproof/ir/constants.h"

namespace passproof::oracle {
namespace {

/// Keys and literal indices; null stands for any index.
using ReadPath = std::vector<const ir::Inst*>;

/// In no order that may show.
std::set<ReadPath> pathsRead(const ir::Inst& global) {
  std::set<ReadPath> paths;
  std::vector<std::pair<const ir::Inst*, ReadPath>> pending{{&global, {}}};
  while (!pending.empty()) {
    const auto [pointer, path] = std::move(pending.back());
    pending.pop_back();
    for (const ir::Use* use : pointer->uses()) {
      const ir::Inst* user = use->user();
      if (user->is(ir::Op::Address)) {
        ReadPath& longer = pending.emplace_back(user, path).second;
        for (const ir::Inst* step : user->operands(1)) {
          longer.push_back(step->is(ir::Op::Key) || ir::literalBits(*step) ? step : nullptr);
        }
      } else if (!user->is(ir::Op::Store)) {
        paths.insert(path);
      }
    }
  }
  return paths;
}

void markRead(const Type& type, std::span<const ir::Inst* const> path,
              std::vector<bool>::iterator first) {
  if (path.empty()) {
    std::fill_n(first, type.leafCount, true);
    return;
  }
  const auto markMember = [&](std::uint32_t index) {
    markRead(type.member(index), path.subspan(1), first + type.firstLeafOf(index));
  };
  const ir::Inst* step = path.front();
  if (step == nullptr) {
    for (std::uint32_t index = 0; index < type.count; ++index) markMember(index);
  } else if (step->is(ir::Op::Key)) {
    markMember(type.fieldIndex(step));
  } else if (const std::uint64_t index = ir::knownBits(*step); index < type.count) {
    markMember(static_cast<std::uint32_t>(index));
  }
}

} // namespace

bool mayBeRead(const ir::Inst& global) {
  return !pathsRead(global).empty();
}

std::vector<bool> leavesRead(const ir::Inst& global, const Type& type) {
  std::vector<bool> isRead(type.leafCount);
  for (const ReadPath& path : pathsRead(global)) markRead(type, path, isRead.begin());
  return isRead;
}

} // namespace passproof::oracle
