#pragma once

#include <cstdint>
#include <string_view>

namespace emifuzz::targets::cc {

/// If this file exists when a reference build starts, its probes are recorded there.
inline constexpr std::string_view kProbeFile = "probes.bin";

/// One entry of `kProbeFile`.
struct ProbeRecord {
  std::int64_t was_hit;
  std::int64_t low;
  std::int64_t high;
};

/// The file is mapped, not written at exit, so `_exit`, `longjmp` and signals lose nothing. The last three
/// variables serve the harness of a suite.
inline constexpr std::string_view kProbeRuntime = R"c(
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct { long long was_hit, low, high; } *records;
unsigned long long __emi_covered, __emi_fuel;
void (*__emi_escape)(void);

__attribute__((constructor(101))) static void map_records(void) {
  int file = open("probes.bin", O_RDWR);
  if (file < 0) return;
  void *mapped = mmap(0, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped != MAP_FAILED) records = mapped;
  close(file);
}

void __emi_trap(void) {
  if (__emi_escape) __emi_escape();
  __builtin_trap();
}

void __emi_hit(int probe) {
  if (records) records[probe].was_hit = 1;
  __emi_covered |= 1ULL << probe % 64;
  if (__emi_escape && --__emi_fuel == 0) __emi_escape();
}

long long __emi_value(int probe, long long value) {
  if (!records) return value;
  if (!records[probe].was_hit || value < records[probe].low) records[probe].low = value;
  if (!records[probe].was_hit || value > records[probe].high) records[probe].high = value;
  records[probe].was_hit = 1;
  return value;
}
)c";

}  // namespace emifuzz::targets::cc
