#include "fuzzer/report/ci.h"

#include <cctype>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "fuzzer/report/words.h"
#include "oracles/markdown.h"

namespace emifuzz::fuzzer::report {
namespace {

using Json = nlohmann::json;
using triage::GateResult;
using triage::GateStatus;

// GitHub refuses a summary of more than 1 MiB.
constexpr std::size_t kMaxQuotedBytes = 16 << 10;
constexpr std::size_t kMaxDetailedBugs = 20;

std::string quoted_repro(const corpus::Finding& finding) {
  const std::string& repro = finding.evidence.repro;
  return repro.size() <= kMaxQuotedBytes ? repro : repro.substr(0, kMaxQuotedBytes) + "\n[cut off]\n";
}

std::string explanation_of(const GateResult& result) {
  const corpus::Finding& finding = result.stored.finding;
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("{}: {}\n", label, brief(value, 300));
  };
  add("flags", join(finding.evidence.flags, " "));
  add("expected", from_difference(finding.evidence.expected, finding.evidence.actual));
  add("actual", from_difference(finding.evidence.actual, finding.evidence.expected));
  add("blame", finding.blame);
  add("note", result.reason);
  add("replay", replay_command(result.stored.folder));
  return text;
}

class JunitSuite {
 public:
  explicit JunitSuite(std::string name) : name_(std::move(name)) {}

  /// `outcome` names the element that says why the test did not pass, and is empty if it did.
  void add(const std::string& name, const std::string& outcome, const std::string& message,
           const std::string& detail = "") {
    ++counts_["tests"];
    ++counts_[outcome];
    cases_ += fmt::format(R"(    <testcase classname="{}" name="{}">)", markup(name_), markup(name));
    if (!outcome.empty())
      cases_ += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", outcome, markup(message), markup(detail));
    cases_ += "</testcase>\n";
  }

  void add(const GateResult& result) {
    const corpus::Finding& finding = result.stored.finding;
    const std::string name = fmt::format("{} {}", label_of(finding), brief(title_of(finding), 200));
    switch (result.status) {
      case GateStatus::passes: return add(name, "", "");
      case GateStatus::fresh:
        return add(name, "failure", finding.evidence.kind,
                   explanation_of(result) + '\n' + quoted_repro(finding));
      case GateStatus::tool_error: return add(name, "error", result.reason);
      default: return add(name, "skipped", std::string(name_of(result.status)), result.reason);
    }
  }

  std::string xml(const std::string& properties = "") {
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}{}  "
        "</testsuite>\n",
        markup(name_), counts_["tests"], counts_["failure"], counts_["error"], counts_["skipped"], properties,
        cases_);
  }

 private:
  std::string name_;
  corpus::Counts counts_;
  std::string cases_;
};

std::string uri_of(const corpus::Path& path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.lexically_normal().string()) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-' || byte == '_';
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// Escapes brackets, which would make a link, and braces, which would make a placeholder.
std::string sarif_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    if (letter == '{' || letter == '}') escaped += letter;
    escaped += letter;
  }
  return escaped;
}

Json sarif_result(const Smoke& smoke, const GateResult& result) {
  const corpus::Finding& finding = result.stored.finding;
  const bool is_new = result.status == GateStatus::fresh;
  Json json = {{"ruleId", printable(finding.evidence.kind)},
               {"level", is_new ? "error" : "note"},
               {"baselineState", is_new ? "new" : "unchanged"}};
  json["message"]["text"] = sarif_text(title_of(finding) + '\n' + explanation_of(result));
  json["partialFingerprints"]["group/v1"] = printable(label_of(finding));
  // GitHub reads no other fingerprint.
  json["partialFingerprints"]["primaryLocationLineHash"] =
      corpus::digest(label_of(finding)).substr(0, 16) + ":1";
  Json& place = json["locations"][0]["physicalLocation"];
  place["artifactLocation"]["uri"] = uri_of(alert_path(smoke, finding));
  place["region"]["startLine"] = 1;
  return json;
}

std::string markdown_text(std::string_view text) { return oracles::prose(brief(text, 200)); }

}  // namespace

