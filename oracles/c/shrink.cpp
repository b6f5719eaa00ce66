#include "oracles/c/shrink.h"

#include <algorithm>
#include <future>
#include <memory>
#include <set>
#include <utility>

#include "mutators/c/reduction/candidates.h"
#include "mutators/c/reduction/tidy.h"
#include "oracles/c/check.h"
#include "oracles/c/plan.h"
#include "oracles/c/screen.h"
#include "oracles/c/sieve.h"
#include "oracles/c/slowdown.h"
#include "oracles/c/truth.h"

namespace emifuzz::oracles::c {
namespace {

constexpr double kRunSeconds = 2;
/// Up to this weight, compiling a batch costs little more than starting the tools.
constexpr std::size_t kBatchWeight = 40'000;
constexpr std::size_t kLargestBatch = 48;
constexpr std::size_t kUnbatchedTries = 6;
/// While a program is heavier, it pays to learn its dead code and its values after each cut.
constexpr std::size_t kProfiledWeight = 2500;

/// The same failure with as few of its steps as still show it.
Failure drop_steps(const Workbench& bench, Failure failure, const ShrinkOptions& options) {
  std::vector<lang::Step> steps = steps_of(failure.steps);
  const lang::Parsed source = steps.empty() ? lang::Parsed{} : bench.setup.parse(failure.source);
  if (!source.program || lang::Rewritten(*source.program, steps).text() != failure.repro) return failure;
  for (std::size_t index = steps.size(); index-- > 0 && !options.should_stop();) {
    std::vector<lang::Step> fewer = steps;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
    std::string text = lang::Rewritten(*source.program, fewer).text();
    if (!fails_like(failure, bench.attempt(text, {.flags = failure.flags}, kRunSeconds))) continue;
    steps = std::move(fewer);
    failure.repro = std::move(text);
  }
  failure.steps = lines_of(steps);
  // Without any step, a variant of a variant is still no source.
  if (!steps.empty() || failure.source == failure.twin) failure.relation = Side::relation_of(steps);
  return failure;
}

/// The same failure with as few of its flags as still show it. The level of optimisation stays, as do the
/// flags that say what the program means.
Failure drop_flags(const Workbench& bench, Failure failure, const ShrinkOptions& options) {
  std::vector<Words> settings;
  for (const std::string& flag : failure.flags) {
    // A word that is no option belongs to the one before it, as does whatever follows -mllvm.
    const bool continues =
        !settings.empty() && (!flag.starts_with('-') || settings.back() == Words{"-mllvm"});
    (continues ? settings.back() : settings.emplace_back()).push_back(flag);
  }
  // Halves first, as most of a long configuration has no part in any one bug.
  for (std::size_t length = (settings.size() + 1) / 2; length > 0; length /= 2) {
    for (std::size_t start = 0; start < settings.size() && !options.should_stop();) {
      std::vector<Words> fewer;
      Words flags;
      for (std::size_t index = 0; index < settings.size(); ++index) {
        const Words& setting = settings[index];
        const bool stays = index < start || index >= start + length || setting.front().starts_with("-O") ||
                           !cc::meaning_of(setting).empty();
        if (stays) flags = targets::process::concatenate(std::move(flags), fewer.emplace_back(setting));
      }
      if (fewer.size() < settings.size() &&
          fails_like(failure, bench.attempt(failure.repro, {.flags = flags}, kRunSeconds))) {
        settings = std::move(fewer);
        failure.flags = std::move(flags);
      } else {
        start += length;
      }
    }
  }
  return failure;
}

/// Gives a reduced failure the nearest variant that is compiled correctly.
void find_twin(const Workbench& bench, Failure& failure) {
  const lang::Parsed parsed = bench.setup.parse(failure.repro);
  if (!parsed.program) return;
  const lang::Program& program = *parsed.program;
  mutators::Random random(0);
  std::vector<Side> variants =
      plan_variants(bench, program, take_profile(bench, program, lang::ProbeDepth::statements), 24, random,
                    /*with_chains=*/false);
  std::ranges::sort(variants, {}, [](const Side& side) { return std::pair(side.text.size(), side.text); });
  std::vector<std::string> texts;
  for (const Side& variant : variants) texts.push_back(variant.text);
  const Screened screened = failure.kind == FailureKind::wrong_result && !texts.empty()
                                ? screen_on_target(bench, texts, program.own_names, failure.flags, 0.2)
                                : std::nullopt;
  std::size_t tries = 0;
  for (std::size_t index = 0; index < variants.size() && tries < kUnbatchedTries; ++index) {
    if (screened && (*screened)[index].describe() != failure.expected) continue;
    ++tries;
    const std::string twin = lang::format(texts[index]);
    const Trial trial = bench.attempt(twin, {.flags = failure.flags, .cpu_seconds = 3}, kRunSeconds);
    if (!trial.build.ok() || trial.behaviour.describe() != failure.expected) continue;
    failure.twin = twin;
    failure.steps = lines_of(variants[index].steps);
    return;
  }
}

/// Goes down by the sieve's word, and has `check` confirm the way from time to time.
class Descent {
 public:
  Descent(const Workbench& bench, const Failure& failure, const lang::Program& program,
          const ShrinkOptions& options)
      : bench_(bench),
        options_(options),
        sieve_(bench, failure, program),
        best_(failure),
        current_(failure.repro) {
    for (unsigned job = 1; job < options.jobs; ++job) spare_sandboxes_.push_back(std::make_unique<Sandbox>());
  }

