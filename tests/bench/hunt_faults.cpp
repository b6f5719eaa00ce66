#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "oracles/sql/engines/sqlite/traits.h"
#include "oracles/sql/expect/premises.h"
#include "targets/sqlite/engine.h"
#include "tests/bench/tools.h"
#include "tests/planted/sqlite/wrapped_engine.h"

namespace emifuzz::bench {
namespace {

namespace sql = oracles::sql;

/// A campaign checks about this many cases in 25 CPU-seconds.
constexpr std::size_t kCases = 3000;
/// A fault that has acted in so many of them without a wrong result is taken for harmless.
constexpr std::size_t kPatience = 120;
constexpr int kNoFault = -1;
constexpr int kHangSeconds = 3;

struct FaultTable {
  explicit FaultTable(const std::string& library) {
    void* handle = dlopen(library.c_str(), RTLD_NOW);
    fault = static_cast<int*>(dlsym(handle, "emifuzz_fault"));
    fired = static_cast<unsigned char*>(dlsym(handle, "emifuzz_fired"));
    const auto* table = static_cast<const char* const*>(dlsym(handle, "emifuzz_faults"));
    if (table == nullptr) throw std::runtime_error(library + " has no planted faults");
    while (table[descriptions.size()] != nullptr) descriptions.emplace_back(table[descriptions.size()]);
  }

  int* fault;
  unsigned char* fired;
  std::vector<std::string> descriptions;
};

/// Lets a `Database` look at a connection as it stands.
class UnresetEngine final : public tests::WrappedEngine {
 public:
  using WrappedEngine::WrappedEngine;

 private:
  Result run_line(const std::string& line, const Limits& limits) override {
    return line == targets::sql::command::kOpen ? Result() : WrappedEngine::run_line(line, limits);
  }
};

/// Holds what a child has found out, in memory that survives its crash.
struct FaultEffects {
  /// A query that has one right result returned other rows.
  bool has_wrong_rows = false;
  /// A statement that works without the fault ended in an error.
  bool has_wrong_error = false;
  bool is_caught = false;
  std::array<char, 1500> evidence{};
};

/// Runs the faulty engine with a perfect oracle beside it: each command also runs without the fault.
class ComparedEngine final : public tests::WrappedEngine {
 public:
  ComparedEngine(const targets::sqlite::Library& library, const FaultTable& faults, int fault,
                 FaultEffects& effects)
      : WrappedEngine(std::make_shared<targets::sqlite::Engine>(library)),
        sound_(std::make_shared<targets::sqlite::Engine>(library)),
        faults_(faults),
        fault_(fault),
        effects_(effects) {}

  Result cache_queries(bool is_on) override {
    sound_->cache_queries(is_on);
    return WrappedEngine::cache_queries(is_on);
  }

 private:
  Result run_line(const std::string& line, const Limits& limits) override {
    *faults_.fault = fault_;
    Result result = WrappedEngine::run_line(line, limits);
    *faults_.fault = kNoFault;
    if (!effects_.has_wrong_rows) compare(line, result, run_lines(*sound_, {&line, 1}, limits).front());
    return result;
  }

  void compare(const std::string& command, const sql::Result& got, const sql::Result& right) {
    // Once the two databases differ, so may all else.
    is_apart_ = command != targets::sql::command::kOpen &&
                (is_apart_ || (got.ok() != right.ok() && !is_query(command)));
    if (!right.ok() || got.status == sql::Status::gave_up) return;
    if (!got.ok()) {
      if (!std::exchange(effects_.has_wrong_error, true)) note(command + "\n  fails: " + got.message);
      return;
    }
    if (is_apart_ || !is_query(command) || sql::meets(sql::Expectation::equal, right.rows, got.rows)) return;
    UnresetEngine view(sound_);
    sql::Database database(view, sql::kCampaignLimits, sql::sqlite_traits());
    if (!sql::unmet_premise({.source = {command}}, database, {}).empty()) return;
    effects_.has_wrong_rows = true;
    note(fmt::format("{}\n  returns {}\n  and not {}", command, sql::describe(got.rows),
                     sql::describe(right.rows)));
  }

