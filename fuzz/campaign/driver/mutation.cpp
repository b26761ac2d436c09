#include "passproof/fuzz/campaign/driver/mutation.h"

#include <algorithm>
#include <iterator>

namespace passproof::fuzz {
namespace {

/// A part of a tree, where it is in its parent's list.
template <typename Node> struct Place {
  Node* parent;
  decltype(std::declval<Node&>().parts.begin()) part;
};

template <typename Node> void collectParts(Node& node, std::vector<Place<Node>>& places) {
  for (auto part = node.parts.begin(); part != node.parts.end(); ++part) {
    places.push_back({&node, part});
    collectParts(*part, places);
  }
}

bool areAlike(const Choices& one, const Choices& other) {
  return one.kind == other.kind && one.line == other.line;
}

/// Each edit says whether it found something to do.
class Editor {
public:
  Editor(EngineInput& input, const EngineInput* donor, const ShaderIndex& shaders,
         std::uint64_t seed)
      : input_(&input), shaders_(&shaders), random_({}, seed) {
    // The passes come first. They are a small part of the tree, but matter as much as any
    // definition.
    const bool isAboutPasses = random_.percent(25);
    for (Choices& half : input.choices.parts) {
      nodes_.push_back(&half);
      collectParts(half, places_);
      if (isAboutPasses && !half.questions.empty()) break;
    }
    for (const Place<Choices>& place : places_) nodes_.push_back(&*place.part);
    collectParts((donor != nullptr ? *donor : std::as_const(input)).choices, spares_);
  }

  void edit() {
    using Edit = bool (Editor::*)();
    constexpr auto kEdits = std::to_array<std::pair<unsigned, Edit>>({
        {18, &Editor::changeChoice},
        {16, &Editor::redrawPart},
        {6, &Editor::redrawEnd},
        {5, &Editor::insertFresh},
        {5, &Editor::insertSpare},
        {6, &Editor::replaceBySpare},
        {3, &Editor::crossOver},
        {2, &Editor::dropPart},
        {2, &Editor::swapParts},
        {1, &Editor::switchShader},
    });
    constexpr unsigned kTries = 16;
    for (unsigned tries = 0; tries < kTries; ++tries) {
      unsigned ticket = random_.below(64);
      const auto* drawn = kEdits.begin();
      for (; ticket >= drawn->first; ++drawn) ticket -= drawn->first;
      if ((this->*drawn->second)()) return;
    }
  }

private:
  std::uint32_t freshSalt() { return static_cast<std::uint32_t>(random_.bits(32)); }
  Choices freshLike(const Choices& part) { return {.kind = part.kind, .salt = freshSalt()}; }

  /// Null if there is none.
  template <typename Node>
  const Place<Node>* pickLike(const Choices& part, const std::vector<Place<Node>>& among) {
    std::vector<const Place<Node>*> found;
    for (const Place<Node>& place : among) {
      if (&*place.part != &part && areAlike(*place.part, part)) found.push_back(&place);
    }
    return found.empty() ? nullptr : random_.pick(found);
  }

  /// Null if that one has no choices of its own.
  Choices* pickNode() {
    Choices* const node = nodes_.empty() ? nullptr : random_.pick(nodes_);
    return node == nullptr || node->questions.empty() ? nullptr : node;
  }

  /// The new byte always gives another answer.
  bool changeChoice() {
    Choices* const node = pickNode();
    if (node == nullptr) return false;
    const std::size_t index = random_.below(node->questions.size());
    const auto [bound, threshold] = node->questions[index];
    std::uint8_t& byte = node->bytes[index];
    if (bound == 1) return false;
    if (threshold != 0) {
      byte = byte < threshold ? random_.between(threshold, UINT8_MAX) : random_.below(threshold);
    } else if (bound != 0) {
      byte = (byte % bound + random_.between(1, bound - 1)) % bound;
    } else {
      byte += random_.between(1, UINT8_MAX);
    }
    return true;
  }

