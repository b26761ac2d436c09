// Real snapshots of the programs in dumps/, whose results are worked out from their source.

#include <random>
#include <utility>

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/oracle/oracle.h"
#include "snapshots.h"

namespace passproof::ir::slang {
namespace {

std::vector<Imported> importAll(const std::string& name) {
  const std::string text = savedFile(name + ".dump");
  std::vector<Imported> all;
  for (const Dump::Snapshot& snapshot : splitDump(text).snapshots) {
    all.push_back(import(snapshot.text));
  }
  EXPECT_GE(all.size(), 4U);
  return all;
}

TEST(SlangImport, RunsExistentialsInEveryForm) {
  for (const Imported& imported : importAll("dispatch")) {
    EXPECT_EQ(outputOf(imported.module, {0, 300}, 4), (Words{45, 46, 1, 0}));
    EXPECT_EQ(outputOf(imported.module, {1, 5}, 4), (Words{115, 116, 2, 345}));
    EXPECT_EQ(outputOf(imported.module, {1, 2}, 4), (Words{6, 0, 2, 18}));
  }
}

TEST(SlangImport, RunsErrorsStaticsPacksAndResourcesInStructs) {
  for (const Imported& imported : importAll("features")) {
    EXPECT_EQ(outputOf(imported.module, {5, 8}, 5), (Words{6, 72, 612, 123, 6}));
    EXPECT_EQ(outputOf(imported.module, {12, 8}, 5), (Words{71, 142, 1326, 151, 8}));
  }
}

TEST(SlangImport, KeepsNeighboursCloseEnoughToProve) {
  oracle::Oracle oracle;
  for (const char* name : {"dispatch", "features"}) {
    const std::vector<Imported> all = importAll(name);
    for (std::size_t step = 1; step < all.size(); ++step) {
      EXPECT_FALSE(doubtBetween(all[step - 1].caveats, all[step].caveats));
      EXPECT_EQ(oracle.compare(all[step - 1].module, all[step].module).verdict,
                oracle::Verdict::Proved)
          << name << ' ' << step;
    }
  }
}

TEST(SlangImport, LaysParametersOutAsTheSpirvDoes) {
  const Module emitted = spirv::import(spirv::assemble(savedFile("layouts.spvasm")));
  oracle::Oracle oracle;
  for (const Imported& imported : importAll("layouts")) {
    EXPECT_EQ(oracle.compare(imported.module, emitted).verdict, oracle::Verdict::Proved);
  }
}

TEST(SlangImport, ListsBindingsByName) {
  std::string listed;
  const std::vector<Imported> all = importAll("layouts");
  for (const auto& [name, set, binding] : all.front().bindings) {
    listed += name + ' ' + std::to_string(set) + '.' + std::to_string(binding) + ' ';
  }
  EXPECT_EQ(listed, "globalParams 0.0 Settings 0.1 output 0.2 block 1.0 items 1.1 ");
}

TEST(SlangImport, RefusesALayoutThatReflectionContradicts) {
  const std::string text = savedFile("layouts.dump");
  const std::string_view first = splitDump(text).snapshots.at(0).text;
  EXPECT_THROW(import(first, optionsFor({"-fvk-use-scalar-layout"})), Unsupported);
  EXPECT_THROW(import(first, optionsFor({"-matrix-layout-row-major"})), Unsupported);
}

/// Swaps words and lines, which keeps most of the text readable, and so reaches past the parser.
std::string damaged(std::string text, std::mt19937& random) {
  const auto pieceAt = [&](const char* edges) {
    const std::size_t start = text.find_last_of(edges, random() % text.size()) + 1;
    return std::pair(start, text.find_first_of(edges, start) - start);
  };
  for (unsigned edits = 1 + (random() % 4); edits > 0; --edits) {
    const char* edges = random() % 4 == 0 ? "\n" : "\n\t (),";
    const auto [from, copied] = pieceAt(edges);
    const auto [to, replaced] = pieceAt(edges);
    text.replace(to, replaced, text.substr(from, copied));
  }
  return text;
}

TEST(SlangImport, SurvivesDamagedSnapshots) {
  std::mt19937 random(1);
  unsigned refused = 0;
  for (const char* name : {"dispatch.dump", "features.dump", "layouts.dump"}) {
    const std::string text = savedFile(name);
    for (const Dump::Snapshot& snapshot : splitDump(text).snapshots) {
      for (unsigned round = 0; round < 25; ++round) {
        const std::string outcome = outcomeOf(damaged(std::string(snapshot.text), random));
        if (outcome.starts_with("unsupported")) ++refused;
      }
    }
  }
  EXPECT_GT(refused, 20U);
}

} // namespace
} // namespace passproof::ir::slang
