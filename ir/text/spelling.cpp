#include "passproof/ir/text/spelling.h"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::ir::text {
namespace {

template <typename Number, typename... Base>
bool readWhole(std::string_view digits, Number& value, Base... base) {
  const char* first = std::to_address(digits.begin());
  const auto [end, error] = std::from_chars(first, first + digits.size(), value, base...);
  return error == std::errc() && end == first + digits.size();
}

std::string spellFloat(std::uint64_t bits, unsigned width) {
  const double value = floatFromBits(bits, width);
  if (!std::isfinite(value)) return fmt::format("f{}({:#x})", width, bits);
  std::string digits =
      width == 64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return width == 32 ? digits : fmt::format("{}f{}", digits, width);
}

std::optional<std::uint64_t> floatBits(std::string_view digits, unsigned width) {
  double value = 0;
  if (float narrow = 0; width == 32) {
    // Rounding by way of a double could round twice.
    if (!readWhole(digits, narrow)) return std::nullopt;
    value = narrow;
  } else if (!readWhole(digits, value)) {
    return std::nullopt;
  }
  const std::uint64_t bits = floatToBits(value, width);
  return std::isfinite(floatFromBits(bits, width)) ? std::optional(bits) : std::nullopt;
}

std::optional<std::uint64_t> integerBits(std::string_view digits, Inst* type) {
  const bool negative = digits.starts_with('-');
  if (negative) digits.remove_prefix(1);
  const bool hex = digits.starts_with("0x");
  std::uint64_t magnitude = 0;
  if (!readWhole(digits.substr(hex ? 2 : 0), magnitude, hex ? 16 : 10)) return std::nullopt;

  const unsigned width = bitWidth(type);
  std::uint64_t most = isSigned(type) && !hex ? signBit(width) - 1 : lowMask(width);
  if (negative) most = isSigned(type) ? signBit(width) : 0;
  if (magnitude > most) return std::nullopt;
  return negative ? ~magnitude + 1 : magnitude;
}

} // namespace

std::string spellString(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
      result += c;
    } else {
      result += fmt::format("\\{:02x}", static_cast<unsigned char>(c));
    }
  }
  return result + '"';
}

std::string spellScalarType(Inst* type) {
  if (type->is(Op::BoolType)) return "bool";
  const char* letter = isSigned(type) ? "i" : "u";
  return (type->is(Op::FloatType) ? "f" : letter) + std::to_string(bitWidth(type));
}

Inst* findScalarType(Module& module, std::string_view word) {
  if (word == "bool") return boolType(module);
  unsigned width = 0;
  if (word.size() < 2 || word[1] == '0' || !readWhole(word.substr(1), width)) return nullptr;
  if (width != 8 && width != 16 && width != 32 && width != 64) return nullptr;
  if (word[0] == 'u' || word[0] == 'i') return intType(module, width, word[0] == 'i');
  return word[0] == 'f' && width != 8 ? floatType(module, width) : nullptr;
}

std::string spellLiteral(const Inst& literal) {
  constexpr std::uint64_t kLargestDecimal = 99'999;
  Inst* type = literal.type();
  const std::uint64_t bits = literal.bits();
  if (!isScalar(type)) return fmt::format("literal({:#x})", bits);
  if (isBoolLike(type)) return bits != 0 ? "true" : "false";
  const unsigned width = bitWidth(type);
  if (isFloatLike(type)) return spellFloat(bits, width);
  if (isSigned(type)) return std::to_string(signExtend(bits, width)) + spellScalarType(type);
  std::string digits = bits <= kLargestDecimal ? std::to_string(bits) : fmt::format("{:#x}", bits);
  return width == 32 ? digits : digits + spellScalarType(type);
}

Inst* readNumber(Module& module, std::string_view number, Position position) {
  const bool hex = number.find("0x") <= 1;
  const std::size_t suffix = number.find_first_of(hex ? "ui" : "uif");
  const std::string_view digits = number.substr(0, suffix);

  Inst* type = nullptr;
  if (suffix != std::string_view::npos) {
    type = findScalarType(module, number.substr(suffix));
    if (type == nullptr) throw Error(fmt::format("`{}` has an unknown suffix", number), position);
  } else if (!hex && digits.find_first_of(".eE") != std::string_view::npos) {
    type = floatType(module, 32);
  } else {
    type = intType(module, 32, number.starts_with('-'));
  }
  const auto bits =
      isFloatLike(type) ? floatBits(digits, bitWidth(type)) : integerBits(digits, type);
  if (!bits) {
    throw Error(fmt::format("`{}` is no number that fits {}", number, spellScalarType(type)),
                position);
  }
  return literal(type, *bits);
}

} // namespace passproof::ir::text
