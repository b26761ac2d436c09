#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/languages/slang/tokens.h"

namespace passproof::fuzz::slang {

/// Tokens from `begin` up to `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// A declaration or a statement.
struct Item {
  enum class Place : std::uint8_t { File, Type, Body };
  Span span;
  Place place = Place::File;
  /// The inside of the braces that hold it, or the whole file.
  Span scope;
  /// Where it starts, past its attributes.
  std::size_t start = 0;
  /// The place of the name that it declares, or `span.end` if it seems to declare none.
  std::size_t name = 0;
};

/// The rough shape of a source, from its brackets and semicolons alone.
class Outline {
public:
  explicit Outline(std::string_view source);

  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  /// Outer ones first.
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

  /// Empty past the end.
  [[nodiscard]] std::string_view at(std::size_t index) const;
  [[nodiscard]] bool isWord(std::size_t index) const;
  /// The place after this token, and after all that it encloses.
  [[nodiscard]] std::size_t after(std::size_t index) const { return closers_.at(index) + 1; }
  /// What the bracket at this place encloses.
  [[nodiscard]] Span inside(std::size_t index) const;
  /// The place after the generic arguments that start here; the same place if none do.
  [[nodiscard]] std::size_t afterGenerics(std::size_t index) const;
  /// The first of `marks` in a span and outside its brackets, or else its end.
  [[nodiscard]] std::size_t find(Span span, std::string_view marks) const;
  /// The parts between commas.
  [[nodiscard]] std::vector<Span> listIn(Span span) const;
  [[nodiscard]] std::size_t count(std::string_view text, Span span) const;
  [[nodiscard]] std::string textOf(Span span) const;

  /// Empty if it declares nothing.
  [[nodiscard]] std::string_view nameOf(const Item& item) const;
  [[nodiscard]] bool hasAttribute(const Item& item, std::string_view name) const;

private:
  void addItems(Span scope, Item::Place place);
  void addItemsWithin(const Item& item);
  [[nodiscard]] std::size_t endOfItem(Span rest) const;
  [[nodiscard]] std::size_t findName(const Item& item) const;

  std::vector<Token> tokens_;
  std::vector<std::size_t> closers_;
  std::vector<Item> items_;
};

} // namespace passproof::fuzz::slang
