#include "passproof/fuzz/campaign/bookmark.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <sstream>

#include <fmt/core.h>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kBookmarkHeader = "passproof-bookmark 1";

} // namespace

Bookmark::Bookmark(const std::string& corpus, Shard shard, std::optional<std::uint64_t> wanted)
    : seed_(wanted ? *wanted : std::random_device()()) {
  if (corpus.empty()) return;
  makeFolder(corpus);
  const std::string path = fmt::format("{}/bookmark-{}-of-{}", corpus, shard.index, shard.count);
  file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  // A folder of shaders may be read-only. A campaign on it runs, but cannot be resumed.
  if (!file_.isOpen() && (errno == EACCES || errno == EROFS) && !filesUnder(corpus).empty()) return;
  if (!file_.isOpen()) {
    throw ir::Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  }
  std::istringstream stored(readFile(path));
  if (std::string header; std::getline(stored, header) && trim(header) != kBookmarkHeader) {
    throw ir::Error(fmt::format("{} starts with `{}`, but this passproof reads `{}`", path,
                                printable(trim(header).substr(0, 40)), kBookmarkHeader));
  }
  std::uint64_t seed = 0;
  std::uint64_t next = 0;
  if (stored >> seed >> next && wanted.value_or(seed) == seed) {
    seed_ = seed;
    next_ = next;
  }
}

void Bookmark::pass(std::uint64_t own) {
  if (own != next_) return;
  ++next_;
  // One write of one length, so that it is whole however the campaign ends.
  const std::string line = fmt::format("{}\n{:20} {:20}\n", kBookmarkHeader, seed_, next_);
  if (file_.isOpen() && pwrite(file_.number(), line.data(), line.size(), 0) < 0) file_.close();
}

} // namespace passproof::fuzz
