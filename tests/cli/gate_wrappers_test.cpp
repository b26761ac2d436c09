// Broken compilers, each a small script around the real spirv-opt.

#include "gate.h"

namespace passproof::fuzz {
namespace {

struct Wrapper {
  const char* name;
  /// Runs in place of spirv-opt. It may use `real`, `edit SED_SCRIPT`, `$in` and `$out`.
  const char* body;
  /// The exit code with a known list alone, and with a baseline.
  int withKnown;
  int withBaseline;
  const char* version = "";
};

void PrintTo(const Wrapper& wrapper, std::ostream* stream) { // NOLINT(*-identifier-naming)
  *stream << wrapper.name;
}

constexpr const char* kWrapperStart = R"sh(
for word; do case $word in *in.spv) in=$word ;; esac; out=$word; done
[ -n "$in" ] || exec spirv-opt "$@"
real() { spirv-opt "$@" || exit; }
edit() {
  spirv-dis --raw-id "$out" | sed -E "$1" >"$out.text"
  spirv-as --preserve-numeric-ids --target-env vulkan1.1 "$out.text" -o "$out"
}
decline() { echo 'error: line 0: not today' >&2; exit 1; }
)sh";

class GateOnWrappers : public GateTest, public testing::WithParamInterface<Wrapper> {
protected:
  void SetUp() override {
    GateTest::SetUp();
    std::ignore = file("corpus/least.ir", programWith("  %r: u32 = umin %x, %y"));
    std::ignore = file("corpus/rest.ir", programWith("  %r: u32 = sub %x, %y"));
    // These are wrong results of the two passes that the wrappers spoil.
    const std::string faults = PASSPROOF_SOURCE_DIR "/corpus/spirv-opt-faults/";
    writeFile(list, faults + "ssa-rewrite-lost-store\n" + faults + "min-max-follow-type\n");
  }

  [[nodiscard]] Outcome gateWith(const std::string& exe, Words more) const {
    more.insert(more.end(), {"--compiler", "spirv-opt", "--exe", exe, "--no-prove", "--count", "3",
                             "--max-findings", "1", "-p", "ssa-rewrite,simplify-instructions"});
    return execute(gate(more));
  }
};

TEST_P(GateOnWrappers, GiveTheirExitCodeWithAKnownListWithABaselineAndWithBoth) {
  const Wrapper& wrapper = GetParam();
  const std::string exe =
      writeScript(folder, "wrapper", std::string(wrapper.version) + kWrapperStart + wrapper.body);
  const auto expect = [&](int code, const Words& more) {
    const Outcome outcome = gateWith(exe, more);
    EXPECT_EQ(outcome.code, code) << join(more, " ") << "\n" << outcome.out << outcome.err;
  };
  expect(wrapper.withKnown, {"--known", list});
  expect(wrapper.withBaseline, {"--baseline-exe", "spirv-opt"});
  expect(wrapper.withBaseline, {"--known", list, "--baseline-exe", "spirv-opt"});
  if (wrapper.withKnown != 3) return;
  const std::string before = readFile(list);
  expect(3, {"--known", list, "--update-known"});
  EXPECT_EQ(readFile(list), before);
}

constexpr const char* kNewerVersion =
    "[ \"$1\" = --version ] && exec echo SPIRV-Tools v2099.1 v2099.1\n";

INSTANTIATE_TEST_SUITE_P(
    Kinds, GateOnWrappers,
    testing::Values(
        Wrapper{"IsRight", R"(real "$@")", 0, 0}, Wrapper{"RejectsAll", "decline", 3, 1},
        Wrapper{"RejectsMost", R"([ $(wc -c <"$in") -gt 1000 ] && decline; real "$@")", 3, 1},
        Wrapper{"RejectsOneFile",
                R"([ $(wc -c <"$in") -lt 1000 ] && spirv-dis "$in" | grep -q UMin && decline
                   real "$@")",
                3, 1},
        Wrapper{"ChangesTheWorkgroupSize", R"(real "$@"; edit 's/LocalSize 1 /LocalSize 2 /')", 3,
                1},
        Wrapper{"CopiesItsInput", R"(cp "$in" "$out")", 3, 3},
        Wrapper{"ThrowsItsWorkAway", R"(spirv-opt "$@" >/dev/null 2>&1; cp "$in" "$out")", 3, 3},
        Wrapper{"OnlyRenumbers", R"(real --compact-ids "$in" -o "$out")", 3, 3},
        Wrapper{
            "SpoilsTheIdBound",
            R"(cp "$in" "$out"; printf '\2\0\0\0' | dd of="$out" bs=4 seek=3 conv=notrunc status=none)",
            1, 1},
        Wrapper{"IsNewerAndInvalid", R"(real "$@"; edit s/OpIAdd/OpFAdd/)", 1, 1, kNewerVersion},
        Wrapper{
            "SubtractsAfterSsaRewrite",
            R"(for word; do shift; [ $word = --simplify-instructions ] || set -- "$@" $word; done
                   real "$@"; edit s/OpIAdd/OpISub/)",
            1, 1},
        Wrapper{"SwapsMinAndMax", R"(real "$@"; edit 's/([US])Min/\1Max/;t;s/([US])Max/\1Min/')", 1,
                1},
        Wrapper{"SwapsOperands", R"(real "$@"; edit 's/(OpISub \S+) (\S+) (\S+)/\1 \3 \2/')", 1, 1},
        Wrapper{"DropsStores", R"(real "$@"; edit /OpStore/d)", 1, 1},
        Wrapper{"CutsItsOutputShort", R"(real "$@"; truncate -s -6 "$out")", 1, 1},
        Wrapper{"Crashes", "kill -SEGV $$", 1, 1}),
    [](const auto& test) { return test.param.name; });

} // namespace
} // namespace passproof::fuzz
