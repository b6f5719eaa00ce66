#include "oracles/c/expect/order.h"

#include <span>

#include "mutators/c/experiments/evaluation_order.h"
#include "mutators/c/preprocessed.h"

namespace emifuzz::oracles::c {
namespace {

/// An expression of one source, and how to force its order.
struct Site {
  std::size_t source;
  lang::OrderStep step;
};

/// Macros hide expressions from the steps. The result is for Clang 19 alone.
Project preprocessed(const Workbench& bench, const ParsedProject& parsed) {
  Project project = parsed.project;
  for (std::size_t index = 0; index < project.sources.size(); ++index) {
    lang::Source& source = project.sources[index];
    if (lang::EffectAnalysis(*parsed.programs[index]).order_hazards().empty()) continue;
    const std::uint64_t key = key_of(source.text, concatenate({"preprocessed"}, source.flags));
    std::shared_ptr<const std::string> text = bench.setup.caches.texts.find(key);
    if (!text) {
      const auto output = bench.setup.clang.preprocess(bench.sandbox, source.text,
                                                       concatenate(bench.setup.dialect, source.flags));
      text = std::make_shared<const std::string>(output ? lang::from_preprocessed(*output) : source.text);
      bench.setup.caches.texts.keep(key, text, text->size());
    }
    source.text = *text;
  }
  return project;
}

Project with_order(const ParsedProject& parsed, std::span<const Site> sites) {
  std::vector<std::vector<lang::Step>> steps(parsed.programs.size());
  for (const Site& site : sites) steps[site.source].push_back(site.step.step);
  Project project = parsed.project;
  for (std::size_t index = 0; index < steps.size(); ++index)
    project.sources[index].text = lang::Rewritten(*parsed.programs[index], steps[index]).text();
  return project;
}

}  // namespace

std::optional<OrderDependence> find_order_dependence(const Workbench& bench, const ParsedProject& parsed,
                                                     const Behaviour& usually, double run_seconds) {
  const Project expanded = preprocessed(bench, parsed);
  if (expanded == parsed.project) return std::nullopt;
  const ParsedProject plain = bench.setup.parse_project(expanded);
  if (plain.refusal) return std::nullopt;

  std::optional<Explanation> explanation;
  std::vector<Behaviour> behaviours = {usually};
  for (const lang::Order order : {lang::Order::right_to_left, lang::Order::left_to_right}) {
    std::vector<Site> sites;
    for (std::size_t index = 0; index < plain.programs.size(); ++index)
      for (lang::OrderStep& step : lang::force_order(*plain.programs[index], order))
        sites.push_back({index, std::move(step)});
    const auto run_first = [&](std::size_t count) {
      return run_unsanitized(bench, with_order(plain, std::span(sites).first(count)), run_seconds)
          .value_or(usually);
    };
    if (sites.empty() || behaviours.emplace_back(run_first(sites.size())) == usually || explanation) continue;
    // Halving finds the expression with which the result changes.
    std::size_t high = sites.size();
    for (std::size_t low = 0; low + 1 < high;) {
      const std::size_t middle = (low + high) / 2;
      (run_first(middle) != usually ? high : low) = middle;
    }
    const lang::Hazard& hazard = sites[high - 1].step.hazard;
    explanation = {.reason = hazard.cause, .location = hazard.location, .is_order = true};
  }
  if (!explanation) return std::nullopt;
  return OrderDependence{std::move(*explanation), std::move(behaviours)};
}

}  // namespace emifuzz::oracles::c
