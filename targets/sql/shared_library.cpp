#include "targets/sql/shared_library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>

#include <stdexcept>

#include <fmt/format.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::sql {
namespace {

/// The loader takes one library of each name, so a second libstdc++ needs a namespace of its own.
void* load_in_own_namespace(const char* file, std::string& problem) {
  void* libc = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW | RTLD_LOCAL);
  if (libc == nullptr) {
    problem += fmt::format("; and with a runtime of its own: {}", dlerror());
    return nullptr;
  }
  // The two copies of libc number their thread-specific keys alike, and keep the values in the same slots.
  constexpr int kKeysLeftToUs = 128;
  const auto create_key = reinterpret_cast<decltype(&pthread_key_create)>(dlsym(libc, "pthread_key_create"));
  pthread_key_t unused = 0;
  for (int count = 0; create_key != nullptr && count < kKeysLeftToUs; ++count) create_key(&unused, nullptr);
  Lmid_t space = 0;
  dlinfo(libc, RTLD_DI_LMID, &space);
  if (void* handle = dlmopen(space, file, RTLD_NOW | RTLD_LOCAL)) return handle;
  if (const std::string second = dlerror(); second != problem)
    problem += "; and with a runtime of its own: " + second;
  dlclose(libc);
  return nullptr;
}

}  // namespace

void* load_library(const std::string& file, std::string_view title) {
  if (void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  std::string problem = dlerror();
  if (void* handle = load_in_own_namespace(file.c_str(), problem)) return handle;
  const std::string message = fmt::format("cannot load {}: {}", title, problem);
  // dlopen gives no error number, and these are its words for a mapping that the kernel refuses.
  for (const char* words : {"failed to map segment", "cannot map zero-fill", "Cannot allocate memory"})
    if (problem.find(words) != std::string::npos)
      throw std::runtime_error(message + "; memory is short (ulimit -v), or its file system is noexec");
  throw Unavailable(message);
}

}  // namespace emifuzz::targets::sql
