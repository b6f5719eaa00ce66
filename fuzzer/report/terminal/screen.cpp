#include "fuzzer/report/terminal/screen.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "fuzzer/report/results.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

constexpr std::size_t kPaneColumns = (Screen::kColumns - 3) / 2;
constexpr std::size_t kSparks = 20;
constexpr std::size_t kListRows = 4;

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kYellow = "33";
constexpr std::string_view kCyan = "36";

struct Row {
  std::string label;
  std::string value;
  std::string_view colour = kBold;
};

struct Pane {
  std::string title;
  std::vector<Row> rows;
};

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

class Painter {
 public:
  explicit Painter(Style style) : style_(style) {}

  [[nodiscard]] std::string paint(std::string_view colour, const std::string& text) const {
    return style_.colour ? fmt::format("\x1b[{}m{}\x1b[m", colour, text) : text;
  }

  [[nodiscard]] std::string bar(double share) const {
    const auto full = static_cast<std::size_t>(share * kSparks);
    return repeated(style_.unicode ? "█" : "#", full) + repeated(style_.unicode ? "░" : ".", kSparks - full);
  }

  [[nodiscard]] std::string side_by_side(const Pane& left, const Pane& right) const {
    std::string text = heading(left) + "   " + heading(right) + '\n';
    for (std::size_t i = 0; i < std::max(left.rows.size(), right.rows.size()); ++i)
      text += row(left, i) + "   " + row(right, i) + '\n';
    return text;
  }

 private:
  [[nodiscard]] std::string heading(const Pane& pane) const {
    return paint(kCyan, pane.title) + ' ' +
           paint(kFaint, repeated(style_.unicode ? "─" : "-", kPaneColumns - pane.title.size() - 1));
  }

  [[nodiscard]] std::string row(const Pane& pane, std::size_t index) const {
    if (index >= pane.rows.size()) return std::string(kPaneColumns, ' ');
    const Row& row = pane.rows[index];
    const std::size_t room = kPaneColumns - std::min(characters_in(row.value), kPaneColumns - 6);
    const std::string label = ' ' + brief(printable(row.label), room - 2);
    return label + std::string(room - characters_in(label), ' ') + paint(row.colour, row.value);
  }

  Style style_;
};

std::string rate(double count, double seconds) {
  const double value = count / std::max(seconds, 1e-3);
  return value < 10 ? fmt::format("{:.1f}", value) : number(static_cast<std::uint64_t>(value));
}

Row counting(std::string label, std::uint64_t count, std::string_view colour_if_any) {
  return {std::move(label), number(count), count > 0 ? colour_if_any : kBold};
}

Pane inconclusive_pane(const corpus::RelationTally& total) {
  Pane pane{"inconclusive: " + inconclusive_share(total)};
  for (const auto& [reason, times] : by_frequency(total.inconclusive))
    if (pane.rows.size() < kListRows) pane.rows.push_back({reason, number(times)});
  return pane;
}

Pane workers_pane(const campaign::Progress& progress) {
  Pane pane{fmt::format("workers: {}", counted(progress.state.restarts, "restart"))};
  corpus::Counts activities;
  for (const auto& [activity, cases, bytes] : progress.jobs) {
    ++activities[std::string(activity)];
    pane.rows.push_back({fmt::format("{} {}", pane.rows.size() + 1, activity),
                         fmt::format("{} {:4} MB", counted(cases, "case"), bytes / 1'000'000),
                         activity == "fuzzing" ? kGreen : kYellow});
  }
  if (pane.rows.size() <= kListRows) return pane;
  pane.rows.clear();
  for (const auto& [activity, count] : by_frequency(activities))
    pane.rows.push_back({activity, number(count)});
  return pane;
}

}  // namespace

void Screen::start(const corpus::CampaignState& state) {
  recent_ = {{0, state.tally.total().checks(), state.features, state.failures}};
}

void Screen::remember(const campaign::Progress& progress) {
  const corpus::CampaignState& state = progress.state;
  const Moment now{progress.wall_seconds, state.tally.total().checks(), state.features, state.failures};
  if (now.features > recent_.back().features) last_feature_ = now.wall_seconds;
  if (now.failures > recent_.back().failures) last_failure_ = now.wall_seconds;
  recent_.push_back(now);
  if (recent_.size() > kSparks + 1) recent_.pop_front();
}

