#pragma once

#include <memory>

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/worker/protocol.h"

namespace passproof::fuzz {

class Child;

/// A pass or pipeline that a worker offers.
struct PassInfo {
  std::string name;
  std::string help;
  /// Empty for a pass.
  PassList members;
};

/// The built-in passes, in a long-lived worker that is started again after it dies.
class Builtin final : public Compiler {
public:
  static constexpr std::string_view kName = "builtin";

  /// An empty `exe` stands for the worker that comes with this program. Throws `UsageError` if it
  /// is no worker.
  explicit Builtin(const std::string& exe = {});
  ~Builtin() override;

  [[nodiscard]] const std::vector<PassInfo>& offered() const { return offered_; }

  [[nodiscard]] CompilerInfo info() const override;
  [[nodiscard]] Format inputFormat() const override { return Format::Ir; }
  [[nodiscard]] PassList defaultPasses() const override { return {"optimize", "lower"}; }
  PassList campaignPasses(const PassList& named, std::uint64_t seed) override;
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  /// The passes that an engine's bytes choose.
  PassList passesFrom(std::string_view bytes);

private:
  PassList askForOrder(const Message& request);
  void start();
  void beginTask(const Limits& limits);
  std::optional<Message> receive();
  [[nodiscard]] PassList expand(const PassList& names) const;

  std::string path_;
  std::string version_;
  std::vector<PassInfo> offered_;
  std::unique_ptr<Child> worker_;
  std::string unread_;
  bool symbolizes_ = true;
};

/// Makes `passes` end with `lower` and `emit`.
PassList endingInSpirv(PassList passes);

/// Adds a worker's report on `pass` to a compilation.
void recordStep(Compilation& compilation, const std::string& pass, Message report);

} // namespace passproof::fuzz
