#pragma once

#include <fmt/core.h>

#include "support.h"

namespace passproof::test {

/// A program that applies every integer opcode at one width, with operands of mixed signedness.
/// It is defined on every input. Lanes are 1 or 2; it reads 12 words, and writes under 256.
inline std::string integerSweep(unsigned width, unsigned lanes) {
  const auto typeOf = [&](char kind, unsigned bits) {
    const std::string scalar = fmt::format("{}{}", kind, bits);
    return lanes == 1 ? scalar : fmt::format("vec<{}, {}>", scalar, lanes);
  };
  const std::string plain = typeOf('u', width);
  const std::string signs = typeOf('i', width);
  std::string text = fmt::format(R"(
    global @from: ptr<array<{0}, 3>, storage> [binding(0, 0)]
    global @to: ptr<unsized<{0}>, storage> [binding(0, 1)]
    func @main() -> void [entry] {{
      %all: array<{0}, 3> = load @from
  )",
                                 typeOf('u', 64));
  for (unsigned index = 0; index < 3; ++index) {
    text += fmt::format("%w{0}: {1} = extract %all, {0}\n%{2}: {3} = uconvert %w{0}\n", index,
                        typeOf('u', 64), "abc"[index], index == 0 ? signs : plain);
  }
  text += fmt::format(R"(
    %ones: {0} = {5} 1u{1}
    %mask: {0} = {5} {2}u{1}
    %amount: {0} = and %c, %mask
    %even: {0} = shl %b, %ones
    %two: {0} = add %ones, %ones
    %divisor: {0} = or %even, %two
    %natural: {0} = lshr %a, %ones
    %positive: {0} = lshr %divisor, %ones
    %ulow: {0} = umin %b, %c
    %slow: {0} = smin %b, %c
    %third: u64 = extract %all, 2{3}
    %wideCount: u64 = urem %third, {4}u64
    %count: u8 = uconvert %wideCount
    %room: u64 = sub {1}u64, %wideCount
    %offset: u64 = lshr %room, 1
  )",
                      plain, width, width - 1, lanes == 1 ? "" : ", 0", width + 1,
                      lanes == 1 ? "uconvert" : "splat");

  unsigned position = 0;
  const auto apply = [&](std::initializer_list<const char*> ops, const char* operands) {
    for (const char* op : ops) {
      text += fmt::format("%r{0}: {1} = {2} {3}\n%x{0}: {4} = {5}convert %r{0}\n"
                          "%p{0}: ptr<{4}, storage> = address @to, {0}\nstore %p{0}, %x{0}\n",
                          position, position % 2 == 0 ? signs : plain, op, operands,
                          typeOf('u', 64), "us"[position / 2 % 2]);
      ++position;
    }
  };
  apply({"neg", "not", "sabs", "ssign", "popcount", "bitreverse", "find_lsb", "find_umsb",
         "find_smsb"},
        "%a");
  apply(
      {"add", "sub", "mul", "umulhi", "smulhi", "umin", "umax", "smin", "smax", "and", "or", "xor"},
      "%a, %b");
  apply({"udiv", "urem", "sdiv"}, "%a, %divisor");
  // Vulkan leaves these open for a negative operand.
  apply({"srem", "smod"}, "%natural, %positive");
  apply({"shl", "lshr", "ashr"}, "%a, %amount");
  apply({"uclamp"}, "%a, %ulow, %b");
  apply({"sclamp"}, "%a, %slow, %b");
  apply({"bit_uextract", "bit_sextract"}, "%a, %offset, %count");
  apply({"bit_insert"}, "%a, %b, %offset, %count");
  return "passproof-ir 1\n" + text + "return\n}\n";
}

} // namespace passproof::test
