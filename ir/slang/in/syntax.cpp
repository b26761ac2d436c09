#include "passproof/ir/slang/in/syntax.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "passproof/ir/limits.h"
#include "passproof/ir/slang/in/line.h"
#include "passproof/ir/watch.h"

namespace passproof::ir::slang::in {
namespace {

/// Removes the first line of `text`, and gives it without its indent and its line break.
std::string_view takeLine(std::string_view& text) {
  Watch::count();
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  while (line.starts_with('\t')) line.remove_prefix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool opensBraces(std::string_view rest) {
  return takeLine(rest) == "{";
}

bool ownsCode(const Node& node) {
  return node.is("func") || node.is("generic") || node.is("global_var") || node.is("Expand");
}

void adopt(Node& parent, Node& child) {
  child.parent = &parent;
  child.owner = ownsCode(parent) ? &parent : parent.owner;
  child.index = static_cast<std::uint32_t>(parent.children.size());
  parent.children.push_back(&child);
}

} // namespace

void refuse(const Node& node, const std::string& what) {
  throw Unsupported(what, {.line = node.line});
}

const Node& Node::operator[](std::size_t operand) const {
  if (operand >= slots.size()) refuse(*this, "too few operands of " + std::string(op));
  return syntax->follow(slots[operand]);
}

const Node& Node::type() const {
  if (typeSlot == nullptr) refuse(*this, std::string(op) + " with no type");
  return syntax->follow(typeSlot);
}

const Node* Node::decoration(std::string_view opcode) const {
  const std::vector<const Node*> all = decorations(opcode);
  return all.empty() ? nullptr : all.front();
}

std::vector<const Node*> Node::decorations(std::string_view opcode) const {
  std::vector<const Node*> all;
  for (std::string_view rest = decorationLines; !rest.empty();) {
    const std::string_view inside = takeLine(rest);
    if (inside.size() < opcode.size() + 2 || !inside.substr(1).starts_with(opcode)) continue;
    if (const char next = inside[opcode.size() + 1]; next != '(' && next != ']') continue;
    const Node*& parsed = syntax->decorations_[inside.data()];
    if (parsed == nullptr) {
      parsed = &LineParser(inside.substr(1), line, *syntax, syntax->nodes_).expression();
    }
    all.push_back(parsed);
  }
  return all;
}

std::string Node::sourceName() const {
  const Node* hint = decoration("nameHint");
  return std::string(hint != nullptr ? (*hint)[0].op : name);
}

std::int64_t Node::integer() const {
  if (kind != Kind::Number) refuse(*this, std::string(op) + " where a number is needed");
  // Slang negates the value to print its digits, which fails for the least one.
  if (op == "-/" || op == "-(") return std::numeric_limits<std::int64_t>::min();
  std::int64_t value = 0;
  const auto [end, problem] = std::from_chars(op.data(), op.data() + op.size(), value);
  if (problem != std::errc() || end != op.data() + op.size()) {
    refuse(*this, "the integer " + std::string(op));
  }
  return value;
}

Syntax::Syntax(std::string_view text) : text_(text) {
  std::size_t depth = 0;
  std::size_t itemOffset = 0;
  std::uint32_t itemLine = 1;
  bool isEntry = false;
  std::string_view rest = text;
  for (std::uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = takeLine(rest);
    if (line == "{") {
      ++depth;
    } else if (line == "}") {
      if (depth-- == 0) throw Error("a brace that closes nothing", {.line = number});
    } else if (depth == 0 && line.starts_with('[')) {
      isEntry = isEntry || line.starts_with("[entryPoint(");
      continue;
    } else if (depth == 0 && !line.empty()) {
      if (isEntry) entryItems_.push_back(items_.size());
      addItem(line, itemOffset, itemLine);
    }
    isEntry = false;
    itemOffset = text.size() - rest.size();
    itemLine = number + 1;
  }
  if (depth != 0) throw Error("the snapshot ends inside braces", {.line = itemLine});
}

void Syntax::addItem(std::string_view line, std::size_t offset, std::uint32_t number) {
  if (const std::size_t nameEnd = line.find('\t'); nameEnd != std::string_view::npos) {
    const std::size_t nameStart = line.rfind('%', nameEnd) + 1;
    if (nameStart != 0) {
      itemsByName_.emplace(line.substr(nameStart, nameEnd - nameStart), items_.size());
    }
    const std::size_t typeEnd = line.find("\t= ", nameEnd);
    if (typeEnd != std::string_view::npos) line.remove_prefix(typeEnd + 3);
  }
  if (items_.size() == kMostInstructions) throw PastLimit(kMostInstructions, "instructions");
  items_.push_back({.offset = offset, .line = number, .expression = line});
}

const Node& Syntax::parse(Item& item) {
  if (item.node != nullptr) return *item.node;
  std::string_view rest = text_.substr(item.offset);
  std::string_view decorated = rest;
  Node* top = nullptr;
  // Each statement whose braces are open, and the last of its blocks.
  std::vector<std::pair<Node*, Node*>> open;
  for (std::uint32_t number = item.line; top == nullptr || !open.empty(); ++number) {
    if (rest.empty()) throw Error("the snapshot ends inside a statement", {.line = number});
    const std::string_view decorations = decorated.substr(0, decorated.size() - rest.size());
    const std::string_view line = takeLine(rest);
    if (line.starts_with('[')) continue;
    if (line == "}" && !open.empty()) {
      open.pop_back();
    } else if (!line.empty()) {
      Node& node = LineParser(line, number, *this, nodes_).statement();
      node.decorationLines = decorations;
      if (open.empty()) {
        top = &node;
      } else {
        auto& [parent, block] = open.back();
        adopt(node.is("block") || block == nullptr ? *parent : *block, node);
        if (node.is("block")) block = &node;
        if (!node.name.empty()) innerByName_.emplace(node.name, &node);
      }
      if (opensBraces(rest)) {
        if (open.size() == kDeepestNesting) {
          throw PastLimit(kDeepestNesting, "nested braces", {.line = number});
        }
        open.emplace_back(&node, nullptr);
        takeLine(rest);
        ++number;
      }
    }
    decorated = rest;
  }
  item.node = top;
  return *top;
}

const Node& Syntax::follow(const Node* slot) {
  const Node& node = *slot;
  if (node.kind != Node::Kind::Reference) return *slot;
  if (node.referent != nullptr) return *node.referent;
  if (const auto inner = innerByName_.find(node.op); inner != innerByName_.end()) {
    node.referent = inner->second;
  } else if (const auto item = itemsByName_.find(node.op); item != itemsByName_.end()) {
    node.referent = &parse(items_[item->second]);
  } else {
    refuse(node, "a use of %" + std::string(node.op) + ", which is not defined where it is used");
  }
  return *node.referent;
}

std::vector<const Node*> Syntax::entryPoints() {
  std::vector<const Node*> entries;
  entries.reserve(entryItems_.size());
  for (const std::size_t index : entryItems_) entries.push_back(&parse(items_[index]));
  return entries;
}

std::vector<const Node*> Syntax::statementsStarting(std::string_view start) {
  std::vector<const Node*> found;
  for (Item& item : items_) {
    if (item.expression.starts_with(start)) found.push_back(&parse(item));
  }
  return found;
}

} // namespace passproof::ir::slang::in
