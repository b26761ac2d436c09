#include "sweep.h"

namespace passproof::test {
namespace {

std::string emitRefusal(const std::string& definitions) {
  const ir::Module module = verified(withBuffers(definitions));
  return failureOf<ir::Unsupported>([&] { ir::spirv::emit(module); });
}

std::string emitted(const std::string& definitions) {
  return ir::spirv::disassemble(expectRoundTrip(verified(withBuffers(definitions))));
}

TEST(Emit, ProgramsRoundTrip) {
  for (const auto& path : filesUnder("tests/spirv/programs", ".ir")) {
    SCOPED_TRACE(path);
    // The natural layout is Vulkan's scalar one.
    expectRoundTrip(verified(contentsOf(path)), {.flags = {"--scalar-block-layout"}});
  }
}

TEST(Emit, EveryIntegerOpcodeAtEveryWidth) {
  for (const unsigned width : {8, 16, 32, 64}) {
    for (const unsigned lanes : {1, 2}) {
      SCOPED_TRACE(fmt::format("{} lanes of {} bits", lanes, width));
      const ir::Module module = verified(integerSweep(width, lanes));
      const ir::Module again = ir::spirv::import(expectRoundTrip(module));
      for (std::uint64_t seed = 0; seed < 50; ++seed) {
        const oracle::Input input{{"0.0", sampleWords(seed, 12)}, {"0.1", Words(256)}};
        const oracle::RunResult expected = oracle::run(*module.find("main"), input);
        ASSERT_EQ(expected.detail, "");
        ASSERT_EQ(oracle::run(*again.find("main"), input).output, expected.output);
      }
    }
  }
}

TEST(Emit, FlagsBecomeDecorations) {
  const std::string text = emitted(R"(func @main() -> void [entry] {
    %p: ptr<u32, storage> = address @out, 0
    %x: u32 = load volatile %p
    %y: u32 = lshr %x, 8
    %z: u32 = add nuw %y, 1
    %f: f32 = utof %z
    %g: f32 = fmul %f, 0.5
    %r: u32 = bitcast %g
    store %p, %r
    return
  })");
  for (const char* part : {"NoContraction", "NoUnsignedWrap", "Volatile"})
    EXPECT_TRUE(holds(text, part));
}

TEST(Emit, LoopTestsHaveNoMergeBlockOfTheirOwn) {
  const std::string text = emitted(R"(func @main() -> void [entry] {
    loop ^head(0), merge ^done, continue ^next
  ^head(%i: u32):
    %more: bool = ult %i, 3
    if %more, ^work, ^leave, merge ^work
  ^leave:
    br ^done(%i)
  ^work:
    br ^next
  ^next:
    %j: u32 = add %i, 1
    br ^head(%j)
  ^done(%last: u32):
    %p: ptr<u32, storage> = address @out, 0
    store %p, %last
    return
  })");
  EXPECT_TRUE(holds(text, "OpLoopMerge"));
  EXPECT_FALSE(holds(text, "OpSelectionMerge"));
}

TEST(Emit, WritesOnlyWhatEntryPointsReach) {
  const std::string text = emitted(R"(
    generic @same(%T: type) {
      func %body(%x: %T) -> %T {
        return %x
      }
      yield %body
    }
    func @unused() -> void {
      %p: ptr<u32, storage> = address @in, 0
      store %p, 1
      return
    }
    func @main() -> void [entry] {
      %p: ptr<u32, storage> = address @out, 0
      store %p, 1
      return
    })");
  EXPECT_FALSE(holds(text, "%unused"));
  EXPECT_FALSE(holds(text, "%in "));
}

std::string exchangeWith(const std::string& contract) {
  return R"(
    global @self: ptr<u32, input> [builtin("LocalInvocationIndex")]
    func @main() -> void [entry(4, 1, 1))" +
         contract + R"(] {
      %me: u32 = load @self
      %mine: ptr<u32, storage> = address @out, %me
      %sum: u32 = collective "OpGroupNonUniformIAdd 1", 3, %me
      store %mine, %sum [sharing("device")]
      barrier "control 2 scope 2 semantics 0x48", 2
      %first: ptr<u32, storage> = address @out, 0
      %value: u32 = load %first [sharing("device")]
      %total: ptr<u32, storage> = address @out, 4
      %old: u32 = atomic "add scope 2 semantics 0x0", %total, %value
      return
    })";
}

