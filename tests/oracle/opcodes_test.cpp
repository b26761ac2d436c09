// Each lanewise opcode against values worked out without the interpreter's own arithmetic.

#include <functional>
#include <optional>
#include <set>

#include "passproof/oracle/interpreter/interpreter.h"
#include "support.h"

namespace passproof::oracle::tests {
namespace {

struct OpcodeCase {
  const char* type;
  const char* instruction;
  /// The result's words, as `show` gives them.
  const char* expected;
};

constexpr const char* kByZero = "ub: division by zero";
constexpr const char* kByMinusOne = "ub: division of the least signed value by -1";
constexpr const char* kWraps = "ub: overflow under a no-wrap flag";
constexpr const char* kDoesNotFit = "ub: a float that does not fit its integer";
constexpr const char* kAnyNan = "0x7f800000?0x807fffff";

const std::vector<OpcodeCase> kOpcodeCases = {
    {"u32", "add 0xffffffff, 2", "1"},
    {"u64", "add 0xffffffffu64, 1u64", "0 1"},
    {"u32", "add nuw 0xffffffff, 1", kWraps},
    {"u32", "add nsw 0xffffffff, 1", "0"},
    {"u64", "add nsw 0x7fffffffffffffffu64, 1u64", kWraps},
    {"u16", "sub 0u16, 1u16", "65535"},
    {"u64", "sub nuw 0u64, 1u64", kWraps},
    {"u32", "mul 0x10001, 0x10001", "131073"},
    {"u64", "mul nuw 0x100000000u64, 0x100000000u64", kWraps},
    {"i64", "mul nsw -4294967296i64, 2147483648i64", "0 2147483648"},
    {"u32", "umulhi 0xffffffff, 0xffffffff", "4294967294"},
    {"u64", "umulhi 0x8000000000000000u64, 6u64", "3 0"},
    {"u32", "smulhi 0xffffffff, 2", "4294967295"},
    {"u64", "smulhi 0x8000000000000000u64, 0x8000000000000000u64", "0 1073741824"},
    {"u64", "udiv 0xffffffffffffffffu64, 0x100000000u64", "4294967295 0"},
    {"u32", "udiv 1, 0", kByZero},
    {"u32", "sdiv -7, 2", "4294967293"},
    {"u32", "sdiv 0x80000000, -1", kByMinusOne},
    {"u32", "urem -7, 2", "1"},
    {"u32", "srem -7, 2", "4294967295"},
    {"u64", "srem 0x8000000000000000u64, -1i64", kByMinusOne},
    {"u32", "smod -7, 2", "1"},
    {"u32", "smod 7, -2", "4294967295"},
    {"u32", "neg 1", "4294967295"},
    {"u32", "neg nsw 0x80000000", kWraps},
    {"u32", "sabs 0x80000000", "2147483648"},
    {"u64", "ssign -9i64", "4294967295 4294967295"},
    {"u32", "umin -1, 3", "3"},
    {"u32", "umax -1, 3", "4294967295"},
    {"u32", "smin 0xffffffff, 3", "4294967295"},
    {"u32", "smax 0xffffffff, 3", "3"},
    {"u32", "uclamp -1, 2, 5", "5"},
    {"u32", "uclamp 3, 5, 2", "undef"},
    {"u32", "sclamp -9, -2, 5", "4294967294"},
    {"u32", "sclamp 0, 5, -2", "undef"},
    {"bool", "not true", "0"},
    {"u16", "not 1u16", "65534"},
    {"u32", "and 12, 10", "8"},
    {"u32", "or 12, 10", "14"},
    {"bool", "xor true, true", "0"},
    {"u64", "shl 3u64, 63u8", "0 2147483648"},
    {"u32", "shl 1, 32", "undef"},
    {"u32", "shl 1, 0x100000000u64", "undef"},
    {"u32", "shl nsw 1, 31", kWraps},
    {"u32", "shl nuw 1, 31", "2147483648"},
    {"u64", "lshr 0x8000000000000000u64, 63", "1 0"},
    {"u32", "ashr 0x80000000, 31", "4294967295"},
    {"u64", "popcount -1i64", "64 0"},
    {"u32", "bitreverse 6", "1610612736"},
    {"u32", "find_lsb 40", "3"},
    {"u32", "find_lsb 0", "4294967295"},
    {"u32", "find_umsb 0x80000001", "31"},
    {"u32", "find_smsb -1", "4294967295"},
    {"u32", "find_smsb -5", "2"},
    {"u32", "bit_insert 0xffff, 2, 4, 4", "65327"},
    {"u32", "bit_insert 7, 9, 0, 32", "9"},
    {"u64", "bit_insert 7u64, 9u64, 64, 0", "7 0"},
    {"u32", "bit_insert 7, 9, 1, 32", "undef"},
    {"u32", "bit_uextract 0xabcd, 4, 8", "188"},
    {"u32", "bit_uextract 1, 0xffffffff, 2", "undef"},
    {"u32", "bit_sextract 0xabcd, 4, 8", "4294967228"},
    {"u32", "bit_sextract -1, 32, 0", "0"},
    {"vec<u32, 2>", "bit_uextract const<vec<u32, 2>>(0x12, 0x34), 4, 4", "1 3"},
    {"bool", "eq -1, 0xffffffff", "1"},
    {"bool", "ne true, false", "1"},
    {"bool", "ult 1u64, 0x8000000000000000u64", "1"},
    {"bool", "ule 2, 2", "1"},
    {"bool", "ugt -1, 1", "1"},
    {"bool", "uge 1, -1", "0"},
    {"bool", "slt 1u64, 0x8000000000000000u64", "0"},
    {"bool", "sle 0x8000u16, 0u16", "1"},
    {"bool", "sgt -1, 1", "0"},
    {"bool", "sge 1, 1", "1"},
    {"f32", "fadd 16777216.0, 1.0", "1266679808"},
    {"f32", "fadd 16777218.0, 1.0", "1266679810"},
    {"f16", "fadd 2048.0f16, 3.0f16", "26626"},
    {"f32", "fsub f32(0x7f800000), f32(0x7f800000)", kAnyNan},
    {"f64", "fmul 1.5f64, -2.0f64", "0 3221749760"},
    {"f32", "fmul f32(1), 2.0", "2"},
    {"f32", "fdiv 1.0, 3.0", "1051372203"},
    {"f32", "fdiv -1.0, 0.0", "4286578688"},
    {"f32", "fneg 0.0", "2147483648"},
    {"f32", "fabs -2.0", "1073741824"},
    {"f32", "fmin 0.0, -0.0", "0"},
    {"f32", "fmin 1.0, f32(0x7fc00000)", "undef"},
    {"f32", "fmax -0.0, 0.0", "2147483648"},
    // (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which is lost unless fused.
    {"f32", "fma f32(0x3f800800), f32(0x3f800800), f32(0xbf801000)", "864026624"},
    {"f32", "floor -0.5", "3212836864"},
    {"f32", "ceil -0.5", "2147483648"},
    {"f32", "trunc -1.75", "3212836864"},
    {"f32", "round_even 2.5", "1073741824"},
    {"f32", "math \"pow\", 2.0, 10.0", "1149239296"},
    {"f32", "math \"fmod\", -7.0, 4.0", "1065353216"},
    {"f32", "math \"sqrt\", -1.0", "undef"},
    {"bool", "feq 0.0, -0.0", "1"},
    {"bool", "fne f32(0x7fc00000), f32(0x7fc00000)", "1"},
    {"bool", "flt -1.0, -2.0", "0"},
    {"bool", "fle f32(0x7fc00000), 1.0", "0"},
    {"bool", "fgt 1.0f16, 0.5f16", "1"},
    {"bool", "fge 1.0f64, 1.0f64", "1"},
    {"bool", "is_nan f16(0x7c01)", "1"},
    {"bool", "is_inf f32(0xff800000)", "1"},
    {"u64", "uconvert -1", "4294967295 0"},
    {"u8", "uconvert 0x1234", "52"},
    {"u64", "sconvert 0x80u8", "4294967168 4294967295"},
    {"f16", "fconvert 65520.0", "31744"},
    {"f64", "fconvert f16(1)", "0 1047527424"},
    // 2^63 + 2^39 + 1 rounds up, but down if it goes through a double.
    {"f32", "utof 0x8000008000000001u64", "1593835521"},
    {"f32", "stof 0xffu8", "3212836864"},
    {"u32", "ftou -0.75", "0"},
    {"u32", "ftou -1.0", kDoesNotFit},
    {"u32", "ftou 4294967296.0", kDoesNotFit},
    {"u64", "ftou 9223372036854775808.0", "0 2147483648"},
    {"u32", "ftos -2147483648.0", "2147483648"},
    {"u32", "ftos 2147483648.0", kDoesNotFit},
    {"u32", "ftos f32(0x7fc00000)", kDoesNotFit},
    {"u32", "bitcast const<vec<i16, 2>>(-2i16, 3i16)", "262142"},
    {"vec<u16, 4>", "bitcast 0x0004000300020001u64", "1 2 3 4"},
    {"f32", "bitcast 0x7f800001", "2139095041"},
    {"vec<u32, 2>",
     "select const<vec<bool, 2>>(true, false), const<vec<u32, 2>>(1, 2), const<vec<u32, 2>>(3, 4)",
     "1 4"},
};

TEST(Opcodes, GiveTheirKnownValues) {
  std::set<ir::Op> covered;
  for (const OpcodeCase& row : kOpcodeCases) {
    const ir::Module module = moduleOf(fmt::format(
        "func @f() -> {0} [export] {{\n%r: {0} = {1}\nreturn %r\n}}", row.type, row.instruction));
    const ir::Inst& func = *module.find("f");
    covered.insert(func.firstChild()->firstChild()->op());
    EXPECT_EQ(show(run(func, {}), "result"), row.expected) << row.instruction;
  }
  for (const ir::OpInfo& row : ir::allOps()) {
    EXPECT_TRUE(!ir::isLanewise(row.op) || covered.contains(row.op)) << row.text << " has no case";
  }
}

/// The result on two bytes, each read as unsigned and as signed; none if it is not defined.
using ByteReference = std::function<std::optional<int>(int a, int b, int sa, int sb)>;

void checkAllBytes(const std::string& opcode, const ByteReference& reference) {
  const ir::Module module = moduleOf(
      "func @f(%a: u8, %b: u8) -> u8 [export] {\n%r: u8 = " + opcode + " %a, %b\nreturn %r\n}");
  Interpreter interpreter(*module.find("f"));
  Observation seen;
  Input input = {{"arg.0", {0}}, {"arg.1", {0}}};
  std::uint32_t& first = input["arg.0"][0];
  std::uint32_t& second = input["arg.1"][0];
  for (int a = 0; a < 256; ++a) {
    // Every fifth value, and all near the ends of both ranges.
    for (int b = 0; b < 256; b += b % 128 < 10 || b % 128 > 119 ? 1 : 5) {
      first = a;
      second = b;
      interpreter.run(input, {.maxSteps = 100}, seen);
      std::optional<int> actual;
      if (seen.finished() && seen.regions[0].words[0].doubt == 0) {
        actual = static_cast<int>(seen.regions[0].words[0].bits);
      }
      std::optional<int> expected = reference(a, b, a < 128 ? a : a - 256, b < 128 ? b : b - 256);
      if (expected) *expected &= 255;
      if (actual != expected) FAIL() << opcode << " " << a << ", " << b;
    }
  }
}

std::optional<int> onlyIf(bool isDefined, int value) {
  return isDefined ? std::optional(value) : std::nullopt;
}

TEST(Opcodes, AgreeWithPlainArithmeticOnBytes) {
  const auto fitsSigned = [](int value) { return onlyIf(value >= -128 && value < 128, value); };
  const auto fitsUnsigned = [](int value) { return onlyIf(value >= 0 && value < 256, value); };
  const auto divides = [](int sa, int sb) { return sb != 0 && (sa != -128 || sb != -1); };
  checkAllBytes("add nsw", [&](int, int, int sa, int sb) { return fitsSigned(sa + sb); });
  checkAllBytes("sub nuw", [&](int a, int b, int, int) { return fitsUnsigned(a - b); });
  checkAllBytes("mul nsw", [&](int, int, int sa, int sb) { return fitsSigned(sa * sb); });
  checkAllBytes("mul nuw", [&](int a, int b, int, int) { return fitsUnsigned(a * b); });
  checkAllBytes("smulhi", [](int, int, int sa, int sb) { return sa * sb >> 8; });
  checkAllBytes("sdiv", [&](int, int, int sa, int sb) {
    return divides(sa, sb) ? std::optional(sa / sb) : std::nullopt;
  });
  checkAllBytes("smod", [&](int, int, int sa, int sb) {
    return divides(sa, sb) ? std::optional((sa % sb + sb) % sb) : std::nullopt;
  });
  checkAllBytes("ashr", [](int, int b, int sa, int) { return onlyIf(b < 8, sa >> b % 8); });
  checkAllBytes("shl nsw", [&](int, int b, int sa, int) {
    return b < 8 ? fitsSigned(sa * (1 << b)) : std::nullopt;
  });
}

} // namespace
} // namespace passproof::oracle::tests
