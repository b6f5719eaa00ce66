#include "oracles/c/reduce/reduction.h"

#include <algorithm>
#include <utility>

#include "mutators/c/reduction/candidates.h"
#include "mutators/c/reduction/tidy.h"
#include "oracles/c/check/judge.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

/// A lighter program is soon reduced to its end, and confirmed then.
constexpr std::size_t kLightestCheckpoint = 2500;

}  // namespace

std::size_t weight_of(const Project& project) {
  std::size_t weight = 0;
  for (const lang::Source& source : project.sources) weight += lang::weight_of(source.text);
  return weight;
}

Project tidied(const Setup& setup, Project project, bool renames) {
  if (renames && project.is_one_file())
    if (const lang::Parsed parsed = setup.parse(project.text(), project); parsed.program)
      project.sources.front().text = lang::with_canonical_names(*parsed.program);
  for (lang::Source& source : project.sources) source.text = lang::format(source.text);
  return project;
}

Reduction::Reduction(const Executor& executor, const Failure& failure, const ShrinkOptions& options)
    : executors_(executor, options.jobs),
      options_(options),
      best_(failure),
      confirmed_(Project::from_text(failure.repro)),
      current_(confirmed_),
      test_(executor, failure, executor.setup.parse_project(current_)) {}

std::vector<bool> Reduction::screen_under_sanitizers(const std::vector<std::string>& texts) {
  std::vector<char> fails(texts.size());
  executors_.for_each(texts.size(), [&](const Executor& executor, std::size_t index) {
    fails[index] =
        static_cast<char>(test_.admit(current_, texts[index]) &&
                          test_.fails_under_sanitizers(executor, current_.with_text(texts[index])));
  });
  sanitized_.clear();
  for (std::size_t index = 0; index < texts.size(); ++index)
    if (fails[index] != 0) sanitized_.push_back(current_.with_text(texts[index]));
  return {fails.begin(), fails.end()};
}

std::vector<bool> Reduction::screen(const std::vector<std::string>& texts) {
  // A cheaper screen saves nothing unless several programs share its build.
  if (failed_checkpoints_ > 0 && texts.size() <= jobs()) return screen_under_sanitizers(texts);
  // A share is a bundle. Programs that are built alone are better handed out one by one.
  const std::size_t share =
      current_.is_one_file() && !current_.is_compile_only ? (texts.size() + jobs() - 1) / jobs() : 1;
  std::vector<std::vector<bool>> parts(texts.empty() ? 0 : (texts.size() + share - 1) / share);
  executors_.for_each(parts.size(), [&](const Executor& executor, std::size_t part) {
    parts[part] =
        test_.screen(executor, current_,
                     {&texts[part * share], texts.data() + std::min((part + 1) * share, texts.size())});
  });
  std::vector<bool> fails;
  for (const std::vector<bool>& part : parts) fails.insert(fails.end(), part.begin(), part.end());
  return fails;
}

bool Reduction::accept(Project project) {
  if (steps_to_judge_ > 0) {
    const bool is_confirmed = confirm(project);
    steps_to_judge_ -= is_confirmed ? 1 : 0;
    return is_confirmed;
  }
  if (failed_checkpoints_ > 0 && !is_among(project, sanitized_) &&
      !test_.fails_under_sanitizers(executor(), project))
    return false;
  current_ = unconfirmed_.emplace_back(std::move(project));
  return true;
}

bool Reduction::try_project(Project project) {
  return project != current_ && !options_.should_stop() && !test_.has_new_warnings(project) &&
         test_.seems_to_fail(executor(), project) && accept(std::move(project));
}

bool Reduction::try_texts(const std::vector<std::string>& texts) {
  const std::vector<bool> fails = screen(texts);
  for (std::size_t index = 0; index < texts.size(); ++index)
    if (fails[index] && accept(current_.with_text(texts[index]))) return true;
  return false;
}

bool Reduction::confirm(const Project& project) {
  if (project != confirmed_) {
    std::optional<Failure> found = judge(executor(), project, best_.flags).failure;
    if (!found || found->kind != best_.kind ||
        (found->kind == FailureKind::crash && found->actual != best_.actual))
      return false;
    // A program that has come to depend on a choice of the compiler makes a weaker report.
    Project judged = Project::from_text(found->repro);
    if (judged.has_own_baseline && !confirmed_.has_own_baseline) return false;
    found->relation = best_.relation;
    found->signature = best_.signature;
    best_ = std::move(*found);
    confirmed_ = std::move(judged);
    options_.on_progress(best_);
  }
  current_ = confirmed_;
  unconfirmed_.clear();
  return true;
}

bool Reduction::checkpoint() {
  const std::vector<Project> path = std::exchange(unconfirmed_, {});
  // Tidying every file of a project would have each of them built again.
  if (path.empty() || (path.back().is_one_file() && confirm(tidied(executor().setup, path.back()))) ||
      confirm(path.back()))
    return true;
  // Each program that is confirmed on the path becomes `confirmed_`.
  bisect(path.size(), [&](std::size_t steps) { return !confirm(path[steps - 1]); });
  current_ = confirmed_;
  // The sanitizers catch most of what misleads the test. If they did not, the judge has to see each step for
  // a while, which is longer every time.
  steps_to_judge_ = 8 * failed_checkpoints_ * failed_checkpoints_;
  ++failed_checkpoints_;
  return false;
}

bool Reduction::checkpoint_if_due() {
  const std::size_t weight = weight_of(current_);
  return weight * 4 >= weight_of(confirmed_) || weight <= kLightestCheckpoint || checkpoint();
}

void Reduction::rotate_sources() { std::ranges::rotate(current_.sources, current_.sources.begin() + 1); }

void Reduction::refit_test() { test_ = InterestingnessTest(executor(), best_, parse_current()); }

}  // namespace emifuzz::oracles::c
