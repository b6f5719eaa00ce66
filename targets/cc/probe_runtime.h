#pragma once

#include <array>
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

/// Only the reference links this. Where EMIFUZZ_LOG names a file, it writes a line there once the program has
/// started, and one for each relative path that a function of `kWatchedFunctions` does not find.
/// A program may define `getenv` or `write` itself, so this calls glibc by its reserved names.
inline constexpr std::string_view kLogRuntime = R"c(#define WEAK __attribute__((weak))
int __open64(const char *, int, ...), __close(int);
long __write(int, const void *, unsigned long);

static const char *log_path;

static void log_line(const char *text) {
  int saved_errno = errno, file = log_path ? __open64(log_path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
  if (file >= 0) {
    for (; *text; text++) __write(file, text, 1);
    __write(file, "\n", 1);
    __close(file);
  }
  errno = saved_errno;
}

__attribute__((constructor(0))) static void log_start(int count, char **words, char **variables) {
  for (; *variables; variables++) {
    const char *name = "EMIFUZZ_LOG=", *rest = *variables;
    while (*name && *name == *rest) name++, rest++;
    if (!*name) log_path = rest;
  }
  log_line("");
}

static void log_miss(int failed, const char *path) {
  if (failed && errno == ENOENT && path && *path != '/') log_line(path);
}

#define WRAP(type, name, parameters, arguments, failure) \
  WEAK type __real_##name parameters; \
  WEAK type __wrap_##name parameters { \
    type result = __real_##name arguments; \
    log_miss(result == failure, path); \
    return result; \
  }
WRAP(void *, fopen, (const char *path, const char *mode), (path, mode), 0)
WRAP(void *, fopen64, (const char *path, const char *mode), (path, mode), 0)
WRAP(void *, freopen, (const char *path, const char *mode, void *file), (path, mode, file), 0)
WRAP(void *, opendir, (const char *path), (path), 0)
WRAP(int, open, (const char *path, int flags, int mode), (path, flags, mode), -1)
WRAP(int, open64, (const char *path, int flags, int mode), (path, flags, mode), -1)
WRAP(int, openat, (int folder, const char *path, int flags, int mode), (folder, path, flags, mode), -1)
WRAP(int, access, (const char *path, int mode), (path, mode), -1)
WRAP(int, stat, (const char *path, void *status), (path, status), -1)
)c";

/// ASan puts a red zone only behind each static object, so it misses an access before the first of a section.
/// The reference links this ahead of the program, and it ends each of those sections with a red zone.
inline constexpr std::string_view kRedZoneRuntime = R"c(
__attribute__((weak)) void __asan_get_shadow_mapping(unsigned long *scale, unsigned long *offset);

struct __attribute__((aligned(4096))) red_zone { char bytes[4096]; };
__attribute__((section(".bss.red_zone"))) struct red_zone __emi_before_zeroed;
__attribute__((section(".data.red_zone"))) struct red_zone __emi_before_initialised = {{1}};
__attribute__((section(".rodata.red_zone"))) const struct red_zone __emi_before_constant = {{1}};
__attribute__((section(".data.rel.ro.red_zone"))) struct red_zone __emi_before_relocated = {{1}};

static void poison(const struct red_zone *zone) {
  unsigned long scale, offset, place;
  __asan_get_shadow_mapping(&scale, &offset);
  /* ASan reports this mark as a global-buffer-overflow. */
  for (place = 0; place < sizeof *zone >> scale; place++)
    ((volatile unsigned char *)(((unsigned long)zone >> scale) + offset))[place] = 0xf9;
}

__attribute__((constructor(0))) static void poison_red_zones(void) {
  if (!__asan_get_shadow_mapping) return;
  poison(&__emi_before_zeroed);
  poison(&__emi_before_initialised);
  poison(&__emi_before_constant);
  poison(&__emi_before_relocated);
}
)c";

inline constexpr auto kWatchedFunctions = std::to_array<std::string_view>(
    {"fopen", "fopen64", "freopen", "opendir", "open", "open64", "openat", "access", "stat"});

}  // namespace emifuzz::targets::cc
