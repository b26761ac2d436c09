#include <bit>

#include "device_support.h"
#include "snippet.h"
#include "sweep.h"

namespace passproof::test {
namespace {

Words shader(const std::string& name) {
  return ir::spirv::assemble(contentsOf("corpus/shaders/" + name + ".spvasm"));
}

TEST(Vulkan, SaysWhenNoDeviceFits) {
  EXPECT_TRUE(holds(failureOf<oracle::vulkan::NoDevice>([] { openDevice("no such thing"); }),
                    "mesa-vulkan-drivers"));
}

TEST_F(OnDevice, IntegerShadersMatchTheInterpreter) {
  for (const char* name : {"loops", "switches", "integers"}) {
    const Words words = shader(name);
    const ir::Module module = ir::spirv::import(words);
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      EXPECT_TRUE(agrees(module, words, {{"0.0", sampleWords(seed, 4)}, {"0.1", Words(8)}}))
          << name << seed;
    }
  }
}

TEST_F(OnDevice, RunsTheOneInvocationThatTheInputDescribes) {
  const Words words = shader("invocations");
  const oracle::Input input{{"0.0", {1, 2, 3, 4}},
                            {"0.1", Words(4)},
                            {"0.2", {0, 0, 1, 2, 1, 4, 5, 0, 0, 0, 0, 0, 0, 0}},
                            {"spec.0", {8}},
                            {"spec.1", {2}},
                            {"spec.2", {0}},
                            {"builtin.GlobalInvocationId", {6, 0, 0}},
                            {"builtin.LocalInvocationIndex", {15}},
                            {"builtin.NumWorkgroups", {1, 7, 1}}};
  const ir::Module module = ir::spirv::import(words);
  EXPECT_TRUE(agrees(module, words, input));
  EXPECT_TRUE(agrees(module, ir::spirv::emit(module), input));
  const oracle::Output output = device().run(words, *module.find("main"), input);
  EXPECT_EQ(output.at("0.1"), (std::vector<oracle::Word>{{0}, {0}, {3 + 2 + 8 + 15}, {0}}));
}

ir::Module placeWriter() {
  return verified(withBuffers(R"(
    global @place: ptr<vec<u32, 3>, input> [builtin("GlobalInvocationId")]
    global @lanes: ptr<u32, input> [builtin("SubgroupSize")]
    func @main() -> void [entry(2, 1, 1)] {
      %all: vec<u32, 3> = load @place
      %x: u32 = extract %all, 0
      %size: u32 = load @lanes
      %sum: u32 = add %x, %size
      %to: ptr<u32, storage> = address @out, %x
      store %to, %sum
      return
    })"));
}

TEST_F(OnDevice, ADispatchHasRealIdsAndTheSubgroupsThatTheDeviceNames) {
  const ir::Module module = placeWriter();
  const std::uint32_t size = device().subgroupSize();
  const oracle::Output output = device().run(ir::spirv::emit(module), *module.find("main"),
                                             {{"0.1", Words(5)}, {"dispatch", {2, 1, 1}}});
  EXPECT_EQ(output.at("0.1"),
            (std::vector<oracle::Word>{{size}, {size + 1}, {size + 2}, {size + 3}, {0}}));
}

TEST_F(OnDevice, RefusesALaunchThatIsPastItsLimits) {
  const ir::Module module = placeWriter();
  const auto refusal = [&](const oracle::Input& input) {
    return failureOf<ir::Unsupported>(
        [&] { device().run(ir::spirv::emit(module), *module.find("main"), input); });
  };
  const std::string sizes = refusal({{"dispatch", {1, 1, 1}}, {"subgroup-size", {3}}});
  EXPECT_TRUE(holds(sizes, "has no subgroups of 3; its subgroup sizes are: "));
  EXPECT_TRUE(holds(sizes.substr(sizes.rfind(':')), std::to_string(device().subgroupSize())));
  EXPECT_TRUE(holds(refusal({{"dispatch", {1, UINT32_MAX, 1}}}), "runs dispatches of at most"));
  EXPECT_TRUE(holds(refusal({{"alias", {0, 1}}}), "an input with `alias`"));
}

TEST_F(OnDevice, RefusesWhatItCannotBind) {
  const auto refusal = [&](const Words& words) {
    const ir::Module module = ir::spirv::import(words);
    return failureOf<ir::Unsupported>([&] { device().run(words, *module.find("main"), {}); });
  };
  EXPECT_TRUE(holds(refusal(ir::spirv::assemble(contentsOf("corpus/stages/skinned.spvasm"))),
                    "this stage: vertex"));
  const Snippet reader{.body = "%image = OpLoad %Image %picture %r = OpImageRead %uint %image %x",
                       .decorations =
                           "OpDecorate %picture DescriptorSet 0 OpDecorate %picture Binding 2",
                       .globals = "%Image = OpTypeImage %uint 1D 0 0 0 2 R32ui "
                                  "%toImage = OpTypePointer UniformConstant %Image "
                                  "%picture = OpVariable %toImage UniformConstant"};
  EXPECT_TRUE(holds(refusal(reader.words()), "binding 0.2: descriptor"));
}

/// A device is no judge of the last bits, but it shows a wrong formula or layout.
TEST_F(OnDevice, FloatFormulasAreNearTheDevices) {
  Words ramp;
  for (int step = 1; step <= 32; ++step)
    ramp.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(step)));
  for (const char* name : {"floats", "matrices"}) {
    const Words words = shader(name);
    const ir::Module module = ir::spirv::import(words);
    for (const Words& values : {Words{1, 5, 2, 3}, Words{11, 0, 7, 6}}) {
      const oracle::Input input{{"0.0", values},
                                {"0.1", Words(8)},
                                {"1.0", ramp},
                                {"push", Words(ramp.begin(), ramp.begin() + 6)}};
      const oracle::Output expected = oracle::run(*module.find("main"), input).output;
      const oracle::Output output = device().run(words, *module.find("main"), input);
      ASSERT_EQ(output.size(), expected.size());
      for (const auto& [key, right] : expected) {
        for (std::size_t index = 0; index < right.size(); ++index) {
          const auto value = std::bit_cast<float>(right[index].bits);
          EXPECT_NEAR(std::bit_cast<float>(output.at(key).at(index).bits), value,
                      1e-4 * (1 + std::abs(value)))
              << name << key << index;
        }
      }
    }
  }
}

TEST_F(OnDevice, EmittedProgramsMatchTheInterpreter) {
  for (const auto& path : filesUnder("tests/spirv/programs", ".ir")) {
    const ir::Module module = verified(contentsOf(path));
    const Words words = ir::spirv::emit(module);
    for (std::uint32_t first = 0; first < 4; ++first) {
      Words values = sampleWords(first, 32);
      values[0] = first;
      EXPECT_TRUE(agrees(module, words, {{"0.0", values}, {"0.1", Words(32)}})) << path << first;
    }
  }
}

TEST_F(OnDevice, EveryIntegerOpcodeMatchesTheInterpreter) {
  for (const unsigned width : {8, 16, 32, 64}) {
    const ir::Module module = verified(integerSweep(width, 2));
    const Words words = ir::spirv::emit(module);
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      EXPECT_TRUE(agrees(module, words, {{"0.0", sampleWords(seed, 12)}, {"0.1", Words(256)}}))
          << width << " bits";
    }
  }
}

} // namespace
} // namespace passproof::test
