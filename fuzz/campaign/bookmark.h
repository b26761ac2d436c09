#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/support/files/descriptor.h"

namespace passproof::fuzz {

/// How far one shard of a random campaign has come. It is all the corpus that such a campaign
/// needs.
class Bookmark {
public:
  /// Reads it from the folder `corpus`, unless that is empty. Each seed has its own, and with none
  /// `wanted` it is that of the folder's first campaign. With no seed from either, it draws one.
  /// Throws `ir::Error`.
  Bookmark(const std::string& corpus, Shard shard, std::optional<std::uint64_t> wanted);

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  /// How many of the shard's programs are behind it.
  [[nodiscard]] std::uint64_t next() const { return next_; }
  /// Notes that this one of them has been checked. It never moves past one that has not.
  void pass(std::uint64_t own);

private:
  /// False if the file is another seed's, or another campaign is about to make it so.
  bool adopt(const std::string& path, std::optional<std::uint64_t> wanted, bool isShared);

  Descriptor file_;
  /// What somebody wrote below the numbers.
  std::string notes_;
  std::uint64_t seed_;
  std::uint64_t next_ = 0;
};

} // namespace passproof::fuzz
