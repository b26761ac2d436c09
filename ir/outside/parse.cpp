#include <algorithm>
#include <charconv>
#include <utility>

#include "passproof/ir/outside/words.h"
#include "passproof/ir/spirv/names.h"

namespace passproof::ir::outside {
namespace {

/// What is left of a name. Spaces part its words, and a colon ends them. Each `take` that finds
/// nothing leaves it as it was.
class Cursor {
public:
  explicit Cursor(std::string_view text) : text_(text) {}

  /// Empty at a colon, and at the end.
  std::string_view takeWord() {
    skipSpaces();
    const std::string_view word = text_.substr(0, text_.find_first_of(" :"));
    text_.remove_prefix(word.size());
    return word;
  }
  std::string takeRest() {
    skipSpaces();
    return std::string(std::exchange(text_, {}));
  }
  bool takeColon() {
    skipSpaces();
    const bool isThere = text_.starts_with(':');
    if (isThere) text_.remove_prefix(1);
    return isThere;
  }
  /// After the first colon, another is a letter like any other.
  std::string_view takeRole() {
    skipSpaces();
    const std::string_view word = text_.substr(0, text_.find(' '));
    text_.remove_prefix(word.size());
    return word;
  }

  bool take(std::string_view words) {
    Cursor ahead = *this;
    Cursor wanted(words);
    for (std::string_view word; !(word = wanted.takeWord()).empty();) {
      if (ahead.takeWord() != word) return false;
    }
    *this = ahead;
    return true;
  }

  /// The enumerator with the most words that are next.
  template <typename Enum> std::optional<Enum> take() {
    std::optional<Enum> best;
    for (const Enum value : allOf<Enum>()) {
      const bool isLonger = !best || wordsFor(value).size() > wordsFor(*best).size();
      if (isLonger && Cursor(*this).take(wordsFor(value))) best = value;
    }
    if (best) take(wordsFor(*best));
    return best;
  }

  /// These words, and then one that is `prefix` and digits.
  std::optional<std::uint64_t> takeNumber(std::string_view words, std::string_view prefix = "",
                                          int base = 10) {
    Cursor ahead = *this;
    if (!ahead.take(words)) return std::nullopt;
    const std::string_view word = ahead.takeWord();
    if (!word.starts_with(prefix)) return std::nullopt;
    std::uint64_t number = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data() + prefix.size(), end, number, base);
    if (error != std::errc() || stop != end) return std::nullopt;
    *this = ahead;
    return number;
  }
  std::optional<std::uint64_t> takeMask(std::string_view words) {
    return takeNumber(words, "0x", 16);
  }

  /// These words, and then an opcode that `fits`.
  std::optional<spv::Op> takeOpcode(std::string_view words, bool (*fits)(spv::Op)) {
    Cursor ahead = *this;
    if (!ahead.take(words)) return std::nullopt;
    const std::optional<spv::Op> opcode = spirv::findOpcode(ahead.takeWord());
    if (!opcode || !fits(*opcode)) return std::nullopt;
    *this = ahead;
    return opcode;
  }

private:
  void skipSpaces() { text_.remove_prefix(std::min(text_.find_first_not_of(' '), text_.size())); }

  std::string_view text_;
};

class NameParser {
public:
  explicit NameParser(std::string_view name) : name_(name), rest_(name) {}

  Parsed parse() && {
    Operation result = operation();
    for (std::string_view word; !(word = rest_.takeRole()).empty();) unread_.emplace_back(word);
    return {std::move(result), std::move(unread_)};
  }

private:
  Operation operation();
  Ordering ordering() { return {rest_.takeNumber("scope"), rest_.takeMask("semantics")}; }
  Atomic atomic(std::variant<AtomicKind, Unknown> kind) {
    return {std::move(kind), ordering(), rest_.takeMask("else")};
  }
  Atomic anyAtomic();
  Barrier barrier(BarrierKind kind) { return {kind, rest_.takeNumber(""), ordering()}; }
  Image image(ImageVerb verb);
  bool takeDetail(Image& image);
  bool takeTexel(Image& image);
  ImageRole roleNamed(std::string_view word);
  std::optional<Subgroup> subgroup();
  std::optional<Interpolation> interpolation();
  Alone alone();
  Zero zero();

