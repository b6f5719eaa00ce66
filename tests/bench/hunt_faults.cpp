#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <numeric>

#include <boost/interprocess/anonymous_shared_memory.hpp>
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
/// A fault that fails more than this share of all cases would have been noticed before any release.
constexpr double kMostFailingShare = 0.03;
constexpr int kHangSeconds = 3;

struct FaultTable {
  explicit FaultTable(const std::string& library) {
    void* handle = dlopen(library.c_str(), RTLD_NOW);
    is_on = static_cast<unsigned char*>(dlsym(handle, "emifuzz_on"));
    fired = static_cast<unsigned char*>(dlsym(handle, "emifuzz_fired"));
    const auto* table = static_cast<const char* const*>(dlsym(handle, "emifuzz_faults"));
    if (table == nullptr) throw std::runtime_error(library + " has no planted faults");
    while (table[descriptions.size()] != nullptr) descriptions.emplace_back(table[descriptions.size()]);
  }

  unsigned char* is_on;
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
  bool is_rare = false;
  std::array<char, 1500> evidence{};
};

/// Runs the faulty engine with a perfect oracle beside it: each command also runs without the fault.
class ComparedEngine final : public tests::WrappedEngine {
 public:
  ComparedEngine(const targets::sqlite::Library& library, const FaultTable& faults, std::size_t fault,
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
    faults_.is_on[fault_] = 1;
    Result result = WrappedEngine::run_line(line, limits);
    faults_.is_on[fault_] = 0;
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
  std::size_t fault_;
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

  void pick(std::size_t wanted, std::uint64_t seed) {
    for (const std::size_t fault : shuffled(seed)) {
      if (cases_of_[fault].empty() || !survives([&] { rate(fault); }) || !effects_->is_rare) continue;
      fmt::print("{} {}\n", fault, faults_.descriptions[fault]);
      std::fflush(stdout);
      if (--wanted == 0) return;
    }
  }

  void run(std::size_t wanted, std::uint64_t seed) {
    std::map<std::string_view, std::size_t> counts;
    for (const std::size_t fault : shuffled(seed)) {
      if (counts["caught"] + counts["survives"] >= wanted) break;

      const std::string_view end = cases_of_[fault].empty() ? "unreached" : try_fault(fault);
      ++counts[end];
      fmt::print("{:10}{}\n", end, faults_.descriptions[fault]);
      if (end == "survives") fmt::print("  {}\n", effects_->evidence.data());
      std::fflush(stdout);
    }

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
  [[nodiscard]] std::vector<std::size_t> shuffled(std::uint64_t seed) const {
    std::vector<std::size_t> order(cases_of_.size());
    std::iota(order.begin(), order.end(), 0);
    mutators::Random(seed).shuffle(order);
    return order;
  }

  /// Has a child fill in `effects_`, and says whether that neither crashed nor hung.
  bool survives(const auto& work) {
    *effects_ = {};
    const pid_t child = fork();
    if (child == 0) {
      const rlimit no_core{0, 0};
      setrlimit(RLIMIT_CORE, &no_core);
      close(STDERR_FILENO);
      work();
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status == 0;
  }

  bool fails(std::size_t index, targets::sql::Engine& engine) {
    const itimerval timer{{}, {kHangSeconds, 0}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    return !workload_.check(index, engine).failures.empty();
  }

  std::string_view try_fault(std::size_t fault) {
    if (!survives([&] { check_under(fault, *effects_); })) return "crashes";
    if (effects_->is_caught) return "caught";
    return effects_->has_wrong_rows || effects_->has_wrong_error ? "survives" : "harmless";
  }

  void check_under(std::size_t fault, FaultEffects& effects) {
    ComparedEngine engine(library_, faults_, fault, effects);
    std::size_t tried = 0;
    for (const std::size_t index : cases_of_[fault]) {
      effects.is_caught = fails(index, engine);
      if (effects.is_caught || (++tried == kPatience && !effects.has_wrong_rows && !effects.has_wrong_error))
        return;
    }
  }

  void rate(std::size_t fault) {
    const auto features = [&] {
      const auto dialect = sql::probe_dialect(sound_, sql::sqlite_traits());
      return std::pair(dialect.missing(), dialect.functions(mutators::sql::Role::counting).size());
    };
    const auto of_sound_build = features();
    faults_.is_on[fault] = 1;
    // Such a fault breaks a whole feature, and a campaign would leave that out.
    if (features() != of_sound_build) return;
    const std::vector<std::size_t>& cases = cases_of_[fault];
    const std::size_t tried = std::min(cases.size(), kPatience);
    double share = 0;
    for (std::size_t place = 0; place < tried && share <= kMostFailingShare; ++place)
      if (fails(cases[place], sound_))
        share += static_cast<double>(cases.size()) / static_cast<double>(tried * kCases);
    effects_->is_rare = share > 0 && share <= kMostFailingShare;
  }

  boost::interprocess::mapped_region shared_ =
      boost::interprocess::anonymous_shared_memory(sizeof(FaultEffects));
  FaultEffects* effects_ = static_cast<FaultEffects*>(shared_.get_address());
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

void pick_faults(const std::string& library, std::size_t wanted, std::uint64_t seed) {
  Hunt(library, seed).pick(wanted, seed);
}

}  // namespace emifuzz::bench
