// Stages, resources, other targets and the test suite's comments, with the pinned slangc.

#include <sys/stat.h>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support.h"

namespace passproof::fuzz {
namespace {

constexpr const char* kGraphics =
    R"(struct Corner { float4 place : SV_Position; float2 uv; nointerpolation int which; }
Texture2D pictures[];
SamplerState sampler;
[shader("vertex")] Corner vertexMain(float3 place, float2 turn, uint id : SV_VertexID) {
  return { float4(place, id), turn * place.xy, int(id) };
}
[shader("fragment")] float4 fragmentMain(Corner corner) : SV_Target {
  if (corner.which == 7) discard;
  return pictures[NonUniformResourceIndex(corner.which)].SampleLevel(sampler, corner.uv, corner.place.z);
})";

constexpr const char* kRays = R"(RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> output;
struct Payload { float3 color; uint hits; }
[[vk::shader_record]] ConstantBuffer<Payload> record;
[shader("raygeneration")] void generate() {
  RayDesc ray = { float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100 };
  Payload payload = { float3(0), 1 };
  TraceRay(scene, 1, 255, 2, 3, 4, ray, payload);
  CallShader(5, payload);
  output[DispatchRaysIndex().x] = payload.hits;
}
[shader("anyhit")] void any(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  payload.hits += record.hits;
  if (at.barycentrics.x > 0) IgnoreHit();
}
[shader("intersection")] void intersect() {
  float2 place = ObjectRayOrigin().xy;
  if (ReportHit(place.x, 1, place)) output[0] = asuint(RayTCurrent());
})";

std::string compute(const std::string& declarations, const std::string& body) {
  return fmt::format(
      "StructuredBuffer<uint> input;\nRWStructuredBuffer<uint> output;\n{}\n"
      "[shader(\"compute\")] [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {{ {} }}\n",
      declarations, body);
}

std::string replaced(std::string text, const std::string& old, const std::string& next) {
  return text.replace(text.find(old), old.size(), next);
}

class WideSlang : public RealSlangc {
protected:
  Outcome check(const std::string& source, Words more = {}) {
    more.insert(more.begin(), {"check", file("case.slang", source)});
    return withSlangc(more);
  }

  /// With the source that was last checked.
  Outcome compare(const std::string& edited) {
    const std::string path = "PATH=" PASSPROOF_SOURCE_DIR "/.compilers/bin";
    return execute({"/usr/bin/env", path, program(), "check", folder.file("case.slang"),
                    file("edited.slang", edited)});
  }

  /// The source is accepted, and means something else once it is edited.
  void expectChecked(const std::string& source, const std::string& old, const std::string& next) {
    const Outcome right = check(source);
    EXPECT_EQ(right.code, 0) << right.out;
    const Outcome wrong = compare(replaced(source, old, next));
    EXPECT_EQ(wrong.code, 1) << wrong.out << wrong.err;
  }
};

TEST_F(WideSlang, StagesAndTextures) {
  expectChecked(kGraphics, "corner.uv,", "corner.uv.yx,");
}

TEST_F(WideSlang, ALostNonUniformIsAFault) {
  expectChecked(kGraphics, "NonUniformResourceIndex", "");
}

TEST_F(WideSlang, RayTracing) {
  expectChecked(kRays, "2, 3, 4", "3, 2, 4");
  for (const auto& [old, next] : {std::pair("hits += record.hits", "hits -= record.hits"),
                                  {"IgnoreHit", "AcceptHitAndEndSearch"},
                                  {"1, place)", "1, place.yx)"}}) {
    EXPECT_EQ(compare(replaced(kRays, old, next)).code, 1) << next;
  }
}

TEST_F(WideSlang, Waves) {
  expectChecked(compute("", "output[id] = WavePrefixSum(input[id]) + WaveMultiPrefixSum(id, "
                            "uint4(5u << (id & 1), 0, 0, 0));"),
                "5u << (id & 1)", "3u << (id & 2)");
}

TEST_F(WideSlang, Pointers) {
  expectChecked(compute("struct Node { uint value; Node* next; }\nuniform Node* head;",
                        "output[id] = head[1].value;"),
                "[1]", "[2]");
}

