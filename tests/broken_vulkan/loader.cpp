// A libvulkan.so.1 whose driver goes wrong in the way that $BROKEN_VULKAN names.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

extern "C" void* vkGetInstanceProcAddr(void* /*instance*/, const char* /*name*/) {
  const char* const chosen = std::getenv("BROKEN_VULKAN");
  const std::string_view way = chosen != nullptr ? chosen : "";
  std::puts("a driver's chatter");
  if (way == "exit") std::exit(0);
  while (way == "hang") pause();
  std::raise(SIGABRT);
  return nullptr;
}
