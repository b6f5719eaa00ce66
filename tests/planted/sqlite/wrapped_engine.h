#pragma once

#include <memory>

#include <fmt/format.h>

#include "targets/sql/shell_commands.h"

namespace emifuzz::tests {

/// Passes every call on to another engine. A test sees the calls in `run_line`, as the lines of a script.
class WrappedEngine : public targets::sql::Engine {
 public:
  using Limits = targets::sql::Limits;
  using Result = targets::sql::Result;

  explicit WrappedEngine(std::shared_ptr<Engine> inner) : inner_(std::move(inner)) {}

  std::vector<Result> execute(std::span<const std::string> statements, const Limits& limits) final {
    std::vector<Result> results;
    for (const std::string& statement : statements) results.push_back(run_line(statement, limits));
    return results;
  }
  Result reset() final { return run_line(std::string(targets::sql::command::kOpen), kCommandLimits); }
  Result set_parameter(const std::string& name, const std::string& literal) final {
    return run_line(fmt::format("{}{} \"{}\"", targets::sql::command::kSetParameter, name, literal),
                    kCommandLimits);
  }
  Result clear_parameters() final {
    return run_line(std::string(targets::sql::command::kClearParameters), kCommandLimits);
  }
  Result disable_optimizations(unsigned mask) final {
    return run_line(fmt::format("{}{:#x}", targets::sql::command::kOptimizations, mask), kCommandLimits);
  }
  targets::sql::PlanFeatures plan_features(const std::string& query, const Limits& limits) final {
    return inner_->plan_features(query, limits);
  }
  Result cache_queries(bool is_on) override { return inner_->cache_queries(is_on); }
  double cpu_seconds() override { return inner_->cpu_seconds(); }

 protected:
  virtual Result run_line(const std::string& line, const Limits& limits) {
    return std::move(run_lines(*inner_, {&line, 1}, limits).front());
  }

 private:
  /// A test may run statements in place of a command, which has no limits of its own.
  static constexpr Limits kCommandLimits = {.steps = 100'000, .rows = 100};

  std::shared_ptr<Engine> inner_;
};

}  // namespace emifuzz::tests
