#include "fuzzer/guidance/libfuzzer.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <array>
#include <cassert>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*callback)(const std::uint8_t*, std::size_t));

namespace emifuzz::fuzzer::guidance {
namespace {

/// libFuzzer scans them all after every case. Features are handed counters as they turn up, so that a
/// compiler's million blocks need no more. Once they have gone round, some new cases are missed until the
/// next start.
constexpr std::size_t kCounters = std::size_t{1} << 17;
/// Only the first cases of a campaign bring more, and those are no better for it.
constexpr std::size_t kMostNewCountersPerCase = 64;

// libFuzzer finds the counters by their section, and its callbacks carry no context.
[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] alignas(64) std::array<std::uint8_t, kCounters> counters;
std::unordered_map<std::uint32_t, std::size_t>* counter_of = nullptr;
const Harness* active_harness = nullptr;
const Pool* active_pool = nullptr;
/// libFuzzer runs its corpus, and inputs of its own, before it first asks for a mutation.
bool loading = true;

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

void count(const corpus::Features& features) {
  std::size_t fresh = 0;
  for (const std::uint32_t feature : features) {
    if (!counter_of->contains(feature) && fresh++ >= kMostNewCountersPerCase) continue;
    counters[counter_of->try_emplace(feature, counter_of->size() % kCounters).first->second] = 1;
  }
}

std::size_t next_case(std::string_view entry, std::string_view other, std::uint8_t* out,
                      std::size_t max_size) {
  loading = false;
  const std::string text = active_harness->mutate(entry, other);
  assert(!text.empty() && text.size() <= max_size);
  return text.copy(reinterpret_cast<char*>(out), max_size);
}

int test_one_input(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = as_text(data, size);
  if (!loading) {
    count(active_harness->test(text));
  } else if (const auto entry = active_pool->entries().find(corpus::digest(text));
             entry != active_pool->entries().end()) {
    count(entry->second.features);
  }
  return 0;
}

std::string path_of(const corpus::Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

}  // namespace

void run_libfuzzer(const Harness& harness, const Pool& pool) {
  std::unordered_map<std::uint32_t, std::size_t> assigned;
  counter_of = &assigned;
  active_harness = &harness;
  active_pool = &pool;

  std::vector<std::string> flags = {
      "emifuzz",
      // 0 would mean "draw one".
      fmt::format("-seed={}", harness.seed % std::numeric_limits<int>::max() + 1),
      fmt::format("-max_len={}", harness.max_bytes),
      // Every mutation starts from a corpus entry, and the corpus grows only by what the pool takes too.
      "-mutate_depth=1", "-len_control=0", "-reduce_inputs=0", "-reload=0",
      // The supervisor watches time, memory and signals, and does the reporting.
      "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-verbosity=0", "-report_slow_units=2000000000"};
  for (const char* signal : {"abrt", "bus", "fpe", "ill", "int", "segv", "term", "usr1", "usr2", "xfsz"})
    flags.push_back(fmt::format("-handle_{}=0", signal));

  // Given the folder, libFuzzer would write into it, not atomically, and read it in no fixed order. So it
  // gets a list. That is split at commas, which the folder's own path may hold.
  const corpus::Descriptor folder(open(pool.store().folder().c_str(), O_PATH | O_CLOEXEC));
  const corpus::Descriptor list(memfd_create("corpus", MFD_CLOEXEC));
  std::string paths;
  for (const auto& [name, entry] : pool.entries())
    paths += fmt::format("{}{}/{}", paths.empty() ? "" : ",", path_of(folder), name);
  if (!folder || !list.write_all(paths)) throw std::runtime_error("cannot hand the corpus to libFuzzer");
  if (!paths.empty()) flags.push_back("-seed_inputs=@" + path_of(list));

  std::vector<char*> arguments;
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int argc = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  char** argv = arguments.data();
  LLVMFuzzerRunDriver(&argc, &argv, test_one_input);
  throw std::runtime_error("libFuzzer stopped by itself");
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned /*seed*/) {
  return next_case(as_text(data, size), "", data, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t max_size, unsigned /*seed*/) {
  return next_case(as_text(data, size), as_text(other, other_size), out, max_size);
}

}  // namespace emifuzz::fuzzer::guidance
