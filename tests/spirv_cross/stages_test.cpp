// Each shader in stages/ lists edits to itself, as `// VERDICT: OLD => NEW`.

#include <filesystem>
#include <regex>
#include <set>

#include "support.h"

namespace passproof::fuzz {
namespace {

using Stages = WithGlslang;

TEST_F(Stages, EachIsProvedUnderOptimisationAndEachEditGetsItsVerdict) {
  if (!std::filesystem::exists(PASSPROOF_SOURCE_DIR "/.compilers/bin/glslang"))
    GTEST_SKIP() << "it needs scripts/fetch-compilers";
  const std::filesystem::directory_iterator listing(PASSPROOF_SOURCE_DIR
                                                    "/tests/spirv_cross/stages");
  const std::regex form("// ([a-z-]+): (.*) => (.*)");
  for (const auto& path : std::set<std::filesystem::path>(begin(listing), end(listing))) {
    SCOPED_TRACE(path.filename().string());
    EXPECT_EQ(run({"check", path, "--exe", "spirv-opt", "--require", "proved"}).code, 0);
    const std::string source = readFile(path);
    unsigned edits = 0;
    for (std::sregex_iterator edit(source.begin(), source.end(), form), none; edit != none;
         ++edit) {
      const std::string old = edit->str(2);
      const std::string edited =
          std::string(source).replace(source.rfind(old), old.size(), edit->str(3));
      const Json result = run({"check", path, file(path.filename(), edited), "--json"}).json();
      EXPECT_EQ(result["verdict"], edit->str(1)) << edit->str() << ": " << result["detail"];
      ++edits;
    }
    EXPECT_GE(edits, 3U);
  }
}

} // namespace
} // namespace passproof::fuzz
