#include <array>

#include "passproof/oracle/prover/terms/rules.h"

namespace passproof::oracle::prover {
namespace {

// Negation is a product with -1, and `not` an xor with it. Constants move outward and combine.
// clang-format off
constexpr auto kPatternRules = std::to_array<PatternRule>({
    {"(add x 0)",                        "x"},
    {"(add (add x a) b)",                "(add x (add a b))"},
    {"(add (add x a) y)",                "(add (add x y) a)"},
    {"(add x x)",                        "(mul x 2)"},
    {"(add (mul x a) x)",                "(mul x (add a 1))"},
    {"(add (mul x a) (mul x b))",        "(mul x (add a b))"},
    {"(add (add x y) (mul y -1))",       "x"},
    {"(add (add x (mul y -1)) y)",       "x"},

    {"(mul x 0)",                        "0"},
    {"(mul x 1)",                        "x"},
    {"(mul (mul x a) b)",                "(mul x (mul a b))"},
    {"(mul (add x a) b)",                "(add (mul x b) (mul a b))"},
    {"(mul (add x (mul y -1)) -1)",      "(add y (mul x -1))"},
    {"(mul (mul x a) y)",                "(mul (mul x y) a)"},

    {"(udiv x 1)",                       "x"},
    {"(sdiv x 1)",                       "x"},
    {"(sdiv x -1)",                      "(mul x -1)"},
    {"(srem x 1)",                       "0"},
    {"(urem x a)",                       "(and x (add a -1))", "(eq (and a (add a -1)) 0)"},

    {"(and x 0)",                        "0"},
    {"(and x x)",                        "x"},
    {"(and (and x a) b)",                "(and x (and a b))"},
    {"(and (and x y) y)",                "(and x y)"},
    {"(and (or x y) y)",                 "y"},
    {"(and (xor x -1) x)",               "0"},

    {"(or x 0)",                         "x"},
    {"(or x -1)",                        "-1"},
    {"(or x x)",                         "x"},
    {"(or (or x a) b)",                  "(or x (or a b))"},
    {"(or (or x y) y)",                  "(or x y)"},
    {"(or (and x y) y)",                 "y"},
    {"(or (xor x -1) x)",                "-1"},

    {"(xor x 0)",                        "x"},
    {"(xor x x)",                        "0"},
    {"(xor (xor x a) b)",                "(xor x (xor a b))"},
    {"(xor (xor x a) y)",                "(xor (xor x y) a)"},
    {"(xor (xor x y) y)",                "x"},

    {"(shl x a)",                        "(mul x (shl 1 a))"},
    {"(shl 0 x)",                        "0"},
    {"(lshr 0 x)",                       "0"},
    {"(ashr 0 x)",                       "0"},

    {"(eq x x)",                         "(eq 0 0)"},
    {"(eq (add x a) b)",                 "(eq x (add b (mul a -1)))"},
    {"(eq (xor x a) b)",                 "(eq x (xor a b))"},
    {"(eq (add x a) x)",                 "(eq a 0)"},
    {"(eq (add x a) (add x b))",         "(eq a b)"},
    {"(eq (or x a) b)",                  "(eq 0 1)", "(not (eq (and a b) a))"},

    {"(ult x x)",                        "(eq 0 1)"},
    {"(ult x 0)",                        "(eq 0 1)"},
    {"(ult x 1)",                        "(eq x 0)"},
    {"(ult -1 x)",                       "(eq 0 1)"},
    {"(ult a x)",                        "(not (ult x (add a 1)))", "(not (eq a -1))"},
    {"(slt x x)",                        "(eq 0 1)"},
    {"(slt a x)",                        "(not (slt x (add a 1)))", "(slt a (add a 1))"},
    {"(slt a x)",                        "(eq 0 1)", "(slt (add a 1) a)"},
    {"(slt x a)",                        "(eq 0 1)", "(slt a (add a -1))"},
});
// clang-format on

} // namespace

std::span<const PatternRule> patternRules() {
  return kPatternRules;
}

} // namespace passproof::oracle::prover
