#include "passproof/oracle/interpreter/others.h"

#include "passproof/oracle/interpreter/code.h"
#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {
namespace {

std::uint32_t wordUnder(const Input& input, const std::string& key, std::size_t index) {
  const auto found = input.find(key);
  return found != input.end() && index < found->second.size() ? found->second[index] : 0;
}

} // namespace

std::uint64_t Others::hashAt(std::uint32_t meeting) const {
  return Choice::scramble(joinHalves(seed, meeting));
}

Others othersOf(const Input& input) {
  return {.input = &input,
          .seed = wordUnder(input, kOthersKey, 0),
          .writeBuffers = wordUnder(input, kOthersKey, 1) != 0,
          .isAlone = wordUnder(input, "builtin.SubgroupSize", 0) <= 1 &&
                     wordUnder(input, "builtin.SubgroupLocalInvocationId", 0) == 0};
}

Cell leftByOthers(const Type& type, std::uint64_t hash) {
  if (!type.is(ir::Op::FloatType)) return {hash % (type.width == 1 ? 2 : 4)};
  return {ir::floatToBits(0.25 * static_cast<double>(1 + hash % 16), type.width)};
}

} // namespace passproof::oracle
