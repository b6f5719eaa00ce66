#include "corpus/campaign_folder.h"
#include "fuzzer/cli/campaigning.h"
#include "fuzzer/cli/commands.h"

namespace emifuzz::fuzzer::cli {

ExitStatus run(const Context& context) {
  const campaign::Settings settings = settings_of(context);
  const std::optional<Futility> futility = conduct(context, settings);
  const report::Summary summary{{corpus::load_campaign(settings.out), triage::survey(settings.out)}};
  context.print(summary);
  if (summary.status.overview.has_news()) return ExitStatus::found;
  if (!futility) return ExitStatus::nothing_found;
  context.console.complain(futility->message);
  return futility->status;
}

ExitStatus status(const Context& context) {
  const corpus::Path root = context.options.out;
  context.print(report::Status{corpus::load_campaign(root), survey_and_complain(context, root),
                               corpus::is_running(root)});
  return ExitStatus::nothing_found;
}

}  // namespace emifuzz::fuzzer::cli
