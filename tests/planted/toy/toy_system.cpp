#include "tests/planted/toy/toy_system.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include <fmt/format.h>

#include "targets/unavailable.h"

namespace emifuzz::tests {
namespace {

using namespace oracles;
using Numbers = std::vector<int>;

constexpr std::size_t kMaxCaseBytes = 64;

std::optional<Numbers> parse(std::string_view text) {
  std::istringstream stream{std::string(text)};
  Numbers numbers;
  for (int number = 0; stream >> number;) numbers.push_back(number);
  return stream.eof() && !numbers.empty() ? std::optional(numbers) : std::nullopt;
}

std::string print(const Numbers& numbers) {
  std::string text;
  for (const int number : numbers) text += fmt::format("{}\n", number);
  return text;
}

[[noreturn]] void spin() {
  for (volatile unsigned turns = 0;;) turns = turns + 1;
}

class Toy final : public CaseGenerator, public CaseChecker, public FailureReducer, public FailureDiagnoser {
 public:
  explicit Toy(DomainOptions options) : options_(std::move(options)) {
    if (library_.find("missing") != std::string::npos)
      throw targets::Unavailable(library_ + ": no such library");
    if (has("diskless")) throw std::system_error(ENOSPC, std::generic_category(), "cannot open the toy");
    if (has("orphan") && options_.in_process && fork() == 0) {
      setsid();
      sleep(60);
      _exit(0);
    }
  }

  std::string generate(mutators::Random& random) override {
    Numbers numbers(random.between(3, 8));
    for (int& number : numbers) number = random.between(0, 499);
    return print(numbers);
  }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    const std::string more = generate(random);
    return parse(text) ? std::string(text) + more : more;  // Soon longer than the limit.
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t /*seed*/) override {
    std::optional<Numbers> numbers = parse(source.text);
    if (!numbers) return {.refusal = source.name + ":1: not a list of numbers"};
    Variants result;
    while (result.variants.size() < count && std::next_permutation(numbers->begin(), numbers->end()))
      result.variants.push_back({"reorder", print(*numbers)});
    return result;
  }

  Report check(const Case& source, const CheckOptions& options) override {
    const std::optional<Numbers> numbers = parse(source.text);
    if (!numbers) return {.refusal = source.name + ":1: not a list of numbers"};
    if (has("broken")) return {.verdicts = {{Outcome::tool_error, "reorder", "the disk is on fire"}}};
    if (has("undecided")) return {.verdicts = {{Outcome::inconclusive, "reorder", "no answer"}}};
    if (has("leak") && options_.in_process) leaked_.emplace_back(32 << 20, 'x');
    if (has("fitful") && ++checks_ % 2 == 0) return {.verdicts = {{Outcome::holds, "reorder"}}};
    const std::vector<std::string> flags =
        options_.flag_sets.empty() ? std::vector<std::string>() : options_.flag_sets.front();
    if (has("picky") && std::ranges::count(flags, "-flto") != 0) return {.refusal = "it lacks -flto"};
    if (options.effort == Effort::as_written &&
        ((has("lto") && std::ranges::count(flags, "-flto") == 0) ||
         (has("masked") && numbers->size() <= 2 && std::ranges::count(flags, "-g") != 0)))
      return {.verdicts = {{Outcome::holds, "reorder"}}};
    Report report{.counters = {{fmt::format("depth/{}", options_.depth), 1}}};
    int line = 0;
    for (const int number : *numbers) {
      ++line;
      if (number < 0) {
        report.unchecked.push_back({line, std::to_string(number), "it is negative"});
        continue;
      }
      if (number == 21 && has("patchy"))
        report.verdicts.push_back({Outcome::tool_error, "reorder", "no memory"});
      ++report.checked;
      report.features.push_back(number);
      ++report.counters["numbers"];
      report.counters["numbers.odd"] += number % 2;
      const std::optional<FailureKind> kind = run(number, options.effort);
      const Outcome outcome = !kind                               ? Outcome::holds
                              : kind == FailureKind::wrong_result ? Outcome::violated
                                                                  : Outcome::crashed;
      report.verdicts.push_back({outcome, "reorder"});
      if (kind) report.failures.push_back(failure_of(*kind, number, *numbers));
    }
    report.verdicts.push_back({Outcome::inconclusive, "negate", "overflow"});
    return report;
  }

