#pragma once

#include <cstdint>
#include <deque>
#include <string_view>

#include "passproof/ir/slang/in/syntax.h"

namespace passproof::ir::slang::in {

/// Parses one line of a snapshot. Throws `Error` for what Slang's printer does not write.
class LineParser {
public:
  LineParser(std::string_view text, std::uint32_t line, Syntax& syntax, std::deque<Node>& nodes)
      : rest_(text), length_(text.size()), line_(line), syntax_(&syntax), nodes_(&nodes) {}

  Node& statement();
  Node& expression();

private:
  Node& add(Node::Kind kind);
  bool take(std::string_view start);
  void expect(std::string_view start);
  std::string_view word();
  std::string_view definedName();
  std::string_view quoted();
  void fill(Node& node);
  void operands(Node& node);
  [[noreturn]] void fail(std::string_view expected) const;

  std::string_view rest_;
  std::size_t length_;
  std::uint32_t line_;
  unsigned depth_ = 0;
  Syntax* syntax_;
  std::deque<Node>* nodes_;
};

} // namespace passproof::ir::slang::in
