#pragma once

#include <memory>

#include "passproof/fuzz/compilers/builtin/orders.h"
#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

class Child;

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
  [[nodiscard]] Traits traits() const override;
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;
  PassList choose(const PassList& named, const Draw& draw) override;
  Sample sample(const PassList& named, const Draw& draw) override;
  Sample sampleLike(const Program& model, const PassList& named, const Draw& draw) override;
  [[nodiscard]] PassList passesNamedIn(const Program& program) const override;
  [[nodiscard]] std::vector<PassList> helpfulPasses() const override;
  [[nodiscard]] EngineTarget engineTarget() const override;

private:
  void start();
  std::unique_ptr<Child> takeWorker(const Limits& limits);
  template <typename Message> std::optional<Message> receive(Child& worker);
  [[nodiscard]] PassList expand(const PassList& names) const;

  std::string path_;
  std::string version_;
  std::vector<PassInfo> offered_;
  /// Null while it is at work, so that one which an exception leaves in the middle of a task ends.
  std::unique_ptr<Child> worker_;
  std::string unread_;
  bool symbolizes_ = true;
};

/// Adds a worker's report on `pass` to a compilation.
void recordStep(Compilation& compilation, const std::string& pass, Report report);

} // namespace passproof::fuzz
