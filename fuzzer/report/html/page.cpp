#include "fuzzer/report/html/page.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "fuzzer/report/html/highlight.h"
#include "fuzzer/report/html/page_style.h"
#include "fuzzer/report/html/plot.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::report {
namespace {

/// Past this many groups the picture shows nothing, and the browser struggles.
constexpr std::size_t kMaxMatrixRows = 200;
constexpr std::size_t kOpenGroups = 20;
/// A rate is taken over at least this part of the campaign, as one case may take seconds.
constexpr double kRateWindow = 0.04;

std::string tiles(const Page& page) {
  std::string html;
  const auto add = [&](const std::string& value, std::string_view label) {
    html += fmt::format("<div><strong>{}</strong>{}</div>", markup(value), label);
  };
  add(number(page.overview.groups.size()), "groups");
  add(number(page.overview.findings()), "findings kept");
  if (page.state) {
    const corpus::RelationTally total = page.state->tally.total();
    const auto checks = static_cast<double>(total.checks());
    add(number(total.checks()), "checks");
    add(number(static_cast<std::uint64_t>(checks / std::max(page.state->cpu_seconds, 1e-3))),
        "per CPU-second");
    add(inconclusive_share(total), "inconclusive");
    add(duration(page.state->cpu_seconds), "of CPU time");
    if (const auto errors = corpus::sum(page.state->tally.tool_errors); errors > 0)
      add(number(errors), "tool errors");
  }
  return "<div class=\"tiles\">" + html + "</div>\n";
}

std::vector<Point> rates_of(const std::vector<corpus::Sample>& timeline) {
  std::vector<Point> points;
  corpus::Sample last;
  for (const corpus::Sample& sample : timeline) {
    const double seconds = sample.cpu_seconds - last.cpu_seconds;
    if (seconds <= kRateWindow * timeline.back().cpu_seconds) continue;
    const double rate = (static_cast<double>(sample.checks) - static_cast<double>(last.checks)) / seconds;
    if (points.empty()) points.push_back({0, rate});
    points.push_back({sample.cpu_seconds, rate});
    last = sample;
  }
  return points;
}

std::string plots(const Page& page) {
  std::vector<std::vector<Point>> features;
  std::vector<std::vector<Point>> rates;
  double end = 0;
  for (const std::vector<corpus::Sample>& timeline : page.timelines) {
    features.push_back({Point()});
    for (const corpus::Sample& sample : timeline)
      features.back().push_back({sample.cpu_seconds, static_cast<double>(sample.features)});
    rates.push_back(rates_of(timeline));
    end = std::max(end, features.back().back().cpu_seconds);
  }
  if (end == 0) return "";
  std::vector<Point> groups = {Point()};
  for (const triage::Group& group : page.overview.groups) {
    groups.push_back({group.record.first_cpu_seconds, groups.back().value});
    groups.push_back({group.record.first_cpu_seconds, groups.back().value + 1});
  }
  groups.push_back({std::max(end, groups.back().cpu_seconds), groups.back().value});
  return fmt::format(
      "<h2>Over CPU time</h2>{}<div class=\"plots\">{}{}{}</div>\n",
      page.timelines.size() > 1 ? "<p>Each merged campaign has a line and a clock of its own.</p>" : "",
      plot("Features covered", features), plot("Checks per CPU-second", rates), plot("Groups", {groups}));
}

std::string matrix(const triage::Overview& overview) {
  if (overview.groups.empty()) return "";
  const auto relations = by_frequency(groups_by_relation(overview));
  const std::size_t rows = std::min(overview.groups.size(), kMaxMatrixRows);
  std::string html = fmt::format(
      "<h2>Which relations catch which groups</h2><p>A cell counts the reduced failures that the relation "
      "caught.{}</p>"
      "<div class=\"scroll\"><table class=\"matrix\"><thead><tr><th>Group</th>",
      rows < overview.groups.size() ? fmt::format(" These are the first {} groups.", rows) : "");
  for (const auto& [name, groups] : relations) html += fmt::format("<th><span>{}</span></th>", markup(name));
  html += "</tr></thead><tbody>\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const triage::Group& group = overview.groups[row];
    html += fmt::format("<tr><th><a href=\"#{0}\"><code>{0}</code></a> {1}</th>", markup(group.id),
                        markup(headline(group.smallest().finding)));
    for (const auto& [name, groups] : relations) {
      const auto caught = group.record.relations.find(name);
      html += caught == group.record.relations.end()
                  ? "<td></td>"
                  : fmt::format("<td title=\"{}\">{}</td>", markup(name), caught->second);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string diff_html(const oracles::Sides& sides, const Highlighter& highlighter) {
  if (sides.source == sides.follow_up || sides.source.empty() || sides.follow_up.empty()) return "";
  const std::string edits = diff(sides.source, sides.follow_up);
  std::string html;
  for (const std::string_view line : lines_of(edits)) {
    const std::string code = std::string(line.substr(0, 2)) + highlighter.html(line.substr(2));
    html +=
        line[0] == ' ' ? code + '\n' : fmt::format("<{0}>{1}</{0}>", line[0] == '-' ? "del" : "ins", code);
  }
  return "<h3>From the source (-) to the follow-up (+)</h3><pre>" + html + "</pre>";
}

std::string facts(const triage::Group& group) {
  const corpus::Finding& finding = group.smallest().finding;
  std::string html;
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) html += fmt::format("<dt>{}</dt><dd>{}</dd>", label, markup(brief(value, 400)));
  };
  add("kind", finding.evidence.kind);
  add("target", fmt::format("{} {} {}", finding.target.name, finding.target.version,
                            join(finding.evidence.flags, " ")));
  add("relation", finding.evidence.relation);
  add("expected", from_difference(finding.evidence.expected, finding.evidence.actual));
  add("actual", from_difference(finding.evidence.actual, finding.evidence.expected));
  add("blame", finding.blame);
  add("shape", join(finding.shape, ", "));
  add("seen",
      fmt::format("{}, first at {} of CPU time", counted(group.record.reduced + group.record.alike, "time"),
                  duration(group.record.first_cpu_seconds)));
  add("first seen", label_of(group.record.first_seen));
  add("last seen", label_of(group.record.last_seen));
  add("releases", releases_line(finding));
  add("hits", hits_of(group.record));
  add("note", group.mark.note);
  return fmt::format("<dl>{}<dt>replay</dt><dd><code>{}</code></dd></dl>", html,
                     markup(replay_command(group.smallest().folder)));
}

std::string groups(const Page& page) {
  const triage::Overview& overview = page.overview;
  std::string html = "<h2>Groups</h2>";
  if (overview.groups.empty()) html += "<p>None.</p>";
  if (!overview.pending.empty() || !overview.flaky.empty())
    html += fmt::format("<p>In no group: {} not yet reduced, {} flaky.</p>", number(overview.pending.size()),
                        number(overview.flaky.size()));
  std::map<std::string, Highlighter> highlighters;
  for (const triage::Group& group : overview.groups) {
    const corpus::Finding& finding = group.smallest().finding;
    // A finding may come from an emifuzz that knows more targets or kinds.
    const auto system = std::ranges::find(page.systems, finding.target.name, &oracles::System::name);
    const bool is_understood =
        system != page.systems.end() && oracles::failure_kind_named(finding.evidence.kind);
    const Highlighter& highlighter =
        highlighters
            .try_emplace(finding.target.name,
                         system == page.systems.end() ? oracles::Syntax() : system->syntax)
            .first->second;
    // A link to the inner element opens the outer one.
    html += fmt::format(
        "<details{0}><summary><code>{1}</code> {2}<small class=\"{3}\">{3}</small></summary><div "
        "id=\"{1}\">{4}<h3>{5}</h3><pre>{6}</pre>{7}</div></details>\n",
        overview.groups.size() <= kOpenGroups ? " open" : "", markup(group.id), markup(headline(finding)),
        name_of(group.mark.state), facts(group), markup("repro" + finding.extension),
        highlighter.html(finding.evidence.repro),
        is_understood ? diff_html(system->sides(triage::failure_of(finding)), highlighter) : "");
  }
  return html;
}

std::string relations(const Page& page) {
  if (!page.state) return "";
  corpus::Counts caught = groups_by_relation(page.overview);
  std::string html =
      "<h2>Relations</h2><div "
      "class=\"scroll\"><table><thead><tr><th>Relation</th><th>Checks</th><th>Violated</th><th>Crashed</th>"
      "<th>Groups</th><th>Inconclusive</th><th class=\"words\">Mostly because</th></tr></thead><tbody>\n";
  for (const auto& [name, tally] : page.state->tally.relations) {
    html += fmt::format(
        "<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td "
        "class=\"words\">{}</td></tr>\n",
        markup(name), number(tally.checks()), number(tally.violated), number(tally.crashed),
        number(caught[name]), number(corpus::sum(tally.inconclusive)),
        tally.inconclusive.empty() ? "" : markup(by_frequency(tally.inconclusive).front().first));
  }
  return html + "</tbody></table></div>\n";
}

std::string case_kinds(const Page& page) {
  if (!page.state || page.state->tally.kinds.empty()) return "";
  std::string html =
      "<h2>Kinds of case</h2><div class=\"scroll\"><table><thead><tr><th>Kind</th><th>CPU time</th>"
      "<th>Compared</th><th>New features</th><th>Groups</th><th>Alone</th></tr></thead><tbody>\n";
  for (const KindYield& kind : yield_by_kind({*page.state, page.overview}))
    html += fmt::format("<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        markup(kind.name), duration(kind.tally.cpu_seconds), number(kind.tally.compared),
                        number(kind.tally.new_features), number(kind.groups), number(kind.sole_groups));
  return html + "</tbody></table></div>\n";
}

}  // namespace

std::string to_html(const Page& page) {
  const std::string root = page.overview.root.string();
  const std::string title =
      markup(page.state ? fmt::format("emifuzz on {} {}", page.state->target.name, page.state->target.version)
                        : "emifuzz findings");
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "<title>{0}</title><style>{1}</style></head><body>\n<h1>{0}</h1><p>{2}</p>\n",
      title, kPageStyle,
      markup(page.state
                 ? fmt::format("{}, from {} to {}", root, page.state->started_at, page.state->updated_at)
                 : root));
  for (const std::string& error : page.overview.errors)
    html += fmt::format("<p class=\"damage\">{}</p>\n", markup(error));
  return html + tiles(page) + plots(page) + matrix(page.overview) + groups(page) + case_kinds(page) +
         relations(page) + "</body></html>\n";
}

}  // namespace emifuzz::fuzzer::report
