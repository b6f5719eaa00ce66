#include "fuzzer/guidance/libfuzzer.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <array>
#include <cassert>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*callback)(const std::uint8_t*, std::size_t));

namespace emifuzz::fuzzer::guidance {
namespace {

// libFuzzer finds the counters by their section, and its callbacks carry no context.
[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] alignas(64) std::array<std::uint8_t, kCounters> counters;
const Harness* active_harness = nullptr;
const Pool* active_pool = nullptr;
/// libFuzzer runs its corpus, and inputs of its own, before it first asks for a mutation.
bool loading = true;

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

void count(const corpus::Features& features) {
  for (const std::uint32_t feature : features) counters[counter_of(feature)] = 1;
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
  loading = false;
  const std::string text = active_harness->mutate(as_text(data, size));
  assert(!text.empty() && text.size() <= max_size);
  return text.copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace emifuzz::fuzzer::guidance
