#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace emifuzz::targets::cc {

/// If this file is in the sandbox when an instrumented program runs, its probes are recorded there.
inline constexpr std::string_view kProbeFile = "probes.bin";

/// Each source file numbers its probes from a multiple of this.
inline constexpr std::size_t kProbesPerSource = std::size_t{1} << 20;

/// A `ProbeRecord` is one entry of `kProbeFile`. The file begins with one entry for each source file, whose
/// `low` is the index of the entry of that file's first probe.
struct ProbeRecord {
  std::int64_t was_hit;
  std::int64_t low;
  std::int64_t high;
};

/// The file is mapped, not written at exit, so `_exit`, `longjmp` and signals lose nothing. The three
/// external variables serve the harness of a suite. Any compiler must be able to build this text.
inline constexpr std::string_view kProbeRuntime = R"c(#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct record { long long was_hit, low, high; } *records, nowhere;
static int has_looked;
unsigned long long __emi_covered, __emi_fuel;
void (*__emi_escape)(void);

static void map_records(void) {
  static char path[4200];
  int saved_errno = errno, file;
  snprintf(path, sizeof path, "%s/probes.bin", getenv("TMPDIR"));
  if ((file = open(path, O_RDWR)) >= 0) {
    void *mapped = mmap(0, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped != MAP_FAILED) records = mapped;
    close(file);
  }
  has_looked = 1;
  errno = saved_errno;
}

static struct record *record_of(int probe) {
  if (!has_looked) map_records();
  return records ? records + records[probe >> 20].low + (probe & 0xfffff) : &nowhere;
}

void __emi_trap(void) {
  if (__emi_escape) __emi_escape();
  abort();
}

void __emi_hit(int probe) {
  record_of(probe)->was_hit = 1;
  __emi_covered |= 1ULL << probe % 64;
  if (__emi_escape && --__emi_fuel == 0) __emi_escape();
}

long long __emi_value(int probe, long long value) {
  struct record *record = record_of(probe);
  if (!record->was_hit || value < record->low) record->low = value;
  if (!record->was_hit || value > record->high) record->high = value;
  record->was_hit = 1;
  return value;
}
)c";

}  // namespace emifuzz::targets::cc
