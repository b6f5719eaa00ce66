#include "oracles/own/command_system.h"

#include <fmt/core.h>

#include "oracles/markdown.h"
#include "oracles/own/commands.h"
#include "targets/cpu_time.h"
#include "targets/process/sandbox.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::own {
namespace {

class CommandDomain final : public Domain {
 public:
  explicit CommandDomain(const DomainOptions& options) : relations_(options, command_runner()) {
    if (!options.library.empty() || !options.database.empty())
      throw targets::Unavailable("--lib and --db do not apply to command");
  }

  [[nodiscard]] TargetInfo target() const override { return {"command", "line", "as the spec says"}; }
  [[nodiscard]] const Configurations* configurations() const override { return relations_.configurations(); }
  [[nodiscard]] std::vector<std::string> own_relations() const override { return relations_.names(); }

  std::string generate(mutators::Random& random) override { return relations_.generate(random); }
  std::string mutate(std::string_view /*text*/, mutators::Random& random) override {
    return generate(random);
  }
  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    return relations_.variants(source, count, seed);
  }

  Report check(const Case& source, const CheckOptions& options) override {
    const double before = targets::children_cpu_seconds();
    Report report = relations_.check(source, options);
    report.target_cpu_seconds = targets::children_cpu_seconds() - before;
    return report;
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    return relations_.shrink(failure, options);
  }
  Diagnosis diagnose(const Failure& failure) override { return OwnRelations::diagnose(failure); }

 private:
  OwnRelations relations_;
};

Sides sides_of(const Failure& failure) {
  if (!mutators::config::is_instance(failure.repro)) return {};
  const Spec spec = mutators::config::parse_spec(failure.repro);
  const Spec::Instance& instance = spec.instance.value();
  const Spec::Relation& relation = spec.relations[instance.relation];
  Sides sides{shell_lines(spec, relation.source, instance.values)};
  for (const Spec::Side& side : relation.follow_ups)
    sides.follow_up += shell_lines(spec, side, instance.values);
  return sides;
}

std::string markdown(const BugReport& bug) {
  const Failure& failure = bug.failure;
  const Sides sides = sides_of(failure);
  return fmt::format(
      "# {}\n\n## Test case\n\nThe source, in an empty folder:\n\n{}\nEach follow-up, likewise:\n\n{}\n"
      "## Expected result\n\n{}\n## Actual result\n\n{}\nFound by emifuzz.\n",
      one_line(bug.diagnosis.title), fenced("sh", sides.source), fenced("sh", sides.follow_up),
      fenced("", failure.expected), fenced("", failure.actual));
}

std::vector<HealthCheck> examine(const DomainOptions& /*options*/) {
  return {{"sandbox", true, targets::process::Sandbox().describe()}};
}

Report self_test(const DomainOptions& /*options*/) {
  const Case planted{"self-test.toml",
                     "[[relations]]\nname = 'planted'\nsource = ['echo', '1']\nfollow-up = ['echo', "
                     "'2']\nexpect = 'equal'\n"};
  return CommandDomain({}).check(planted, {});
}

}  // namespace

System command_system() {
  return {.name = "command",
          .extension = ".toml",
          .max_case_bytes = 256 << 10,
          .stuck_cpu_seconds = 10,
          .exports = {{"markdown", "report.md", markdown}},
          .open = [](const DomainOptions& options) -> std::unique_ptr<Domain> {
            return std::make_unique<CommandDomain>(options);
          },
          .examine = examine,
          .sides = sides_of,
          .self_test = self_test,
          .release_option = "",
          .syntax = {"#", "true false", /*has_escapes=*/true},
          .default_search = "blind"};
}

}  // namespace emifuzz::oracles::own
