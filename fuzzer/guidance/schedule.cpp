#include "fuzzer/guidance/schedule.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <array>
#include <cassert>
#include <limits>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "mutators/random.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*callback)(const std::uint8_t*, std::size_t));

namespace emifuzz::fuzzer::guidance {
namespace {

/// libFuzzer scans all counters after every case. A feature is assigned one when it turns up, so that a
/// compiler's million blocks need no more. Once they are all assigned, libFuzzer misses some new cases until
/// the next start.
constexpr std::size_t kCounters = std::size_t{1} << 17;
/// Only the first cases of a campaign bring more new features, and those features are common ones.
constexpr std::size_t kMostNewCountersPerCase = 64;

// libFuzzer finds the counters by their section.
[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] alignas(64) std::array<std::uint8_t, kCounters> counters;

/// Answers libFuzzer's callbacks. libFuzzer keeps the inputs that raise a counter for the first time. Only a
/// case of the corpus is assigned counters, so libFuzzer keeps exactly those, while every mutant tells it
/// which features repeat.
class Driver {
 public:
  Driver(const Harness& harness, WorkerCorpus& corpus) : harness_(harness), corpus_(corpus) {}

  std::size_t mutate(std::string_view parent, std::string_view partner, std::uint8_t* out,
                     std::size_t max_size) {
    // A running libFuzzer takes no case but a mutant, so the others are handed over as such, without a second
    // check.
    input_ = corpus_.entries.empty() ? Input::mutant : Input::entry;
    const std::string text =
        input_ == Input::entry ? corpus_.entries.back().text : harness_.mutate(parent, partner);
    assert(!text.empty() && text.size() <= max_size);
    return text.copy(reinterpret_cast<char*>(out), max_size);
  }

  void test(std::string_view text) {
    if (input_ == Input::stored) {
      const auto entry = corpus_.stored_corpus.entries().find(corpus::digest(text));
      if (entry != corpus_.stored_corpus.entries().end()) assign_counters(entry->second.features);
      return;
    }
    if (input_ == Input::mutant) {
      for (const std::uint32_t feature : harness_.test(text))
        if (const auto found = counter_of_.find(feature); found != counter_of_.end())
          counters[found->second] = 1;
    }
    if (corpus_.entries.empty() || corpus_.entries.back().text != text) return;
    assign_counters(corpus_.entries.back().new_features);
    corpus_.entries.pop_back();
  }

 private:
  enum class Input : std::uint8_t { stored, entry, mutant };

  void assign_counters(const corpus::Features& features) {
    const std::size_t limit = counter_of_.size() + kMostNewCountersPerCase;
    for (const std::uint32_t feature : features)
      if (counter_of_.size() < limit || counter_of_.contains(feature))
        counters[counter_of_.try_emplace(feature, counter_of_.size() % kCounters).first->second] = 1;
  }

  const Harness& harness_;
  WorkerCorpus& corpus_;
  std::unordered_map<std::uint32_t, std::size_t> counter_of_;
  /// libFuzzer runs the stored corpus before it first asks for a mutant.
  Input input_ = Input::stored;
};

// libFuzzer's callbacks carry no context.
Driver* active_driver = nullptr;

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

int test_one_input(const std::uint8_t* data, std::size_t size) {
  active_driver->test(as_text(data, size));
  return 0;
}

std::string path_of(const corpus::Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

}  // namespace

void run_uniform(const Harness& harness, WorkerCorpus& corpus) {
  for (const auto& [name, entry] : corpus.stored_corpus.entries())
    if (const auto text = corpus.stored_corpus.store().text(name)) corpus.entries.push_back({*text});
  mutators::Random random(harness.seed);
  const auto pick = [&] { return corpus.entries.empty() ? "\n" : random.pick(corpus.entries).text; };
  while (true) {
    const std::string parent = pick();
    harness.test(harness.mutate(parent, harness.crosses && random.percent(50) ? pick() : ""));
  }
}

void run_libfuzzer(const Harness& harness, WorkerCorpus& corpus) {
  Driver driver(harness, corpus);
  active_driver = &driver;
  const StoredCorpus& stored_corpus = corpus.stored_corpus;

  std::vector<std::string> flags = {
      "emifuzz",
      // A seed of 0 would have libFuzzer draw one.
      fmt::format("-seed={}", harness.seed % std::numeric_limits<int>::max() + 1),
      fmt::format("-max_len={}", harness.max_bytes), fmt::format("-cross_over={:d}", harness.crosses),
      // Every mutation starts from a corpus entry, and the corpus grows only by what the stored corpus takes
      // too.
      "-entropic=1", "-mutate_depth=1", "-len_control=0", "-reduce_inputs=0", "-reload=0",
      // The supervisor watches time, memory and signals, and does the reporting.
      "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-verbosity=0", "-report_slow_units=2000000000"};
  for (const char* signal : {"abrt", "bus", "fpe", "ill", "int", "segv", "term", "usr1", "usr2", "xfsz"})
    flags.push_back(fmt::format("-handle_{}=0", signal));

  // Given the folder, libFuzzer would write into it, not atomically, and read it in no fixed order. So it
  // gets a list. That is split at commas, which the folder's own path may hold.
  const corpus::Descriptor folder(open(stored_corpus.store().folder().c_str(), O_PATH | O_CLOEXEC));
  const corpus::Descriptor list(memfd_create("corpus", MFD_CLOEXEC));
  std::string paths;
  for (const auto& [name, entry] : stored_corpus.entries())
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
  return active_driver->mutate(as_text(data, size), "", data, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t max_size, unsigned /*seed*/) {
  return active_driver->mutate(as_text(data, size), as_text(other, other_size), out, max_size);
}

}  // namespace emifuzz::fuzzer::guidance