  Failure run() {
    normalise();
    descend();
    if (!confirm(tidied(best_.repro))) confirm(lang::format(best_.repro));
    return std::move(best_);
  }

 private:
  /// Makes `text` the best so far if the one judge finds that it fails in the same way.
  bool confirm(const std::string& text) {
    if (text == best_.repro) return true;
    Report report = check(bench_, {"candidate", text}, {Effort::as_written}, {best_.flags});
    if (report.failures.empty()) return false;
    Failure& found = report.failures.front();
    if (found.kind != best_.kind || (found.kind == FailureKind::crash && found.actual != best_.actual))
      return false;
    found.relation = best_.relation;
    found.signature = best_.signature;
    best_ = std::move(found);
    options_.on_progress(best_);
    return true;
  }

  std::vector<bool> sift(const std::vector<std::string>& texts) {
    const std::size_t share = (texts.size() + spare_sandboxes_.size()) / (spare_sandboxes_.size() + 1);
    std::vector<std::future<std::vector<bool>>> parts;
    for (std::size_t first = 0; first < texts.size(); first += share) {
      Sandbox& sandbox = parts.empty() ? bench_.sandbox : *spare_sandboxes_[parts.size() - 1];
      std::vector<std::string> part(&texts[first], texts.data() + std::min(first + share, texts.size()));
      parts.push_back(std::async(
          parts.empty() ? std::launch::deferred : std::launch::async,
          [this, &sandbox, part = std::move(part)] { return sieve_.sift({bench_.setup, sandbox}, part); }));
    }
    std::vector<bool> fails;
    for (auto& part : parts) std::ranges::copy(part.get(), std::back_inserter(fails));
    return fails;
  }

  /// Takes the first of `texts` that fails.
  bool advance(const std::vector<std::string>& texts) {
    const std::vector<bool> fails = sift(texts);
    for (std::size_t index = 0; index < texts.size(); ++index)
      if (fails[index] && accept(texts[index])) return true;
    return false;
  }

  bool accept(const std::string& text) {
    if (is_strict_ && !confirm(text)) return false;
    if (!is_strict_) unconfirmed_.push_back(text);
    current_ = text;
    return true;
  }

  /// Macros stand in the way of cuts, and headers slow each of them down.
  void normalise() {
    std::vector<std::string> forms;
    const auto preprocess = [&](const std::string& text) {
      return bench_.setup.reference.preprocess(bench_.sandbox, text);
    };
    const bool has_macros =
        current_.find("define") != std::string::npos || current_.find("#if") != std::string::npos;
    if (const auto expanded = has_macros ? lang::with_macros_expanded(current_, preprocess) : std::nullopt)
      forms = {lang::without_common_headers(*expanded), *expanded};
    forms.push_back(lang::without_common_headers(current_));
    for (const std::string& form : forms)
      if (form == current_ || advance({form})) break;
  }

  /// Falls back to the last text that `check` accepts. If that was needed, the sieve is not to be trusted
  /// with this failure.
  bool checkpoint() {
    const std::vector<std::string> way = std::exchange(unconfirmed_, {});
    if (way.empty() || confirm(tidied(way.back())) || confirm(way.back())) return true;
    for (std::size_t good = 0, bad = way.size(); good + 1 < bad;) {
      const std::size_t middle = (good + bad) / 2;
      (confirm(way[middle - 1]) ? good : bad) = middle;
    }
    current_ = best_.repro;
    is_strict_ = true;
    return false;
  }

  void descend() {
    bool progressed = false;
    bool wants_profile = true;
    while (!options_.should_stop()) {
      const std::size_t weight = lang::weight_of(current_);
      if (weight * 4 < lang::weight_of(best_.repro) && weight > kProfiledWeight && !checkpoint()) continue;
      if (cut_once(std::exchange(wants_profile, false) || weight > kProfiledWeight)) {
        progressed = true;
      } else if (std::exchange(progressed, false)) {
        // A cut that failed may work now that others have been made.
        failed_keys_.clear();
        wants_profile = true;
      } else if (checkpoint()) {
        return;
      } else {
        failed_keys_.clear();
      }
    }
    checkpoint();
  }

