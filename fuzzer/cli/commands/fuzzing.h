#pragma once

#include <optional>
#include <string>

#include "fuzzer/campaign/settings.h"
#include "fuzzer/cli/context.h"

/// The commands `run` and `smoke` share these functions.
namespace emifuzz::fuzzer::cli {

/// Says why a run proves nothing.
struct RunProblem {
  ExitStatus status;
  std::string message;
};

campaign::Settings settings_of(const Context& context);
/// Runs the campaign, with its progress on standard error.
std::optional<RunProblem> run_campaign(const Context& context, const campaign::Settings& settings);

}  // namespace emifuzz::fuzzer::cli
