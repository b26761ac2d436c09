#include "passproof/fuzz/campaign/bookmark.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <sstream>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kBookmarkHeader = "passproof-bookmark 1";

struct StoredPlace {
  std::uint64_t seed = 0;
  std::uint64_t next = 0;
  std::string notes;
};

/// Unset if no campaign has got anywhere yet.
std::optional<StoredPlace> readBookmark(const std::string& path) {
  std::istringstream stored(readFile(path));
  if (std::string header; std::getline(stored, header) && trim(header) != kBookmarkHeader) {
    throw ir::Error(fmt::format("{} starts with `{}`, but this passproof reads `{}`", path,
                                printable(trim(header).substr(0, 40)), kBookmarkHeader));
  }
  if ((stored >> std::ws).eof()) return std::nullopt;
  StoredPlace place;
  if (!(stored >> place.seed >> place.next)) {
    throw ir::Error(path + " should have a seed and a number of programs on its second line; mend "
                           "it or remove it");
  }
  place.notes.assign(std::istreambuf_iterator<char>(stored), {});
  return place;
}

} // namespace

Bookmark::Bookmark(const std::string& corpus, Shard shard, std::optional<std::uint64_t> wanted)
    : seed_(wanted ? *wanted : std::random_device()()) {
  if (corpus.empty()) return;
  makeFolder(corpus);
  const std::string first = fmt::format("{}/bookmark-{}-of-{}", corpus, shard.index, shard.count);
  const std::string own = fmt::format("{}-seed-{}", first, seed_);
  if (!isThere(own) && adopt(first, wanted, true)) return;
  if (!adopt(own, seed_, false)) throw ir::Error(own + " holds another seed than its name says");
}

bool Bookmark::adopt(const std::string& path, std::optional<std::uint64_t> wanted, bool isShared) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (const int cause = errno; !file.isOpen()) {
    // A folder of shaders may be read-only. A campaign on it runs, but cannot be resumed.
    const std::string folder = path.substr(0, path.rfind('/'));
    if ((cause == EACCES || cause == EROFS) && !filesUnder(folder).empty()) return true;
    throw ir::Error(fmt::format("cannot write {}: {}", path, std::strerror(cause)));
  }
  const bool isInUse = flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (const std::optional<StoredPlace> place = readBookmark(path)) {
    if (wanted.value_or(place->seed) != place->seed) return false;
    seed_ = place->seed;
    next_ = place->next;
    notes_ = place->notes;
  } else if (isShared && isInUse) {
    return false;
  }
  file_ = std::move(file);
  return true;
}

void Bookmark::pass(std::uint64_t own) {
  if (own != next_) return;
  ++next_;
  // One write of one length, so that it is whole however the campaign ends.
  const std::string text = fmt::format("{}\n{:20} {:20}{}", kBookmarkHeader, seed_, next_,
                                       notes_.empty() ? "\n" : notes_);
  if (file_.isOpen() && pwrite(file_.number(), text.data(), text.size(), 0) < 0) file_.close();
}

} // namespace passproof::fuzz