  /// Leaves the culprit and the number before it, so that the findings of one group differ.
  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    const int culprit = std::stoi(failure.steps.at(0));
    Numbers numbers = parse(failure.repro).value();
    numbers.erase(std::find(numbers.begin(), numbers.end(), culprit) + 1, numbers.end());
    if (numbers.size() > 2) numbers.erase(numbers.begin(), numbers.end() - 2);
    Failure smaller = failure_of(failure.kind, culprit, numbers);
    if (has("masked")) std::erase(smaller.flags, "-g");
    options.on_progress(smaller);
    while (has("endless") && !options.should_stop()) options.on_progress(smaller);
    return smaller;
  }

  Diagnosis diagnose(const Failure& failure) override {
    const std::string& culprit = failure.steps.at(0);
    return {"number " + culprit, {"list"}, "trouble with " + culprit};
  }

 private:
  [[nodiscard]] bool has(std::string_view bug) const { return library_.find(bug) != std::string::npos; }

  [[nodiscard]] std::optional<FailureKind> run(int number, Effort effort) const {
    if (has("hopeless")) return FailureKind::wrong_result;
    if (number == 88 && has("assert")) std::abort();
    if (options_.in_process) {
      if ((number == 66 && has("crash")) || (number == 42 && has("once"))) std::raise(SIGSEGV);
      if (number == 99 && has("hang")) spin();
    }
    if (number == 66 && has("crash")) return FailureKind::crash;
    if (number == 99 && has("hang")) return FailureKind::hang;
    if (((number == 13 || number == 77) && has("wrong")) || (number == 77 && has("half")) ||
        (number == 55 && has("flaky") && effort != Effort::as_written))
      return FailureKind::wrong_result;
    return std::nullopt;
  }

  [[nodiscard]] Failure failure_of(FailureKind kind, int culprit, const Numbers& numbers) const {
    std::vector<std::string> flags =
        options_.flag_sets.empty() ? std::vector<std::string>() : options_.flag_sets.front();
    if (has("lto") && std::ranges::count(flags, "-flto") == 0) flags.emplace_back("-flto");
    return {.kind = kind,
            .relation = "reorder",
            .flags = flags,
            .source = print(numbers),
            .steps = {std::to_string(culprit)},
            .repro = print(numbers),
            .expected = std::to_string(culprit),
            .actual = has("raw") ? "\xff\xfe\x1b" : "0",
            // One bug has many signatures.
            .signature = fmt::format("culprit={} length={}", culprit, numbers.size())};
  }

  DomainOptions options_;
  std::string library_ = options_.release.value_or("");
  unsigned checks_ = 0;
  std::vector<std::string> leaked_;
};

Domain open_toy(const DomainOptions& options) {
  const auto toy = std::make_shared<Toy>(options);
  const std::string library = options.release.value_or("");
  const std::string version = library.empty() ? "1.0" : library.substr(0, library.find(':'));
  return {{"toy", version, library, "toy build", {{"library", library}}}, toy, toy, toy, toy};
}

constexpr Option kLibraryOption{.name = "--lib",
                                .value_name = "PATH",
                                .role = Option::Role::release,
                                .help = "The toy's version, and its bugs after a colon",
                                .stored_as = "library",
                                .normalise = library_path};
constexpr Option kFlagsOption{"--flags", "'FLAGS'", Option::Role::flags, Option::Takes::many,
                              "Flags that a failure records"};

}  // namespace

System toy_system() {
  return {
      .name = "toy",
      .extension = ".toy",
      .max_case_bytes = kMaxCaseBytes,
      .stuck_cpu_seconds = 0.3,
      .relations = {{"reorder", "permute", "the order does not matter", ""},
                    {"negate", "symmetry", "the sum changes its sign", "no overflow"},
                    {"idle", "replace", "is never applied", "never"}},
      .exports = {{"markdown", "report.md",
                   [](const BugReport& bug) {
                     return fmt::format("# {}\n\n{}", bug.diagnosis.title, bug.failure.repro);
                   }},
                  {"script", "test.sh", [](const BugReport&) { return std::string("#!/bin/sh\nexit 7\n"); }},
                  {"never", "never.txt",
                   [](const BugReport&) -> std::string { throw std::invalid_argument("it has no words"); }}},
      .open = open_toy,
      .examine =
          [](const DomainOptions& options) {
            return std::vector<HealthCheck>{{"engine", options.release != "missing", "a toy"}};
          },
      .sides = [](const Failure& failure) { return Sides{failure.repro, failure.repro + "0\n"}; },
      .self_test =
          [](const DomainOptions& options) {
            const bool is_blind = options.release.value_or("").find("blind") != std::string::npos;
            return Toy({.release = is_blind ? "1.0" : "1.0:wrong"}).check({"planted", "13"}, {});
          },
      .options = {&kLibraryOption, &kFlagsOption}};
}

}  // namespace emifuzz::tests
