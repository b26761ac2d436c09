#pragma once

#include <mutex>
#include <string>

// The scratch folders that must go if the process ends without unwinding.

namespace passproof::fuzz {

/// Access to the list. While it lives, `removeLeftovers` waits, so a folder can be made and listed,
/// or moved into its place, as one step.
class Leftovers {
public:
  Leftovers();

  void add(const std::string& folder);
  void forget(const std::string& folder);

private:
  std::lock_guard<std::mutex> lock_;
};

/// Removes them. The process must end next, since any thread that wants the list then waits for
/// ever.
void removeLeftovers();

} // namespace passproof::fuzz
