#pragma once

#include "passproof/cli/session.h"
#include "passproof/fuzz/report/history.h"

namespace passproof::cli {

/// On a terminal, one line that is redrawn. In a log, a line now and then.
class StatusLine {
public:
  /// `total` is the number of programs to come, or 0 if that is open.
  explicit StatusLine(std::uint64_t total = 0);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { erase(); }

  void update(const Session& session);
  void erase() const;

private:
  std::uint64_t total_;
  bool onTerminal_;
  double due_ = 0;
};

/// What `fuzz` and `gate` do with each result: count it, show a new fault, and show progress.
class Campaign {
public:
  Campaign(const CampaignOptions& options, fuzz::FindingsOptions pace, std::uint64_t seed);

  Session& session() { return session_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] bool checkedAny() const { return checkedAny_; }
  [[nodiscard]] bool hasFoundEnough() const;

  Settled take(const fuzz::Result& result);
  void tick();
  void print(const fuzz::Result& result) const;
  /// A line on standard error.
  void say(const std::string& text) const;
  /// Prints the summary, and gives the exit code.
  int finish();

private:
  fuzz::Summary summary();

  const CampaignOptions* options_;
  std::uint64_t seed_;
  Session session_;
  fuzz::CampaignHistory history_;
  StatusLine status_;
  bool checkedAny_ = false;
};

} // namespace passproof::cli
