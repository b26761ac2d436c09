#include "passproof/fuzz/compilers/result.h"

#include <algorithm>

namespace passproof::fuzz {

bool Result::ranOutOfTime() const {
  return judgement.ranOutOfTime() ||
         std::ranges::any_of(steps, [](const Step& one) { return one.judgement.ranOutOfTime(); });
}

} // namespace passproof::fuzz
