#include "passproof/fuzz/languages/slang/outline.h"

#include <algorithm>

namespace passproof::fuzz::slang {
namespace {

constexpr std::string_view kTypeKeywords = " struct class interface enum extension cbuffer ";
constexpr std::string_view kStatementKeywords =
    " if else for while do switch case default return break continue discard throw defer try ";

} // namespace

Outline::Outline(std::string_view source)
    : tokens_(tokenize(source)), closers_(closersOf(tokens_)) {
  addItems({0, tokens_.size()}, Item::Place::File);
  // The list grows meanwhile.
  for (std::size_t index = 0; index < items_.size(); ++index) { // NOLINT(modernize-loop-convert)
    addItemsWithin(Item(items_[index]));
  }
}

std::string_view Outline::at(std::size_t index) const {
  return index < tokens_.size() ? std::string_view(tokens_[index].text) : "";
}

bool Outline::isWord(std::size_t index) const {
  return index < tokens_.size() && tokens_[index].kind == Token::Kind::Word;
}

Span Outline::inside(std::size_t index) const {
  return {index + 1, std::max(closers_.at(index), index + 1)};
}

std::size_t Outline::afterGenerics(std::size_t index) const {
  constexpr std::size_t kLongest = 256;
  if (at(index) != "<" || index == 0 || !isWord(index - 1)) return index;
  int depth = 0;
  for (std::size_t next = index; next < std::min(tokens_.size(), index + kLongest);
       next = after(next)) {
    if (isOneOf(at(next), " ; { } ) ] && || ? == != <= >= ")) break;
    if (at(next) == "<") ++depth;
    if (isOneOf(at(next), " > >> ")) depth -= static_cast<int>(at(next).size());
    if (depth <= 0) return depth == 0 ? next + 1 : index;
  }
  return index;
}

std::size_t Outline::find(Span span, std::string_view marks) const {
  for (std::size_t index = span.begin; index < span.end;) {
    const std::size_t past = afterGenerics(index);
    if (past == index && isOneOf(at(index), marks)) return index;
    index = std::max(past, after(index));
  }
  return span.end;
}

std::vector<Span> Outline::listIn(Span span) const {
  std::vector<Span> parts;
  while (span.begin < span.end) {
    parts.push_back({span.begin, find(span, " , ")});
    span.begin = parts.back().end + 1;
  }
  return parts;
}

std::size_t Outline::count(std::string_view text, Span span) const {
  std::size_t found = 0;
  for (std::size_t index = span.begin; index < span.end; ++index)
    found += at(index) == text ? 1 : 0;
  return found;
}

std::string Outline::textOf(Span span) const {
  std::string text;
  for (std::size_t index = span.begin; index < span.end; ++index) {
    if (index != span.begin && tokens_[index].followsSpace) text += ' ';
    text += at(index);
  }
  return text;
}

std::string_view Outline::nameOf(const Item& item) const {
  return item.name < item.span.end ? at(item.name) : "";
}

bool Outline::hasAttribute(const Item& item, std::string_view name) const {
  return count(name, {item.span.begin, item.start}) != 0;
}

std::size_t Outline::endOfItem(Span rest) const {
  if (tokens_[rest.begin].kind == Token::Kind::Directive) return rest.begin + 1;
  if (isOneOf(at(rest.begin), " case default ")) return std::min(find(rest, " : ") + 1, rest.end);
  bool awaitsWhile = false;
  bool hasValue = false;
  for (std::size_t index = rest.begin; index < rest.end; index = after(index)) {
    index = std::min(afterGenerics(index), rest.end - 1);
    const std::string_view next = at(after(index));
    awaitsWhile = at(index) == "do" || (awaitsWhile && at(index) != "while");
    hasValue = isOneOf(at(index), " = return ") || (hasValue && at(index) != ";");
    const bool ends = at(index) == ";" || (at(index) == "{" && !hasValue && next != ";");
    if (ends && !isOneOf(next, " else catch ") && !(awaitsWhile && next == "while")) {
      return after(index);
    }
  }
  return rest.end;
}

/// The last word before the parameters, the value or the body, unless it is the only one.
std::size_t Outline::findName(const Item& item) const {
  const Span head = {item.start, find({item.start, item.span.end}, " ( { = ; : , where ")};
  if (isOneOf(at(head.begin), kStatementKeywords) || find(head, " extension import ") != head.end) {
    return item.span.end;
  }
  std::size_t name = item.span.end;
  for (std::size_t index = head.begin; index < head.end;
       index = std::max(afterGenerics(index), after(index))) {
    const bool isPart = isOneOf(at(index), " . :: [ * ") || afterGenerics(index) != index;
    if (!isWord(index) && !isPart) return item.span.end;
    if (isWord(index) && index != head.begin && !isOneOf(at(index - 1), " . :: ")) name = index;
  }
  return name;
}

void Outline::addItems(Span scope, Item::Place place) {
  for (Span rest = scope; rest.begin < rest.end;) {
    Item item{.span = {rest.begin, std::min(endOfItem(rest), rest.end)},
              .place = place,
              .scope = scope,
              .start = rest.begin};
    while (item.start + 1 < item.span.end && at(item.start) == "[") {
      item.start = std::min(after(item.start), item.span.end - 1);
    }
    item.name = findName(item);
    items_.push_back(item);
    rest.begin = item.span.end;
  }
}

void Outline::addItemsWithin(const Item& item) {
  const Span head = {item.start, find({item.start, item.span.end}, " ( { = ")};
  Item::Place place = find(head, kTypeKeywords) != head.end ? Item::Place::Type : Item::Place::Body;
  if (at(item.start) == "namespace") place = Item::Place::File;
  if (find(head, " enum ") != head.end) return;
  for (std::size_t index = item.start; index < item.span.end; index = after(index)) {
    // Other braces hold a list of values.
    if (at(index) == "{" && (index == 0 || !isOneOf(at(index - 1), " = return "))) {
      addItems(inside(index), place);
    }
  }
}

} // namespace passproof::fuzz::slang
