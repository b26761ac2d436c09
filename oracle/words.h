#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// What goes into a run and comes out of it, as 32-bit words under these keys:
//   SET.BINDING, push     a buffer's bytes; the number of words is its length
//   spec.ID               a specialisation constant; without it, the default holds
//   builtin.NAME          a built-in input; without it, zeros
//   in.LOCATION           a stage input; likewise
//   out.LOCATION          a stage output. Built-in ones are under builtin.NAME
//   discarded             whether a fragment was discarded, which leaves it no stage outputs
//   effects               the volatile accesses, in order
//   memory, texels        what was written by address, and to images
//   arg.N, result         an exported function's arguments and result
// launch_keys.h has the keys that say which invocations run.
// Outside buffers, each scalar takes one zero-extended word, or two (low first) if it has 64 bits.

namespace passproof::oracle {

struct Word {
  std::uint32_t bits = 0;
  /// The bits that have no one right value. They are 0 in `bits`.
  std::uint32_t undefined = 0;

  bool operator==(const Word&) const = default;
};

using Input = std::map<std::string, std::vector<std::uint32_t>>;
using Output = std::map<std::string, std::vector<Word>>;

} // namespace passproof::oracle
