#pragma once

#include "passproof/fuzz/languages/reading.h"
#include "passproof/fuzz/languages/slang/test_input.h"
#include "passproof/ir/slang/import.h"

// Slang's snapshots, whose text says less than the compiler knew.

namespace passproof::fuzz::slang {

class DumpFacts final : public SnapshotFacts {
public:
  DumpFacts(ir::slang::Caveats caveats, Bindings bindings)
      : caveats_(std::move(caveats)), bindings_(std::move(bindings)) {}

  [[nodiscard]] const ir::slang::Caveats& caveats() const { return caveats_; }
  [[nodiscard]] const Bindings& bindings() const { return bindings_; }

  [[nodiscard]] std::vector<std::string> bufferKeys() const override;
  [[nodiscard]] std::vector<oracle::Input> inputsToTry(const Program& input,
                                                       const ir::Module& module) const override;
  [[nodiscard]] std::optional<oracle::Judgement>
  holdToComments(const Program& input, const ir::Module& module) const override;
  [[nodiscard]] bool areAlike(const ir::Module& one, const ir::Module& other) const override;
  [[nodiscard]] oracle::Judgement weigh(oracle::Oracle& oracle, Side before, Side after,
                                        oracle::Judgement judgement) const override;
  [[nodiscard]] std::optional<std::string>
  excuse(const ir::Module& module,
         const std::function<bool(const ir::Module&)>& isStillWrong) const override;

private:
  ir::slang::Caveats caveats_;
  Bindings bindings_;
};

/// Null unless the module is from one of Slang's snapshots.
inline const DumpFacts* factsOf(const Reading& reading) {
  return dynamic_cast<const DumpFacts*>(reading.facts.get());
}

/// Reads the first linked snapshot in a dump.
Reading readSnapshot(const std::string& dump, std::string_view name,
                     const ir::slang::ImportOptions& options);

} // namespace passproof::fuzz::slang
