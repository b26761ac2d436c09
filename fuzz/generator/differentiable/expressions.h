#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passproof/fuzz/generator/byte_source.h"

namespace passproof::fuzz::differentiable {

enum class Kind : std::uint8_t { Float, Pair, Triple, Matrix, Array, Record, Records };
inline constexpr std::size_t kKindCount = 7;

/// As a variable's declaration, such as `float a[2]`.
std::string declare(Kind kind, const std::string& name);

struct Variable {
  Kind kind = Kind::Float;
  std::string name;
};

/// A part of a variable, which can be read and assigned.
using Part = Variable;

/// What a function's expressions can use.
struct Scope {
  std::vector<Variable> variables;
  /// Each is between 0 and 3.
  std::vector<std::string> integers;
  /// Each takes two floats and an integer, and gives a float.
  std::vector<std::string> helpers;
};

class Expressions {
public:
  /// With `mayRound`, it also calls core functions whose results are not whole.
  Expressions(ByteSource& source, bool mayRound) : source_(source), mayRound_(mayRound) {}

  std::string of(Kind kind, const Scope& scope, unsigned depth);
  /// Its kind is `kind`, if the variable that is drawn has such a part.
  Part part(const Scope& scope, Kind kind);
  /// Below `bound`.
  std::string index(const Scope& scope, unsigned bound);
  std::string condition(const Scope& scope);

private:
  std::string constant();
  std::string number(const Scope& scope, unsigned depth);
  std::string call(const Scope& scope, unsigned depth);
  std::string composite(Kind kind, const Scope& scope, unsigned depth);
  /// Fills each `$` in turn with an expression of the next kind.
  std::string fill(std::string_view form, std::initializer_list<Kind> kinds, const Scope& scope,
                   unsigned depth);

  ByteSource& source_;
  bool mayRound_;
};

} // namespace passproof::fuzz::differentiable
