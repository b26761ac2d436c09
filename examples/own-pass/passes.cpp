#include "divide_by_shift.h"

std::vector<passproof::Pass> passproof::ownPasses() {
  return {
      {.name = "divide-by-shift", .help = "Divide by a power of two", .run = divideByShift},
  };
}
