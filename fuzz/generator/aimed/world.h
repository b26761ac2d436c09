#pragma once

#include <bitset>
#include <string>
#include <unordered_set>
#include <vector>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/generator/tally.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

// A program with a topic has only a few types, constants and pointers, and picks among them again
// and again. So two things are often the same, and as often the same but for one detail.

namespace passproof::fuzz::aimed {

using ir::Inst;
using ir::Op;

enum class Feature : std::uint8_t {
#define FEATURE(name, ...) name,
#include "passproof/fuzz/generator/aimed/features.def"
#undef FEATURE
  Count
};

/// One number for each topic.
using PerTopic = std::array<std::uint8_t, kTopics.size()>;

struct Value {
  Inst* inst;
  /// Resolved.
  Inst* type;
};

/// What the code at some place may mention. Later members are nearer.
struct Scope {
  /// Types of data.
  std::vector<Inst*> types;
  /// The type parameters of the generics around this place.
  std::vector<Inst*> typeParams;
  /// Values of type `u32`, at least 1, that are known outside functions.
  std::vector<Inst*> lengths;
  /// Data, pointers, tables and functions.
  std::vector<Value> values;
  std::vector<Inst*> generics;
  std::vector<Inst*> interfaces;
  /// Values that are 0 or 1.
  std::vector<Inst*> bits;
  /// Instructions that may run again here.
  std::vector<Inst*> repeatable;

  /// Returns `value`. A table brings its associated types and conformances.
  Inst* offer(Inst* value);
};

/// The program so far.
class World {
public:
  World(ir::Module& into, Topic about, ByteSource swarm);

  ir::Module& module;
  const Topic topic;
  generator::Tally tally;
  /// The number of instructions that was asked for.
  std::uint32_t size = 0;
  /// For each row of the table of steps, how often this program takes it.
  std::vector<unsigned> stepWeights;
  /// Whether a type may depend on a specialisation constant. Then no two types are compared.
  bool hasOpenLengths = false;
  /// The requirements that `main` has looked up.
  std::unordered_set<const Inst*> usedKeys;

  [[nodiscard]] bool has(Feature feature) const {
    return features_[static_cast<std::size_t>(feature)];
  }
  [[nodiscard]] unsigned odds(const PerTopic& row) const {
    return row.at(static_cast<std::size_t>(topic));
  }

  [[nodiscard]] ir::Place top() const { return ir::atEnd(module.root()); }
  [[nodiscard]] Inst* word() const { return ir::u32Type(module); }
  [[nodiscard]] Inst* u32(std::uint32_t value) const { return ir::u32Const(module, value); }
  std::string freshName(const char* stem) { return stem + std::to_string(++names_); }
  /// A small number that the program has not had from here yet.
  std::uint32_t freshNumber() { return number_ += 7; }
  /// A buffer on a binding of its own.
  Inst* newBuffer(const char* stem, Inst* contents, ir::Space space = ir::Space::Storage);
  /// A key for one more member of `owner`. Another struct or interface may have it too.
  Inst* keyFor(const Inst& owner, ByteSource& source);

private:
  std::bitset<static_cast<std::size_t>(Feature::Count)> features_;
  std::vector<Inst*> keys_;
  std::uint32_t names_ = 0;
  std::uint32_t number_ = 4;
  std::uint32_t bindings_ = 0;
};

/// A place in the program, and the bytes that decide what goes there.
struct Context {
  World& world;
  Scope scope;
  ByteSource source;

  /// True at these odds, in a program that has the feature.
  bool sometimes(Feature feature, unsigned percent, std::uint32_t line = __builtin_LINE()) {
    return world.has(feature) && source.percent(percent, line);
  }

  /// Null if none fits. Nearer ones are likelier.
  template <typename Item, typename Fits>
  const Item* pickFrom(const std::vector<Item>& items, const Fits& fits) {
    std::vector<const Item*> found;
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
      if (fits(*item)) found.push_back(&*item);
    }
    if (found.empty()) return nullptr;
    const std::size_t draw = source.byte();
    return found[draw * (draw + 256) * found.size() >> 17U];
  }

  template <typename Fits> Inst* pickWhere(const Fits& fits) {
    const Value* value = pickFrom(scope.values, fits);
    return value != nullptr ? value->inst : nullptr;
  }
  Inst* pick(Inst* type);
  Inst* pickOf(Op typeOp);
};

/// Whether a value means the same outside any function and generic.
bool isClosed(const Inst& value);
/// Puts the children of `parent` that come after its parameters in another order.
void shuffleBody(Inst* parent, ByteSource& source);

} // namespace passproof::fuzz::aimed