  /// A statement then keeps its kind and its first operands.
  bool redrawEnd() {
    Choices* const node = pickNode();
    if (node == nullptr) return false;
    node->bytes.resize(random_.below(node->bytes.size()));
    node->questions.resize(node->bytes.size());
    node->salt = freshSalt();
    return true;
  }

  template <typename Change> bool atSomePlace(const Change& change) {
    return !places_.empty() && change(random_.pick(places_));
  }

  bool redrawPart() {
    return atSomePlace([&](const Place<Choices>& place) {
      *place.part = freshLike(*place.part);
      return true;
    });
  }

  bool insertFresh() {
    return atSomePlace([&](const Place<Choices>& place) {
      place.parent->parts.insert(place.part, freshLike(*place.part));
      return true;
    });
  }

  bool insertSpare() {
    return atSomePlace([&](const Place<Choices>& place) {
      const auto* const spare = pickLike(*place.part, spares_);
      if (spare != nullptr) place.parent->parts.insert(place.part, Choices(*spare->part));
      return spare != nullptr;
    });
  }

  bool replaceBySpare() {
    return atSomePlace([&](const Place<Choices>& place) {
      const auto* const spare = pickLike(*place.part, spares_);
      if (spare != nullptr) *place.part = Choices(*spare->part);
      return spare != nullptr;
    });
  }

  /// From one part on, those of the donor take over.
  bool crossOver() {
    return atSomePlace([&](const Place<Choices>& place) {
      const auto* const spare = pickLike(*place.part, spares_);
      if (spare == nullptr) return false;
      std::list<Choices> rest(spare->part, spare->parent->parts.end());
      std::list<Choices>& parts = place.parent->parts;
      parts.erase(place.part, parts.end());
      parts.splice(parts.end(), rest);
      return true;
    });
  }

  /// The generator may want as many as before, and then gets a new one at the end.
  bool dropPart() {
    return atSomePlace([&](const Place<Choices>& place) {
      place.parent->parts.push_back(freshLike(*place.part));
      place.parent->parts.erase(place.part);
      return true;
    });
  }

  bool swapParts() {
    return atSomePlace([&](const Place<Choices>& place) {
      const auto* const other = pickLike(*place.part, places_);
      if (other == nullptr || other->parent != place.parent) return false;
      std::swap(*place.part, *other->part);
      return true;
    });
  }

  bool switchShader() {
    if (shaders_->empty()) return false;
    input_->shader = std::next(shaders_->begin(), random_.below(shaders_->size()))->first;
    input_->shaderBinary.clear();
    return true;
  }

  EngineInput* input_;
  const ShaderIndex* shaders_;
  ByteSource random_;
  /// All that is beneath the passes or the program. Neither of those is ever drawn anew as a whole.
  std::vector<Place<Choices>> places_;
  /// The same, and those two.
  std::vector<Choices*> nodes_;
  /// The donor's parts, or else the input's own.
  std::vector<Place<const Choices>> spares_;
};

} // namespace

void mutate(EngineInput& input, const EngineInput* donor, const ShaderIndex& shaders,
            std::uint64_t seed) {
  if (shaders.contains(input.shader)) input.shaderBinary.clear();
  Editor(input, donor, shaders, seed).edit();
}

void mutateRepeatedly(EngineInput& input, const EngineInput* donor, const ShaderIndex& shaders,
                      std::uint64_t seed) {
  ByteSource random({}, seed);
  // The two largest sizes cost twenty times as much as the others, and would take all the time.
  const bool isLarge = input.size + 2 >= kSampleSizes.size();
  if (random.percent(isLarge ? 80 : 30)) input.size = inputOfSeed(random.bits(64)).size;
  for (unsigned count = random.pick({1U, 2U, 8U, 16U, 32U, 32U, 64U, 64U}); count > 0; --count) {
    mutate(input, donor, shaders, random.bits(64));
  }
}

} // namespace passproof::fuzz
