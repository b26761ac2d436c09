#include "passproof/fuzz/support/process/family.h"

#include <dirent.h>
#include <poll.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>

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

void addChildren(std::vector<int>& family, const std::string& thread) {
  std::ifstream children(thread + "/children");
  for (int child = 0; children >> child;) {
    if (std::ranges::count(family, child) == 0) family.push_back(child);
  }
}

std::vector<int> withDescendants(std::vector<int> family) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < family.size(); ++next) {
    addChildren(family, fmt::format("/proc/{0}/task/{0}", family[next]));
  }
  return family;
}

} // namespace

std::vector<int> familyOf(int leader) {
  return withDescendants(processesWhere([leader](int id) { return getpgid(id) == leader; }));
}

std::vector<int> ownDescendants() {
  std::vector<int> children;
  std::error_code error;
  for (std::filesystem::directory_iterator thread("/proc/self/task", error);
       !error && thread != end(thread); thread.increment(error)) {
    addChildren(children, thread->path());
  }
  return withDescendants(std::move(children));
}

void releaseSharedMemoryOf(int creator) {
  std::ifstream table("/proc/sysvipc/shm");
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    std::string other;
    int key = 0;
    int segment = 0;
    int maker = 0;
    // One with a key is meant to be found by others.
    if (row >> key >> segment >> other >> other >> maker && key == IPC_PRIVATE &&
        maker == creator) {
      shmctl(segment, IPC_RMID, nullptr);
    }
  }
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
