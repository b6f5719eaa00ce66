#include "targets/sql/memory.h"

#include <sys/mman.h>

#include "targets/process/descriptor.h"

namespace emifuzz::targets::sql {

void require_engine_memory() {
  void* memory = mmap(nullptr, kEngineMemoryBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    process::throw_errno("the engine ran out of memory, and the machine grants less than 2 GiB (ulimit -v)");
  munmap(memory, kEngineMemoryBytes);
}

}  // namespace emifuzz::targets::sql
