#include "passproof/fuzz/process/family.h"

#include <dirent.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>

#include <fmt/core.h>

namespace passproof::fuzz {
namespace {

template <typename Test> std::vector<int> processesWhere(const Test& test) {
  std::vector<int> ids;
  const std::unique_ptr<DIR, int (*)(DIR*)> processes(opendir("/proc"), closedir);
  if (!processes) return ids;
  while (const dirent* entry = readdir(processes.get())) {
    const auto id = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
    if (id > 0 && test(id)) ids.push_back(id);
  }
  return ids;
}

} // namespace

std::vector<int> familyOf(int leader) {
  std::vector<int> family = processesWhere([leader](int id) { return getpgid(id) == leader; });
  for (std::size_t next = 0; next < family.size(); ++next) {
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", family[next]));
    for (int child = 0; children >> child;) {
      if (std::ranges::count(family, child) == 0) family.push_back(child);
    }
  }
  return family;
}

std::vector<int> readersOf(const Descriptor& writer, int number) {
  pollfd watched{.fd = writer.number(), .events = 0, .revents = 0};
  struct stat pipe{};
  // A pipe that nobody reads says so, which saves the search.
  if (poll(&watched, 1, 0) != 0 || fstat(writer.number(), &pipe) != 0) return {};
  return processesWhere([&](int id) {
    const std::string path = fmt::format("/proc/{}/fd/{}", id, number);
    struct stat link{};
    struct stat held{};
    return lstat(path.c_str(), &link) == 0 && (link.st_mode & S_IWUSR) == 0 &&
           stat(path.c_str(), &held) == 0 && held.st_dev == pipe.st_dev &&
           held.st_ino == pipe.st_ino;
  });
}

} // namespace passproof::fuzz