std::string Screen::sparkline(std::uint64_t Moment::* count) const {
  constexpr std::array kBlocks = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::array kLetters = {"_", ".", ":", "-", "=", "+", "*", "#"};
  std::vector<double> rates;
  for (std::size_t i = 1; i < recent_.size(); ++i) {
    const double growth = static_cast<double>(recent_[i].*count) - static_cast<double>(recent_[i - 1].*count);
    rates.push_back(std::max(growth, 0.0) /
                    std::max(recent_[i].wall_seconds - recent_[i - 1].wall_seconds, 1e-3));
  }
  const double highest = std::max(std::ranges::max(rates), 1e-9);
  std::string line;
  for (const double value : rates)
    line +=
        (style_.unicode ? kBlocks : kLetters).at(static_cast<std::size_t>(std::lround(7 * value / highest)));
  return line;
}

std::string Screen::render(const campaign::Progress& progress) {
  remember(progress);
  const corpus::CampaignState& state = progress.state;
  const corpus::RelationTally total = state.tally.total();
  const Painter painter(style_);
  const auto ago = [&](std::optional<double> then) {
    if (!then) return std::string("none in this run");
    return *then == progress.wall_seconds ? "just now" : duration(progress.wall_seconds - *then) + " ago";
  };
  const Pane time{"time",
                  {{"this run", duration(progress.wall_seconds)},
                   progress.done ? Row{percent(*progress.done, 1), painter.bar(*progress.done), kCyan}
                                 : Row{"limit", "Ctrl-C stops"},
                   {"CPU, all runs", duration(state.cpu_seconds)},
                   {"in target, in triage",
                    fmt::format("{}, {}", percent(state.tally.target_cpu_seconds, state.cpu_seconds),
                                percent(state.triage_cpu_seconds, state.cpu_seconds))}}};
  const Pane speed{
      "checks",
      {{"in all", number(total.checks())},
       {"per CPU-second", rate(static_cast<double>(total.checks()), state.cpu_seconds)},
       {"per second, lately", rate(static_cast<double>(recent_.back().checks - recent_.front().checks),
                                   progress.wall_seconds - recent_.front().wall_seconds)},
       {"trend", sparkline(&Moment::checks), kGreen}}};
  const Pane coverage{
      "coverage",
      {{state.coverage == "portable" ? "features" : "blocks", number(state.features)},
       {"last new one", ago(last_feature_)},
       {"new ones", sparkline(&Moment::features), kGreen},
       {"corpus", counted(state.corpus_cases, "case")},
       {"cases, refused", fmt::format("{}, {}", number(state.tally.cases), number(state.tally.refused))}}};
  const Pane findings{"findings",
                      {counting("groups", progress.groups, kRed),
                       {"last failure", ago(last_failure_)},
                       {"failures seen", number(state.failures)},
                       counting("to reduce", progress.pending, kYellow),
                       counting("tool errors", corpus::sum(state.tally.tool_errors), kRed)}};
  const std::string title = fmt::format("emifuzz: {} {}, seed {}{}", state.target.name, state.target.version,
                                        state.seed, progress.wrapping_up ? "; finishing" : "");
  return '\n' + painter.paint(kBold, brief(printable(title), kColumns)) + '\n' +
         painter.side_by_side(time, speed) + painter.side_by_side(coverage, findings) +
         painter.side_by_side(inconclusive_pane(total), workers_pane(progress));
}

std::string progress_line(const campaign::Progress& progress) {
  const corpus::CampaignState& state = progress.state;
  const std::uint64_t checks = state.tally.total().checks();
  return fmt::format("[{}] {} ({}/CPU-s), {}, {}, {} to reduce{}", duration(progress.wall_seconds),
                     counted(checks, "check"), rate(static_cast<double>(checks), state.cpu_seconds),
                     counted(state.features, feature_noun(state)), counted(progress.groups, "group"),
                     progress.pending, progress.wrapping_up ? "; finishing" : "");
}

}  // namespace emifuzz::fuzzer::report