TEST(Emit, WritesSharingAsEachMemoryModelDoes) {
  const std::string older = emitted(exchangeWith(""));
  for (const char* part : {"%out Coherent", "OpControlBarrier", "OpAtomicIAdd", "InclusiveScan"}) {
    EXPECT_TRUE(holds(older, part));
  }
  const std::string newer = emitted(exchangeWith(R"(, contract("memory model", "Vulkan"))"));
  EXPECT_TRUE(holds(newer, "MakePointerAvailable|NonPrivatePointer"));
  EXPECT_TRUE(holds(newer, "MakePointerVisible|NonPrivatePointer"));
  EXPECT_FALSE(holds(newer, "Coherent"));
}

TEST(Emit, RefusesABarrierThatItCannotSpellOrWouldHaveToCopy) {
  EXPECT_TRUE(holds(emitRefusal(R"(func @main() -> void [entry] {
      barrier "control", 1
      return
    })"),
                    "knows only by name"));
  EXPECT_TRUE(holds(emitRefusal(R"(
    func @wait() -> void {
      barrier "control 2 scope 2 semantics 0x108", 1
      return
    }
    func @main() -> void [entry] {
      switch 1, merge ^done, default ^done, 0 ^first, 1 ^second
    ^first:
      br ^both
    ^second:
      br ^both
    ^both:
      call @wait
      br ^done
    ^done:
      return
    })"),
                    "a block that cases share"));
}

TEST(Emit, AnAliasedParameterThatIsPassedOnAlonePromisesNothing) {
  const ir::Module module = verified(withBuffers(R"(
    func @get(%p: ptr<u32>) -> u32 {
      %value: u32 = load %p
      return %value
    }
    func @both(%p: ptr<u32>, %q: ptr<u32>) -> u32 {
      store %q, 2
      %value: u32 = call @get, %p
      return %value
    }
    func @main() -> void [entry] {
      %cell: ptr<u32> = var 1
      %value: u32 = call @both, %cell, %cell
      %to: ptr<u32, storage> = address @out, 0
      store %to, %value
      return
    })"));
  const ir::Module again = ir::spirv::import(ir::spirv::emit(module));
  EXPECT_EQ(oracle::Oracle().compare(module, again).verdict, oracle::Verdict::Proved);
}

TEST(Emit, RefusalsNameThePassThatHelps) {
  EXPECT_TRUE(holds(emitRefusal(R"(
    generic @same(%T: type) {
      func %body(%x: %T) -> %T {
        return %x
      }
      yield %body
    }
    func @main() -> void [entry] {
      %x: u32 = call specialize(@same, u32), 1
      return
    })"),
                    "run `specialize` first"));
  EXPECT_TRUE(holds(emitRefusal(R"(
    func @set(%p: ptr<u32>) -> void {
      return
    }
    func @main() -> void [entry] {
      %pair: ptr<array<u32, 2>> = var
      %p: ptr<u32> = address %pair, 1
      call @set, %p
      return
    })"),
                    "run `eliminate-address-insts` first"));
  EXPECT_TRUE(holds(emitRefusal(R"(func @main() -> void [entry] {
      if true, ^outer, ^done, merge ^done
    ^outer:
      if true, ^inner, ^rest, merge ^rest
    ^inner:
      %x: u32 = add 1, 2
      br ^done
    ^rest:
      br ^done
    ^done:
      return
    })"),
                    "run `eliminate-multilevel-break` first"));
}

TEST(Emit, RefusesWhatNoPassRemoves) {
  EXPECT_TRUE(holds(emitRefusal(R"(
    interface @IHost(%Self, %self) [com] {
    }
    func @main() -> void [entry] {
      %has: bool = has_value zero<any<@IHost>>
      return
    })"),
                    "a COM interface"));
  EXPECT_TRUE(holds(emitRefusal(R"(
    func @again() -> void {
      call @again
      return
    }
    func @main() -> void [entry] {
      call @again
      return
    })"),
                    "recursion"));
  EXPECT_TRUE(
      holds(emitRefusal("func @one() -> u32 [export] {\nreturn 1\n}"), "needs an entry point"));
}

} // namespace
} // namespace passproof::test
