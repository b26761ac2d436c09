#include "passproof/fuzz/languages/slang/tokens.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz::slang {
namespace {

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

std::size_t lengthThrough(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

/// Up to the first `end` that has no backslash before it.
std::size_t lengthUpTo(std::string_view text, char end) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != end && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

std::size_t lengthOfNumber(std::string_view text) {
  const bool isHexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view exponents = isHexadecimal ? "pP" : "eE";
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const bool isSign = (text[at] == '+' || text[at] == '-') &&
                        exponents.find(text[at - 1]) != std::string_view::npos;
    if (!isWordLetter(text[at]) && text[at] != '.' && text[at] != '#' && !isSign) break;
  }
  return at;
}

Token tokenAt(std::string_view text) {
  const auto take = [&](Token::Kind kind, std::size_t length) {
    return Token{.kind = kind, .text = std::string(text.substr(0, length))};
  };
  if (text[0] == '#') return take(Token::Kind::Directive, lengthUpTo(text, '\n'));
  if (text.starts_with("R\"") && contains(text, "(")) {
    const std::string end = ")" + std::string(text.substr(2, text.find('(') - 2)) + "\"";
    return take(Token::Kind::Literal, lengthThrough(text, end, 2));
  }
  if (text[0] == '"' || text[0] == '\'') {
    return take(Token::Kind::Literal, lengthUpTo(text, text[0]) + 1);
  }
  if (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]))) {
    return take(Token::Kind::Literal, lengthOfNumber(text));
  }
  if (isWordLetter(text[0])) {
    return take(Token::Kind::Word, std::ranges::find_if_not(text, isWordLetter) - text.begin());
  }
  constexpr std::string_view kLongMarks =
      " <<= >>= ... << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= -> => :: ";
  std::size_t length = std::min<std::size_t>(3, text.size());
  while (length > 1 && !isOneOf(text.substr(0, length), kLongMarks)) --length;
  return take(Token::Kind::Mark, length);
}

class Layout {
public:
  explicit Layout(const std::vector<Token>& tokens)
      : tokens_(&tokens), closers_(closersOf(tokens)) {}

  std::string write() && {
    for (std::size_t index = 0; index < tokens_->size(); ++index) index = add(index);
    endLine();
    return std::move(text_);
  }

private:
  static constexpr std::size_t kColumns = 100;
  static constexpr std::size_t kMostIndents = 32;

  [[nodiscard]] std::string_view at(std::size_t index) const {
    return index < tokens_->size() ? std::string_view((*tokens_)[index].text) : "";
  }

  [[nodiscard]] bool needsSpace(std::size_t index) const {
    const Token& token = (*tokens_)[index];
    const Token& before = (*tokens_)[index - 1];
    if (token.kind != Token::Kind::Mark && before.kind != Token::Kind::Mark) return true;
    if (isOneOf(token.text, " ; , ) ] ") || isOneOf(before.text, " ( [ . ")) return false;
    if (before.kind == Token::Kind::Word && isOneOf(token.text, " ( [ . ")) {
      return isOneOf(before.text, " if for while switch catch return case else throw ");
    }
    return token.followsSpace || isOneOf(before.text, " ; , = return ");
  }

  /// Tokens `first` to `last` as part of the current line; empty if they do not fit there.
  [[nodiscard]] std::string inOneLine(std::size_t first, std::size_t last, std::size_t most) const {
    std::string text;
    for (std::size_t index = first; index <= last; ++index) {
      if ((*tokens_)[index].kind == Token::Kind::Directive || text.size() > most) return {};
      if ((index != first || !line_.empty()) && needsSpace(index)) text += ' ';
      text += at(index);
    }
    return text.size() > most ? std::string() : text;
  }

  /// Gives the place of the last token that it wrote.
  std::size_t add(std::size_t index) {
    if ((*tokens_)[index].kind == Token::Kind::Directive) {
      endLine();
      text_.append(at(index)).push_back('\n');
      return index;
    }
    if (at(index) == "}") {
      endLine();
      depth_ -= std::min<std::size_t>(depth_, 1);
    }
    const std::size_t room = kColumns - std::min(kColumns, line_.size() + (2 * depth_));
    std::size_t last = closers_[index];
    std::string piece = inOneLine(index, last, at(index) == "{" ? room : 100 * kColumns);
    if (piece.empty()) piece = inOneLine(index, last = index, std::string::npos);
    line_ += piece;
    const bool goesOn =
        isOneOf(at(last + 1), " ; , ) else catch ") || (isDoLoop_ && at(last + 1) == "while");
    if (at(last) == ";" || at(last) == "{" || (at(last) == "}" && !goesOn)) endLine();
    if (at(last) == "{") ++depth_;
    isDoLoop_ = at(last) == "do";
    return last;
  }

  void endLine() {
    if (!line_.empty())
      text_ += std::string(2 * std::min(depth_, kMostIndents), ' ') + line_ + "\n";
    line_.clear();
  }

  const std::vector<Token>* tokens_;
  std::vector<std::size_t> closers_;
  std::string text_;
  std::string line_;
  std::size_t depth_ = 0;
  bool isDoLoop_ = false;
};

} // namespace

bool isOneOf(std::string_view word, std::string_view words) {
  if (word.empty() || contains(word, " ")) return false;
  for (std::size_t at = words.find(word, 1); at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    if (words[at - 1] == ' ' && words[at + word.size()] == ' ') return true;
  }
  return false;
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  bool followsSpace = false;
  while (!source.empty()) {
    std::size_t blank = std::isspace(static_cast<unsigned char>(source[0])) != 0 ? 1 : 0;
    if (source.starts_with("//")) blank = lengthThrough(source, "\n", 2);
    if (source.starts_with("/*")) blank = lengthThrough(source, "*/", 2);
    if (blank == 0) tokens.emplace_back(tokenAt(source)).followsSpace = followsSpace;
    source.remove_prefix(blank != 0 ? blank : tokens.back().text.size());
    followsSpace = blank != 0;
  }
  return tokens;
}

std::vector<std::size_t> closersOf(const std::vector<Token>& tokens) {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::vector<std::size_t> closers(tokens.size());
  std::iota(closers.begin(), closers.end(), 0);
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const char mark = tokens[index].text[0];
    if (kOpeners.find(mark) != std::string_view::npos) open.push_back(index);
    if (open.empty() || mark != kClosers[kOpeners.find(tokens[open.back()].text[0])]) continue;
    closers[open.back()] = index;
    open.pop_back();
  }
  return closers;
}

std::string layOut(const std::vector<Token>& tokens) {
  return Layout(tokens).write();
}

} // namespace passproof::fuzz::slang
