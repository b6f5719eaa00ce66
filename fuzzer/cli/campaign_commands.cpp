#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/cli/campaigning.h"
#include "fuzzer/cli/commands.h"
#include "fuzzer/report/page.h"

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

ExitStatus write_report(const Context& context) {
  const corpus::Path root = context.options.out;
  const corpus::Path path =
      context.options.to.empty() ? root / "report.html" : corpus::Path(context.options.to);
  if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
    throw corpus::BadInput(path.string() + ": is not a plain file; give --to the name of the page");
  report::Page page{.overview = survey_and_complain(context, root), .systems = context.systems};
  if (corpus::is_campaign(root)) {
    page.state = corpus::load_campaign(root);
    page.timelines = {page.overview.timeline};
  }
  corpus::make_folder(path.parent_path());
  corpus::write_file(path, report::to_html(page));
  context.print(report::Files{{{.label = "html", .path = path}}});
  return ExitStatus::nothing_found;
}

}  // namespace emifuzz::fuzzer::cli
