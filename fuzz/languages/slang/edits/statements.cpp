#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "passproof/fuzz/languages/slang/edits/edits.h"

namespace passproof::fuzz::slang {
namespace {

constexpr std::string_view kAssignments = " = += -= *= /= %= &= |= ^= <<= >>= ";

/// From the loosest to the tightest.
constexpr std::array<std::string_view, 11> kOperators = {
    " || ",        " && ",    " | ",   " ^ ",     " & ",    " == != ",
    " < > <= >= ", " << >> ", " + - ", " * / % ", " is as "};

/// Leaves just `kept` of `whole`.
SourceEdit keepOnly(Span whole, Span kept) {
  return {{{whole.begin, kept.begin}}, {{kept.end, whole.end}}};
}

Span withoutBraces(const Outline& source, Span span) {
  const bool isBlock = source.at(span.begin) == "{" && source.after(span.begin) == span.end;
  return isBlock ? source.inside(span.begin) : span;
}

struct Expression {
  Span span;
  /// The operands that could stand in its place.
  std::vector<Span> operands;
  bool isWhole = false;
};

/// The two sides of the operator that is applied last, or the three parts of a `?:`.
std::vector<Span> sidesOf(const Outline& source, Span span) {
  if (const std::size_t question = source.find(span, " ? "); question != span.end) {
    const std::size_t colon = source.find({question, span.end}, " : ");
    if (colon == span.end) return {};
    return {{question + 1, colon}, {colon + 1, span.end}, {span.begin, question}};
  }
  for (const std::string_view marks : kOperators) {
    std::size_t last = span.end;
    for (std::size_t at = source.find(span, marks); at != span.end;
         at = source.find({at + 1, span.end}, marks)) {
      const bool followsValue =
          at != span.begin && (source.tokens()[at - 1].kind != Token::Kind::Mark ||
                               isOneOf(source.at(at - 1), " ) ] ++ -- "));
      if (followsValue) last = at;
    }
    if (last == span.end) continue;
    if (source.isWord(last)) return {{span.begin, last}};
    return {{span.begin, last}, {last + 1, span.end}};
  }
  if (isOneOf(source.at(span.begin), " - ~ ! ")) return {{span.begin + 1, span.end}};
  return {};
}

/// The values that a statement or a variable's declaration is made of.
std::vector<Span> wholeExpressionsOf(const Outline& source, const Item& item) {
  const Span rest = {item.start, source.find({item.start, item.span.end}, " ; ")};
  const std::string_view first = source.at(item.start);
  if (isOneOf(first, " if while switch for do ")) {
    std::vector<Span> conditions;
    for (std::size_t at = source.find(rest, " ( "); at != rest.end;
         at = source.find({source.after(at), rest.end}, " ( ")) {
      if (source.at(at - 1) != "for") conditions.push_back(source.inside(at));
    }
    return conditions;
  }
  if (first == "return") return {{item.start + 1, rest.end}};
  const std::size_t equals = source.find(rest, kAssignments);
  if (equals != rest.end) {
    std::vector<Span> parts = {{equals + 1, rest.end}};
    const std::size_t index = source.find({item.start, equals}, " [ ");
    if (index != equals && source.nameOf(item).empty()) parts.push_back(source.inside(index));
    return parts;
  }
  if (item.place != Item::Place::Body || !source.nameOf(item).empty() || first == "{") return {};
  return {rest};
}

/// Outer ones first.
std::vector<Expression> expressionsIn(const Outline& source) {
  std::vector<Expression> all;
  for (const Item& item : source.items()) {
    for (const Span span : wholeExpressionsOf(source, item)) {
      if (span.begin < span.end) all.push_back({.span = span, .isWhole = true});
    }
  }
  for (std::size_t next = 0; next < all.size(); ++next) {
    const Span span = all[next].span;
    std::vector<Span> operands = sidesOf(source, span);
    const bool hasOperator = !operands.empty();
    for (std::size_t at = span.begin; !hasOperator && at < span.end; at = source.after(at)) {
      const std::vector<Span> parts = source.listIn(source.inside(at));
      operands.insert(operands.end(), parts.begin(), parts.end());
    }
    std::erase_if(operands, [](Span operand) { return operand.begin >= operand.end; });
    for (const Span operand : operands) all.push_back({.span = operand});
    all[next].operands = std::move(operands);
  }
  return all;
}

/// Whether it is `0` already, or a list that other edits take apart.
bool isPlainEnough(const Outline& source, Span span) {
  return source.at(span.begin) == "{" || (span.size() == 1 && source.at(span.begin) == "0");
}

/// Whether it steps a variable, or names one of the file's functions, which could write anything.
bool mayWrite(const Outline& source, Span span) {
  const auto isCalled = [&](const Item& item) {
    const std::string_view name = source.nameOf(item);
    return item.place != Item::Place::Body && !name.empty() &&
           source.at(source.afterGenerics(item.name + 1)) == "(" && source.count(name, span) != 0;
  };
  return source.count("++", span) + source.count("--", span) != 0 ||
         std::ranges::any_of(source.items(), isCalled);
}

bool mayRead(const Outline& source, Span span) {
  for (std::size_t index = span.begin; index < span.end; ++index) {
    if (source.isWord(index)) return true;
  }
  return false;
}

/// Whether `value`, in the place of `name` within `scope`, could come to depend on what the
/// language leaves open: the order of operands, or one variable as two arguments of which one is
/// written.
bool wouldClash(const Outline& source, const std::vector<Expression>& expressions,
                std::string_view name, Span scope, Span value) {
  const Span file = {0, source.tokens().size()};
  const bool mayAlias = source.count("inout", file) + source.count("out", file) != 0 &&
                        source.isWord(value.begin) && source.at(value.end - 1) != ")";
  const auto clashes = [&](Span other) {
    return (mayRead(source, other) && mayWrite(source, value)) ||
           (mayRead(source, value) && mayWrite(source, other)) ||
           (mayAlias && source.count(source.at(value.begin), other) != 0);
  };
  for (const Expression& expression : expressions) {
    if (expression.span.begin < scope.begin || expression.span.end > scope.end) continue;
    const std::size_t uses = source.count(name, expression.span);
    for (const Span operand : expression.operands) {
      if (source.count(name, operand) < uses && clashes(operand)) return true;
    }
  }
  return false;
}

} // namespace

SourceEdits dropStatements(const Outline& source) {
  SourceEdits edits;
  for (const Item& item : source.items()) {
    const std::string_view name = source.nameOf(item);
    const bool isUsed = !name.empty() && source.count(name, {item.span.end, item.scope.end}) != 0;
    const bool endsFunction = source.at(item.start) == "return" && item.span.size() > 2 &&
                              item.span.end == item.scope.end &&
                              source.count("return", item.scope) == 1;
    if (item.place == Item::Place::Body && !isUsed && !endsFunction) edits.push_back({{item.span}});
  }
  // Users go before what they use.
  std::ranges::sort(edits, std::greater(), [](const SourceEdit& edit) {
    return std::pair(edit[0].span.end, edit[0].span.size());
  });
  return edits;
}

SourceEdits unwrapStatements(const Outline& source) {
  SourceEdits edits;
  for (const Item& item : source.items()) {
    if (item.place != Item::Place::Body) continue;
    const std::string_view first = source.at(item.start);
    const auto keep = [&](Span body) {
      if (body.begin < body.end) edits.push_back(keepOnly(item.span, withoutBraces(source, body)));
    };
    if (first == "{") keep({item.start, item.span.end});
    if (item.start + 1 >= item.span.end) continue;
    const std::size_t past = source.after(item.start + 1);
    if (first == "do") keep({item.start + 1, past});
    if (isOneOf(first, " for while switch ")) keep({past, item.span.end});
    if (first != "if") continue;
    const std::size_t otherwise = source.find({past, item.span.end}, " else ");
    keep({past, otherwise});
    keep({otherwise + 1, item.span.end});
    if (otherwise != item.span.end) edits.push_back({{{otherwise, item.span.end}}});
  }
  return edits;
}

SourceEdits inlineVariables(const Outline& source) {
  SourceEdits edits;
  const std::vector<Expression> expressions = expressionsIn(source);
  for (const Item& item : source.items()) {
    const std::string_view name = source.nameOf(item);
    if (name.empty() || source.at(item.name + 1) != "=" || item.name + 3 >= item.span.end) continue;
    const Span rest = {item.span.end, item.scope.end};
    const Span value = {item.name + 2, item.span.end - 1};
    const bool isAlias = value.size() == 1 || source.at(item.start) == "typealias";
    if ((source.count(name, rest) != 1 && !isAlias) || source.at(value.begin) == "{") continue;
    if (source.at(item.start) != "typealias" &&
        wouldClash(source, expressions, name, rest, value)) {
      continue;
    }
    const std::string text = source.textOf(value);
    SourceEdit& edit = edits.emplace_back(SourceEdit{{item.span}});
    for (std::size_t index = rest.begin; index < rest.end; ++index) {
      if (source.at(index) != name) continue;
      edit.push_back(
          {{index, index + 1}, sidesOf(source, value).empty() ? text : "(" + text + ")"});
    }
  }
  return edits;
}

SourceEdits zeroWholeExpressions(const Outline& source) {
  SourceEdits edits;
  for (const Expression& expression : expressionsIn(source)) {
    const Span span = expression.span;
    const bool isStatement = span.begin == 0 || isOneOf(source.at(span.begin - 1), " ; { } ");
    if (expression.isWhole && !isStatement && span.size() > 1 && !isPlainEnough(source, span)) {
      edits.push_back({{span, "0"}});
    }
  }
  return edits;
}

SourceEdits keepOperands(const Outline& source) {
  SourceEdits edits;
  for (const Expression& expression : expressionsIn(source)) {
    if (source.at(expression.span.begin) == "{") continue;
    for (const Span operand : expression.operands) {
      if (source.at(operand.begin - 1) != "[") edits.push_back(keepOnly(expression.span, operand));
    }
  }
  return edits;
}

SourceEdits zeroOperands(const Outline& source) {
  SourceEdits edits;
  for (const Expression& expression : expressionsIn(source)) {
    const Span span = expression.span;
    if ((!expression.isWhole || span.size() == 1) && !isPlainEnough(source, span)) {
      edits.push_back({{span, "0"}});
    }
  }
  return edits;
}

} // namespace passproof::fuzz::slang