  /// Tries batches of candidates, the greatest gain first, until one holds a program that fails.
  bool cut_once(bool wants_profile) {
    const lang::Parsed parsed = bench_.setup.parse(current_);
    if (!parsed.program) return false;
    const lang::Program& program = *parsed.program;
    if (!sweeps_) {
      // Even an unused function may matter, to the inliner for one.
      const std::string swept = lang::Candidates(program, true).apply({});
      sweeps_ = swept == current_ || advance({swept});
      if (*sweeps_ && swept != program.text) return true;
    }
    const lang::Candidates candidates(program, *sweeps_);
    const std::vector<lang::Candidate> queue = candidates.propose(
        wants_profile ? take_profile(bench_, program, lang::ProbeDepth::expressions) : lang::Profile{});
    const std::size_t weight = lang::weight_of(current_);
    const std::size_t jobs = spare_sandboxes_.size() + 1;
    const std::size_t most = jobs * (sieve_.is_batched() ? kLargestBatch : kUnbatchedTries);
    std::set<std::string> seen;
    for (auto next = queue.begin(); next != queue.end() && !options_.should_stop();) {
      std::vector<const lang::Candidate*> batch;
      std::vector<std::string> texts;
      for (std::size_t load = 0; next != queue.end() && batch.size() < most && load < jobs * kBatchWeight;
           ++next) {
        if (failed_keys_.contains(next->key)) continue;
        std::string text = candidates.apply(next->cut);
        if (failed_texts_.contains(fingerprint(text)) || lang::weight_of(text) >= weight ||
            !seen.insert(text).second)
          continue;
        batch.push_back(&*next);
        texts.push_back(std::move(text));
        load += weight - std::min(weight, next->gain);
      }
      if (take_best(candidates, batch, texts)) return true;
    }
    return false;
  }

  /// Of the cuts that keep the failure, takes as many at once as still do.
  bool take_best(const lang::Candidates& candidates, const std::vector<const lang::Candidate*>& batch,
                 const std::vector<std::string>& texts) {
    const std::vector<bool> fails = sift(texts);
    std::vector<std::size_t> good;
    for (std::size_t index = 0; index < batch.size(); ++index) {
      if (fails[index]) {
        good.push_back(index);
      } else {
        failed_keys_.insert(batch[index]->key);
        failed_texts_.insert(fingerprint(texts[index]));
      }
    }
    if (good.empty()) return false;

    std::vector<std::string> unions;
    lang::Cut all = batch[good.front()]->cut;
    std::size_t lightest = lang::weight_of(texts[good.front()]);
    for (const std::size_t index : good) {
      const auto more = lang::combine(all, batch[index]->cut);
      std::string text = more ? candidates.apply(*more) : "";
      if (!more || lang::weight_of(text) >= lightest || !sieve_.admit(text)) continue;
      all = *more;
      lightest = lang::weight_of(text);
      unions.insert(unions.begin(), std::move(text));
    }
    if (!unions.empty() && advance(unions)) return true;
    return std::ranges::any_of(good, [&](std::size_t index) {
      if (accept(texts[index])) return true;
      failed_keys_.insert(batch[index]->key);
      failed_texts_.insert(fingerprint(texts[index]));
      return false;
    });
  }

  [[nodiscard]] std::string tidied(const std::string& text) const {
    const lang::Parsed parsed = bench_.setup.parse(text);
    return parsed.program ? lang::format(lang::with_canonical_names(*parsed.program)) : text;
  }

  static std::size_t fingerprint(const std::string& text) {
    std::string tokens;
    for (const lang::Token& token : lang::tokenize(text)) tokens.append(token.text).append(" ");
    return std::hash<std::string>()(tokens);
  }

  Workbench bench_;
  const ShrinkOptions& options_;
  Sieve sieve_;
  std::vector<std::unique_ptr<Sandbox>> spare_sandboxes_;
  Failure best_;
  std::string current_;
  /// The texts from `best_` to `current_`.
  std::vector<std::string> unconfirmed_;
  bool is_strict_ = false;
  std::optional<bool> sweeps_;
  std::set<std::uint64_t> failed_keys_;
  std::set<std::size_t> failed_texts_;
};

}  // namespace

bool fails_like(const Failure& failure, const Trial& trial) {
  if (failure.kind != FailureKind::wrong_result)
    return !trial.build.ok() && trial.build.message == failure.actual;
  return trial.build.ok() && trial.behaviour.describe() != failure.expected;
}

Failure shrink(const Workbench& bench, const Failure& failure, const ShrinkOptions& options) {
  if (failure.kind == FailureKind::slowdown) return shrink_slowdown(bench, failure, options);
  const Failure start = drop_flags(bench, drop_steps(bench, failure, options), options);
  const lang::Parsed parsed = bench.setup.parse(start.repro);
  if (!parsed.program || !parsed.program->function_named("main") || options.should_stop()) return failure;
  Failure result = Descent(bench, start, *parsed.program, options).run();
  // Unless something was cut, `check` has not seen this program.
  if (result.repro == start.repro && start.repro != failure.repro) return failure;
  // The cuts may have freed it of more flags.
  result = drop_flags(bench, std::move(result), options);
  if (result.twin.empty() && !options.should_stop()) find_twin(bench, result);
  return result;
}

}  // namespace emifuzz::oracles::c
