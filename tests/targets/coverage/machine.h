#pragma once

#include <sys/mman.h>
#include <sys/utsname.h>

#include <fstream>
#include <string>

namespace emifuzz::tests {

/// Says whether breakpoints must work here. It asks the kernel and not emifuzz, so that a test cannot be
/// skipped by the very fault that it should catch.
inline bool has_breakpoints() {
  utsname system{};
  uname(&system);
  std::string status;
  std::getline(std::ifstream("/proc/self/status"), status, '\0');
  void* code = mmap(nullptr, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return code != MAP_FAILED && munmap(code, 1) == 0 && std::string(system.machine) == "x86_64" &&
         status.find("TracerPid:\t0\n") != std::string::npos;
}

}  // namespace emifuzz::tests
