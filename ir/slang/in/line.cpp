#include "passproof/ir/slang/in/line.h"

#include <algorithm>
#include <string>

#include "passproof/ir/limits.h"

namespace passproof::ir::slang::in {
namespace {

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter) {
  return isDigit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_';
}

bool startsNumber(std::string_view text) {
  return !text.empty() && (isDigit(text.front()) || text.front() == '-' ||
                           text.starts_with("inf : ") || text.starts_with("nan : "));
}

} // namespace

void LineParser::fail(std::string_view expected) const {
  const auto column = static_cast<std::uint32_t>(length_ - rest_.size() + 1);
  throw Error("expected " + std::string(expected), {.line = line_, .column = column});
}

Node& LineParser::add(Node::Kind kind) {
  if (nodes_->size() == kMostTextOperands) throw PastLimit(kMostTextOperands, "operands");
  Node& node = nodes_->emplace_back();
  node.kind = kind;
  node.line = line_;
  node.syntax = syntax_;
  return node;
}

bool LineParser::take(std::string_view start) {
  if (!rest_.starts_with(start)) return false;
  rest_.remove_prefix(start.size());
  return true;
}

void LineParser::expect(std::string_view start) {
  if (!take(start)) fail('`' + std::string(start) + '`');
}

std::string_view LineParser::word() {
  const auto length = std::ranges::find_if_not(rest_, isWordLetter) - rest_.begin();
  if (length == 0) fail("a name");
  const std::string_view found = rest_.substr(0, static_cast<std::size_t>(length));
  rest_.remove_prefix(found.size());
  return found;
}

std::string_view LineParser::definedName() {
  if (take("_")) return {};
  expect("%");
  return word();
}

std::string_view LineParser::quoted() {
  std::size_t end = 0;
  while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
  if (end >= rest_.size()) fail("a closing quote");
  const std::string_view contents = rest_.substr(0, end);
  rest_.remove_prefix(end + 1);
  return contents;
}

void LineParser::operands(Node& node) {
  if (!take("(") || take(")")) return;
  do {
    take(" ");
    node.slots.push_back(&expression());
  } while (take(","));
  expect(")");
}

void LineParser::fill(Node& node) {
  const std::string_view start = rest_;
  if (take("%\"")) { // An id inside a `SPIRVAsm` block.
    quoted();
    node.op = "%";
  } else if (take("%")) {
    node.kind = Node::Kind::Reference;
    node.op = word();
  } else if (take("\"")) {
    node.kind = Node::Kind::Text;
    node.op = quoted();
  } else if (take("<ptr>") || take("<null>") || take("<binary blob>")) {
    node.op = start.substr(0, start.size() - rest_.size());
  } else if (startsNumber(rest_)) {
    node.kind = Node::Kind::Number;
    node.op = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(node.op.size());
    expect(" : ");
    node.typeSlot = &expression();
  } else {
    node.op = word();
    if (node.op == "call" && take(" ")) node.slots.push_back(&expression());
    operands(node);
  }
  node.text = start.substr(0, start.size() - rest_.size());
}

Node& LineParser::expression() {
  if (++depth_ > kDeepestNesting)
    throw PastLimit(kDeepestNesting, "nested brackets", {.line = line_});
  Node& node = add(Node::Kind::Expression);
  fill(node);
  --depth_;
  return node;
}

Node& LineParser::statement() {
  Node& node = add(Node::Kind::Statement);
  if (take("@")) { // A rate, such as `ConstExpr`.
    expression();
    expect(" ");
  }
  if (take("let  ")) {
    node.name = definedName();
    expect("\t: ");
    node.typeSlot = &expression();
    expect("\t= ");
    fill(node);
  } else if (take("block ")) {
    node.op = "block";
    node.name = definedName();
    if (!take("(")) expect(":");
  } else if (rest_.find("\t: ") != std::string_view::npos) {
    node.op = node.text = word();
    expect(" ");
    node.name = definedName();
    expect("\t: ");
    node.typeSlot = &expression();
    operands(node);
    if (!take(";") && !take(",")) take("):");
  } else {
    fill(node);
  }
  if (node.kind != Node::Kind::Statement) fail("an instruction");
  if (!rest_.empty()) fail("the end of the line");
  return node;
}

} // namespace passproof::ir::slang::in