corpus::Path alert_path(const Smoke& smoke, const corpus::Finding& finding) {
  std::string name = label_of(finding);
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return smoke.status.overview.root / "alerts" / fmt::format("group-{:.64}{}", name, finding.extension);
}

std::string to_junit(const Smoke& smoke) {
  const corpus::CampaignState& state = smoke.status.state;
  JunitSuite regressions(fmt::format("emifuzz.{}.regressions", state.target.name));
  for (const GateResult& result : smoke.regressions) regressions.add(result);
  JunitSuite fuzzing(fmt::format("emifuzz.{}.fuzzing", state.target.name));
  fuzzing.add("the campaign decides checks", smoke.problem.empty() ? "" : "error", smoke.problem);
  for (const GateResult& result : smoke.found) fuzzing.add(result);

  std::string properties;
  const auto add = [&](std::string_view name, const std::string& value) {
    properties += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, markup(value));
  };
  add("version", state.target.version);
  if (smoke.baseline) add("baseline", smoke.baseline->version);
  add("seed", std::to_string(state.seed));
  add("checks", std::to_string(state.tally.total().checks()));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"emifuzz\" "
      "time=\"{:.3f}\">\n{}{}</testsuites>\n",
      state.wall_seconds, regressions.xml(),
      fuzzing.xml("    <properties>\n" + properties + "    </properties>\n"));
}

std::string to_sarif(const Smoke& smoke) {
  Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  Json& run = log["runs"][0];
  run["invocations"][0]["executionSuccessful"] = smoke.problem.empty();
  run["properties"]["seed"] = std::to_string(smoke.status.state.seed);
  Json& listed = run["results"] = Json::array();
  std::set<std::string> kinds;
  for (const GateResult* result : smoke.results()) {
    if (result->status >= GateStatus::passes) continue;
    listed.push_back(sarif_result(smoke, *result));
    kinds.insert(printable(result->stored.finding.evidence.kind));
  }
  Json rules = Json::array();
  for (const std::string& kind : kinds)
    rules.push_back(
        {{"id", kind}, {"shortDescription", {{"text", "Metamorphic testing found a bug: " + kind}}}});
  run["tool"]["driver"] = {{"name", "emifuzz"}, {"version", EMIFUZZ_VERSION}, {"rules", rules}};
  return log.dump(2) + '\n';
}

std::string to_markdown(const Smoke& smoke) {
  const corpus::CampaignState& state = smoke.status.state;
  std::string text =
      fmt::format("## emifuzz on {} {} {}\n\n{} replayed; {} in {} with seed {}.", state.target.name,
                  markdown_text(state.target.version), markdown_text(smoke.conclusion()),
                  counted(smoke.regressions.size(), "regression"),
                  counted(state.tally.total().checks(), "check"), duration(state.wall_seconds), state.seed);
  if (smoke.baseline) text += fmt::format(" The baseline is {}.", markdown_text(smoke.baseline->version));
  std::string rows;
  std::string details;
  std::size_t detailed = 0;
  for (const GateResult* result : smoke.results()) {
    if (result->status == GateStatus::passes) continue;
    const corpus::Finding& finding = result->stored.finding;
    const std::string label = markdown_text(label_of(finding));
    const std::string title = markdown_text(title_of(finding));
    rows += fmt::format("| {} | {} | {} | {} |\n", label, name_of(result->status),
                        markdown_text(finding.evidence.kind), title);
    if (result->status != GateStatus::fresh || ++detailed > kMaxDetailedBugs) continue;
    const std::string language = finding.extension.substr(finding.extension.empty() ? 0 : 1);
    details += fmt::format("\n### {}: {}\n\n{}\n{}", label, title,
                           oracles::fenced("", printable(explanation_of(*result))),
                           oracles::fenced(language, quoted_repro(finding)));
  }
  return text +
         (rows.empty() ? "\n" : "\n\n| Group | Standing | Kind | Title |\n|---|---|---|---|\n" + rows) +
         details;
}

}  // namespace emifuzz::fuzzer::report
