#pragma once

#include <optional>
#include <string>

#include "fuzzer/campaign/settings.h"
#include "fuzzer/cli/context.h"

/// The commands `run` and `smoke` share these functions.
namespace emifuzz::fuzzer::cli {

/// Says why a run proves nothing.
struct Futility {
  ExitStatus status;
  std::string message;
};

campaign::Settings settings_of(const Context& context);
/// Runs the campaign, with its progress on standard error.
std::optional<Futility> conduct(const Context& context, const campaign::Settings& settings);

}  // namespace emifuzz::fuzzer::cli
