#include "oracles/c/examine.h"

#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "oracles/c/judge.h"
#include "oracles/c/truth.h"

namespace emifuzz::oracles::c {
namespace {

constexpr const char* kGreeting = R"c(#include <stdio.h>
static int twice(int x) { return x + x; }
int main(void) { printf("%d\n", twice(21)); return 0; }
)c";

struct Bait {
  const char* sanitizer;
  const char* program;
  const char* objection;
};

constexpr std::array<Bait, 3> kBaits = {{
    {"UBSan", "int big = 2147483647; int main(void) { return big + 1 > 0; }", "overflow"},
    {"ASan", "int row[2], *p = row; int main(void) { return p[2]; }", "buffer-overflow"},
    {"MSan", "int main(void) { int row[2], *p = row; if (p[1]) return 1; return 0; }", "uninitialized"},
}};

HealthCheck examine_sanitizer(const Workbench& bench, const Bait& bait) {
  const lang::Parsed parsed = bench.setup.parse(bait.program);
  if (!parsed.program) return {bait.sanitizer, false, "the front end fails: " + parsed.error};
  const auto objection = establish_truth(bench, *parsed.program).objection;
  if (objection && objection->cause.find(bait.objection) != std::string::npos)
    return {bait.sanitizer, true, "refuses a program with a planted fault"};
  return {bait.sanitizer, false,
          fmt::format("misses a planted fault ({}); install libclang-rt-19-dev",
                      objection ? objection->cause : "no report")};
}

void examine_compiler(const Workbench& bench, std::vector<HealthCheck>& checks) {
  const cc::Compiler& compiler = bench.setup.compiler;
  const Trial trial =
      bench.attempt(kGreeting, {.flags = bench.setup.flag_sets.back(), .wants_features = true}, 2);
  const bool works = trial.build.ok() && trial.behaviour == Behaviour{.output = "42\n"};
  const std::string trouble =
      trial.build.ok() ? "its program does not print what it should" : trial.build.message;
  checks.push_back({"compiler under test", works,
                    fmt::format("{} ({}){}", compiler.version(), compiler.command().front(),
                                works ? "" : ": " + trouble)});
}

HealthCheck examine_coverage(const Setup& setup, Sandbox& sandbox, bool watches_blocks) {
  const char* subject = "compiler coverage";
  const cc::Family family = setup.compiler.family();
  if (family == cc::Family::other) return {subject, true, "none; the search is blind"};
  const auto optimiser = watches_blocks
                             ? cc::Tracer::find_optimiser(setup.compiler, setup.reference.compiler(), sandbox)
                             : std::nullopt;
  if (!optimiser)
    return {
        subject, true,
        family == cc::Family::gcc ? "portable: optimisation statistics" : "portable: optimisation remarks"};
  cc::Tracer tracer(*optimiser, 1, sandbox);
  const cc::Build build = Workbench{setup, sandbox, &tracer}.compile(kGreeting, {.wants_features = true});
  if (!build.ok() || build.features.empty())
    return {subject, false, fmt::format("breakpoints in {} do not work; use --no-breakpoints", *optimiser)};
  return {
      subject, true,
      fmt::format("breakpoints in {}; a trivial program runs {} blocks", *optimiser, build.features.size())};
}

}  // namespace

std::vector<HealthCheck> examine(const DomainOptions& options) {
  std::vector<HealthCheck> checks;
  try {
    Sandbox sandbox;
    const Setup setup(options, sandbox);
    const Workbench bench{setup, sandbox};
    examine_compiler(bench, checks);
    checks.push_back(examine_coverage(setup, sandbox, options.watches_blocks));
    const lang::Parsed parsed = setup.parse(kGreeting);
    checks.push_back(
        {"reference compiler", parsed.program.has_value(),
         parsed.program ? setup.reference.compiler().version() : parsed.error + "; install libc6-dev"});
    for (const Bait& bait : kBaits) checks.push_back(examine_sanitizer(bench, bait));
    checks.push_back({"sandbox", true, sandbox.describe()});
  } catch (const std::runtime_error& error) {
    checks.push_back({"C compilers", false, error.what()});
  }
  return checks;
}

Report self_test(const DomainOptions& options) {
  Sandbox sandbox;
  const Setup setup(options, sandbox);
  const Workbench bench{setup, sandbox};
  const lang::Parsed parsed = setup.parse(std::string(kGreeting));
  if (!parsed.program) return {.refusal = parsed.error};
  Truth truth = establish_truth(bench, *parsed.program);
  if (truth.objection) return {.refusal = truth.objection->cause};
  truth.behaviour.output += "planted\n";
  Judgement judgement =
      judge(bench, *parsed.program, truth, {{}, parsed.program->text}, {.flags = setup.flag_sets.front()});
  if (judgement.build.status == cc::BuildStatus::rejected) return {.refusal = judgement.build.message};
  Report report{.verdicts = {std::move(judgement.verdict)}};
  if (judgement.failure) report.failures.push_back(std::move(*judgement.failure));
  return report;
}

}  // namespace emifuzz::oracles::c