TEST_F(WideSlang, AnAlignmentThatTheSourcePromisesIsNoNewPromise) {
  const Outcome outcome =
      check(compute("struct S { float4 v; float4x4 m; }\nuniform S* all;",
                    "S s = loadAligned<16>(all); output[id] = asuint(s.v.x + s.m[1][0]);"));
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST_F(WideSlang, StorageImages) {
  expectChecked(compute("RWTexture2D<uint2> image;", "image[uint2(id, 0)] = input[id];"),
                "= input[id]", "= input[0]");
}

TEST_F(WideSlang, TheSizesOfTextures) {
  expectChecked(compute("Texture2DArray layers; Texture3D cube; Texture2DMS<float4> samples;",
                        "uint a, b, c, d; float x, y, z; layers.GetDimensions(0, a, b, c, d); "
                        "output[4 * id] = a + 3 * b + 9 * c + 27 * d; cube.GetDimensions(x, y, z); "
                        "output[4 * id + 1] = uint(x) + 3 * uint(y) + 9 * uint(z); "
                        "samples.GetDimensions(a, b, c); output[4 * id + 2] = a + 3 * b + 9 * c;"),
                "(x, y, z)", "(y, x, z)");
}

TEST_F(WideSlang, APreciseThatIsDroppedIsNotAccepted) {
  const Json result =
      check(
          compute("",
                  "float a = asfloat(input[0]), b = asfloat(input[1]); precise float sum = a + b; "
                  "precise float lost = b - (sum - a); output[id] = asuint(lost);"))
          .json();
  EXPECT_TRUE(result["verdict"] == "mismatch" || result["verdict"] == "undecided") << result;
}

TEST_F(WideSlang, EachTargetSaysWhatBecameOfItsText) {
  const std::string source = compute("", "output[id] = max(input[0], input[1]) + countbits(id);");
  for (const std::string target : {"hlsl", "wgsl", "metal", "cuda"}) {
    const Json result = check(source, {"--", "-target", target}).json();
    EXPECT_EQ(result["verdict"], "proved") << result;
    EXPECT_PRED2(contains, result["note"].get<std::string>(), "the emitted text was not checked");
  }
  const Json glsl = check(source, {"--", "-target", "glsl"}).json();
  EXPECT_EQ(glsl["steps"].back()["pass"], "emit") << glsl;
  EXPECT_EQ(glsl["verdict"], "proved");
  EXPECT_EQ(check(source, {"--", "-target", "dxil"}).code, 2);
}

TEST_F(WideSlang, CppIsBuiltAndRun) {
  if (!findProgram("g++")) GTEST_SKIP() << "there is no g++";
  const std::string source = compute("", "output[id] = input[0] + input[1];");
  const Json right = check(source, {"--", "-target", "cpp"}).json();
  EXPECT_EQ(right["verdict"], "tested") << right;
  EXPECT_EQ(right["reason"], "executed");
  const std::string broken =
      file("broken",
           fmt::format("#!/bin/sh\n{} \"$@\" || exit\nfor out; do :; done\n"
                       "[ ! -f \"$out\" ] || sed -i 's/Load(int(0)) +/Load(int(0)) -/' \"$out\"\n",
                       kSlangc));
  chmod(broken.c_str(), S_IRWXU);
  const Json wrong = passproof({"check", folder.file("case.slang"), "--json", "--exe", broken, "--",
                                "-target", "cpp"})
                         .json();
  EXPECT_EQ(wrong["verdict"], "mismatch") << wrong;
}

constexpr const char* kTest = R"(//TEST:COMPARE_COMPUTE(filecheck-buffer=A):-vk -xslang -DSTEP=1
//TEST:COMPARE_COMPUTE(filecheck-buffer=B):-vk -output-using-type -xslang -DSTEP=-10
//TEST_INPUT:ubuffer(data=[0 0], stride=4):out,name=result
RWStructuredBuffer<int> result;
[numthreads(2, 1, 1)] void computeMain(int id : SV_GroupIndex) { result[id] = 15 + id * STEP; }
// A: F
// A-NEXT: 10
// B: 15
// B-NEXT: {{^}}5
)";

TEST_F(WideSlang, EachTestLineIsHeldToItsChecks) {
  const Json right = check(kTest).json();
  EXPECT_EQ(right["verdict"], "proved") << right;
  EXPECT_EQ(right["note"], "the front end gives the test's expected values");
  const Json wrong = check(replaced(kTest, "}}5", "}}6")).json();
  EXPECT_EQ(wrong["verdict"], "mismatch") << wrong;
  EXPECT_EQ(wrong["pass"], "front-end");
  const std::string alike =
      replaced(kTest, "-output-using-type -xslang -DSTEP=-10", "-xslang -DSTEP=1");
  EXPECT_EQ(check(alike).json()["verdict"], "mismatch");
}

TEST_F(WideSlang, ALineThatMustBeAbsentIsLookedFor) {
  EXPECT_EQ(check(replaced(kTest, "A-NEXT: 10", "A-NOT: F")).code, 0);
  EXPECT_EQ(check(replaced(kTest, "A-NEXT: 10", "A-NOT: 10")).json()["verdict"], "mismatch");
}

TEST_F(WideSlang, ATestIsHeldToItsExpectedFile) {
  const std::string source =
      replaced(replaced(kTest, "(filecheck-buffer=A)", ""), "TEST:COMPARE_COMPUTE(", "");
  writeFile(folder.file("case.slang.expected.txt"), "F\r\n10\r\n");
  EXPECT_EQ(check(source).code, 0);
  writeFile(folder.file("case.slang.expected.txt"), "F\n11\n");
  EXPECT_EQ(check(source).json()["verdict"], "mismatch");
}

} // namespace
} // namespace passproof::fuzz
