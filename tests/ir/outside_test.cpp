#include <random>
#include <set>

#include <gtest/gtest.h>

#include "passproof/ir/outside/words.h"

namespace passproof::ir::outside {
namespace {

/// Makes any operation that has a name of its own.
class RandomOperations {
public:
  Operation next() {
    switch (random_() % std::variant_size_v<Operation>) {
    case 0: return Unknown{"mystery 1: at"};
    case 1: return atomic();
    case 2: return Barrier{pick<BarrierKind>(), number(), {number(), number()}};
    case 3: return image();
    case 4: return Addressed{pick<ByAddress>(), pick<Sharing>(), 3, true};
    case 5: return Alter{nestedAtomic()};
    case 6: return pick<OldValue>();
    case 7: return Derivative{opcode(isDerivative)};
    case 8: return subgroup();
    case 9: return flip() ? Alone{subgroup()} : Alone{Unknown{"vote"}};
    case 10: return Interpolation{pick<InterpolateAt>(), random_(), random_()};
    case 11: return RayAnswer{opcode(hasRayAnswer)};
    case 12: return RayState{opcode(changesRayState)};
    case 13: return zero();
    case 14: return pick<Promise>();
    case 15: return pick<Handover>();
    case 16: return Cooperative{"product 0x0 f16x1"};
    default: return Quiet{"output builtin.SampleMask"};
    }
  }

private:
  bool flip() { return random_() % 2 == 0; }
  template <typename Value> std::optional<Value> maybe(Value value) {
    return flip() ? std::optional(value) : std::nullopt;
  }
  std::optional<std::uint64_t> number() {
    const std::uint64_t bits = random_();
    return maybe(bits >> random_() % 64);
  }
  template <typename Enum> Enum pick() { return allOf<Enum>()[random_() % allOf<Enum>().size()]; }
  spv::Op opcode(bool (*fits)(spv::Op)) {
    while (true) {
      const auto candidate = static_cast<spv::Op>(random_() % 8192);
      if (fits(candidate)) return candidate;
    }
  }

  Atomic atomic() { return {pick<AtomicKind>(), {number(), number()}, number()}; }
  Atomic nestedAtomic() { return flip() ? atomic() : Atomic{Unknown{"nand"}}; }
  Subgroup subgroup() { return {opcode(isSubgroupOperation), number()}; }
  Zero zero() {
    if (flip()) return flip() ? Zero{pick<Condition>()} : Zero{Residency{image()}};
    return flip() ? Zero{RayAnswer{opcode(hasRayAnswer)}} : Zero{Unknown{"clock"}};
  }
  Image image() {
    Image made{.verb = pick<ImageVerb>(),
               .dimension = maybe(pick<Dimension>()),
               .isArrayed = flip(),
               .isMultisampled = flip(),
               .texel = maybe(Texel{pick<TexelKind>(), random_() % 65}),
               .format = number(),
               .isNonUniform = flip(),
               .isShared = flip(),
               .extendsSign = flip(),
               .extendsZero = flip()};
    if (made.verb == ImageVerb::Update) made.update = nestedAtomic();
    while (flip()) made.scopes.push_back(random_() % 7);
    while (random_() % 4 != 0) made.roles.push_back(pick<ImageRole>());
    return made;
  }

  std::mt19937_64 random_{1};
};

TEST(Outside, EveryOperationIsParsedAsItWasSpelled) {
  RandomOperations operations;
  std::set<std::size_t> kinds;
  for (int round = 0; round < 5000; ++round) {
    const Operation operation = operations.next();
    kinds.insert(operation.index());
    const Parsed parsed = outside::parse(spell(operation));
    ASSERT_TRUE(parsed.operation == operation) << spell(operation);
    ASSERT_TRUE(parsed.unread.empty()) << spell(operation);
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<Operation>);
}

TEST(Outside, ReleasedNamesKeepTheirSpelling) {
  for (const char* name : {
           "sample cube array f32 nonuniform: image sampler at reference dx dy offset minlod",
           "read 2d ms u32 format33 scope1 shared unsigned: image at sample",
           "update umax scope 1 semantics 0x0 buffer u32 format33: image at sample value",
           "zero residency of gather 2d f32: image sampler at channel offset offsets",
           "compare scope 1 semantics 0x48 else 0x42",
           "alter fadd scope 1 semantics 0x0",
           "control 2 scope 2 semantics 0x108",
           "memory before an atomic",
           "alone OpGroupNonUniformIAdd 0",
           "OpDPdxFine",
           "InterpolateAtOffset in.3 word 1",
           "after OpRayQueryProceedKHR",
           "zero OpRayQueryProceedKHR",
       }) {
    const Parsed parsed = outside::parse(name);
    EXPECT_FALSE(std::holds_alternative<Unknown>(parsed.operation)) << name;
    EXPECT_EQ(spell(parsed.operation), name);
  }
}

TEST(Outside, ANameWithNoMeaningIsKeptWhole) {
  for (const char* name : {"", " ", ":", "all", "sampled 2d: image", "begin", "OpIAdd", "after",
                           "InterpolateAtSample in.x word 0", ": sample"}) {
    EXPECT_TRUE(outside::parse(name).operation == Operation(Unknown{name})) << name;
  }
}

TEST(Outside, WordsWithNoMeaningAreListed) {
  const Parsed parsed = outside::parse(" fetch  tiled 3d 2d:image where at");
  const Image expected{.verb = ImageVerb::Fetch,
                       .dimension = Dimension::Plane,
                       .roles = {ImageRole::Image, ImageRole::Unknown, ImageRole::At}};
  EXPECT_TRUE(parsed.operation == Operation(expected));
  EXPECT_EQ(parsed.unread, (std::vector<std::string>{"tiled", "3d", "where"}));
  EXPECT_EQ(outside::parse("add scope 99999999999999999999").unread.size(), 2U);
}

} // namespace
} // namespace passproof::ir::outside