  std::string_view name_;
  Cursor rest_;
  std::vector<std::string> unread_;
};

Operation NameParser::operation() {
  if (const auto verb = rest_.take<ImageVerb>()) return image(*verb);
  if (const auto kind = rest_.take<AtomicKind>()) return atomic(*kind);
  if (const auto kind = rest_.take<BarrierKind>()) return barrier(*kind);
  if (const auto access = rest_.take<ByAddress>()) {
    return Addressed{*access, rest_.take<Sharing>().value_or(Sharing::Private),
                     rest_.takeNumber("through"), rest_.take("restrict")};
  }
  if (const auto promise = rest_.take<Promise>()) return *promise;
  if (const auto value = rest_.take<OldValue>()) return *value;
  if (const auto handover = rest_.take<Handover>()) return *handover;
  if (rest_.take("cooperative")) return Cooperative{rest_.takeRest()};
  if (rest_.take("alter")) return Alter{anyAtomic()};
  if (rest_.take("alone")) return alone();
  if (rest_.take("zero")) return zero();
  if (rest_.take("quiet")) return Quiet{rest_.takeRest()};
  if (const auto found = subgroup()) return *found;
  if (const auto found = interpolation()) return *found;
  if (const auto opcode = rest_.takeOpcode("", isDerivative)) return Derivative{*opcode};
  if (const auto opcode = rest_.takeOpcode("", hasRayAnswer)) return RayAnswer{*opcode};
  if (const auto opcode = rest_.takeOpcode("after", changesRayState)) return RayState{*opcode};
  rest_ = Cursor("");
  return Unknown{std::string(name_)};
}

Atomic NameParser::anyAtomic() {
  if (const auto kind = rest_.take<AtomicKind>()) return atomic(*kind);
  return atomic(Unknown{std::string(rest_.takeWord())});
}

Image NameParser::image(ImageVerb verb) {
  Image result{.verb = verb};
  if (verb == ImageVerb::Update) result.update = anyAtomic();
  while (true) {
    if (takeDetail(result)) continue;
    const std::string_view word = rest_.takeWord();
    if (word.empty()) break;
    unread_.emplace_back(word);
  }
  rest_.takeColon();
  for (std::string_view word; !(word = rest_.takeRole()).empty();) {
    result.roles.push_back(roleNamed(word));
  }
  return result;
}

/// Details may come in any order. Of two dimensions, the last counts.
bool NameParser::takeDetail(Image& image) {
  if (const auto dimension = rest_.take<Dimension>()) {
    if (image.dimension) unread_.emplace_back(wordsFor(*image.dimension));
    image.dimension = dimension;
  } else if (rest_.take("array")) {
    image.isArrayed = true;
  } else if (rest_.take("ms")) {
    image.isMultisampled = true;
  } else if (rest_.take("nonuniform")) {
    image.isNonUniform = true;
  } else if (rest_.take("shared")) {
    image.isShared = true;
  } else if (rest_.take("signed")) {
    image.extendsSign = true;
  } else if (rest_.take("unsigned")) {
    image.extendsZero = true;
  } else if (const auto scope = rest_.takeNumber("", "scope")) {
    image.scopes.push_back(*scope);
  } else if (const auto format = image.format ? std::nullopt : rest_.takeNumber("", "format")) {
    image.format = format;
  } else {
    return takeTexel(image);
  }
  return true;
}

bool NameParser::takeTexel(Image& image) {
  if (image.texel) return false;
  for (const TexelKind kind : allOf<TexelKind>()) {
    if (const auto width = rest_.takeNumber("", wordsFor(kind))) {
      image.texel = Texel{kind, *width};
      return true;
    }
  }
  return false;
}

ImageRole NameParser::roleNamed(std::string_view word) {
  for (const ImageRole role : allOf<ImageRole>()) {
    if (wordsFor(role) == word) return role;
  }
  unread_.emplace_back(word);
  return ImageRole::Unknown;
}

std::optional<Subgroup> NameParser::subgroup() {
  const auto opcode = rest_.takeOpcode("", isSubgroupOperation);
  return opcode ? std::optional(Subgroup{*opcode, rest_.takeNumber("")}) : std::nullopt;
}

std::optional<Interpolation> NameParser::interpolation() {
  Cursor ahead = rest_;
  const auto at = ahead.take<InterpolateAt>();
  const auto location = ahead.takeNumber("", "in.");
  const auto component = ahead.takeNumber("word");
  if (!at || !location || !component) return std::nullopt;
  rest_ = ahead;
  return Interpolation{*at, *location, *component};
}

Alone NameParser::alone() {
  if (const auto found = subgroup()) return {*found};
  return {Unknown{rest_.takeRest()}};
}

Zero NameParser::zero() {
  if (const auto condition = rest_.take<Condition>()) return {*condition};
  if (const auto opcode = rest_.takeOpcode("", hasRayAnswer)) return {RayAnswer{*opcode}};
  Cursor ahead = rest_;
  const auto verb = ahead.take("residency of") ? ahead.take<ImageVerb>() : std::nullopt;
  if (!verb) return {Unknown{rest_.takeRest()}};
  rest_ = ahead;
  return {Residency{image(*verb)}};
}

} // namespace

Parsed parse(std::string_view name) {
  return NameParser(name).parse();
}

std::string_view firstWord(std::string_view name) {
  return Cursor(name).takeWord();
}

} // namespace passproof::ir::outside