  static bool is_query(const std::string& command) {
    return (command.starts_with("SELECT") || command.starts_with("WITH")) &&
           command.find("sqlite_") == std::string::npos;
  }

  void note(const std::string& text) {
    effects_.evidence.at(text.copy(effects_.evidence.data(), effects_.evidence.size() - 1)) = '\0';
  }

  std::shared_ptr<Engine> sound_;
  const FaultTable& faults_;
  int fault_;
  FaultEffects& effects_;
  bool is_apart_ = false;
};

class Hunt {
 public:
  Hunt(const std::string& path, std::uint64_t seed)
      : library_(targets::sqlite::Library::load(path)),
        faults_(library_.path),
        sound_(library_),
        workload_(sound_, kCases, seed),
        cases_of_(faults_.descriptions.size()) {
    for (std::size_t index = 0; index < workload_.size(); ++index) {
      std::memset(faults_.fired, 0, cases_of_.size());
      // A case that shows one of the release's own bugs would be caught whatever the fault.
      if (!workload_.check(index, sound_).failures.empty()) continue;
      for (std::size_t fault = 0; fault < cases_of_.size(); ++fault)
        if (faults_.fired[fault] != 0) cases_of_[fault].push_back(index);
    }
  }

  void run(std::size_t wanted, std::uint64_t seed) {
    std::vector<std::size_t> order(cases_of_.size());
    std::iota(order.begin(), order.end(), 0);
    mutators::Random(seed).shuffle(order);
    auto* effects = static_cast<FaultEffects*>(
        mmap(nullptr, sizeof(FaultEffects), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    std::map<std::string_view, std::size_t> counts;
    for (const std::size_t fault : order) {
      if (counts["caught"] + counts["survives"] >= wanted) break;
      *effects = {};
      const std::string_view end = cases_of_[fault].empty() ? "unreached" : try_fault(fault, *effects);
      ++counts[end];
      fmt::print("{:10}{}\n", end, faults_.descriptions[fault]);
      if (end == "survives") fmt::print("  {}\n", effects->evidence.data());
      std::fflush(stdout);
    }
    munmap(effects, sizeof(FaultEffects));
    const std::size_t seen = counts["caught"] + counts["survives"];
    const auto percent = [](std::size_t part, std::size_t whole) {
      return 100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
    };
    fmt::print("\nOf {} places: {} unreached, {} harmless, {} crash or hang.\n", cases_of_.size(),
               counts["unreached"], counts["harmless"], counts["crashes"]);
    fmt::print(
        "Of the {} faults with wrong rows or errors, the relations catch {} ({:.0f}%); with the crashes, "
        "{:.0f}%.\n",
        seen, counts["caught"], percent(counts["caught"], seen),
        percent(counts["caught"] + counts["crashes"], seen + counts["crashes"]));
  }

 private:
  std::string_view try_fault(std::size_t fault, FaultEffects& effects) {
    const pid_t child = fork();
    if (child == 0) {
      check_under(fault, effects);
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status != 0) return "crashes";
    if (effects.is_caught) return "caught";
    return effects.has_wrong_rows || effects.has_wrong_error ? "survives" : "harmless";
  }

  void check_under(std::size_t fault, FaultEffects& effects) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    close(STDERR_FILENO);
    ComparedEngine engine(library_, faults_, static_cast<int>(fault), effects);
    std::size_t tried = 0;
    for (const std::size_t index : cases_of_[fault]) {
      const itimerval timer{{}, {kHangSeconds, 0}};
      setitimer(ITIMER_PROF, &timer, nullptr);
      effects.is_caught = !workload_.check(index, engine).failures.empty();
      if (effects.is_caught || (++tried == kPatience && !effects.has_wrong_rows && !effects.has_wrong_error))
        return;
    }
  }

  targets::sqlite::Library library_;
  FaultTable faults_;
  targets::sqlite::Engine sound_;
  Workload workload_;
  /// Lists for each fault the cases in which it would act.
  std::vector<std::vector<std::size_t>> cases_of_;
};

}  // namespace

void hunt_faults(const std::string& library, std::size_t wanted, std::uint64_t seed) {
  Hunt(library, seed).run(wanted, seed);
}

}  // namespace emifuzz::bench
