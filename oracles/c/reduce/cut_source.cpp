#include <algorithm>
#include <set>
#include <utility>

#include "mutators/c/reduction/candidates.h"
#include "mutators/c/reduction/linking.h"
#include "oracles/c/expect/validate.h"
#include "oracles/c/reduce/passes.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

/// Up to this weight, compiling a batch costs little more than starting the tools.
constexpr std::size_t kBatchWeight = 40'000;
/// A batch would hold only a few programs that are heavier.
constexpr std::size_t kHeaviestBatched = kBatchWeight / 8;
constexpr std::size_t kLargestBatch = 48;
constexpr std::size_t kUnbatchedTries = 6;
/// While a program is heavier, it pays to learn its dead code and its values after each cut.
constexpr std::size_t kProfiledWeight = 2500;

std::uint64_t fingerprint(const std::string& text) { return key_of(lang::spaced_tokens(text)); }

class SourceCutter {
 public:
  SourceCutter(Reduction& reduction, std::size_t miss_limit)
      : reduction_(reduction), miss_limit_(miss_limit) {}

  bool run() {
    bool has_cut = false;
    bool has_cut_in_this_turn = false;
    bool wants_profile = true;
    while (!reduction_.should_stop()) {
      if (!reduction_.checkpoint_if_due()) continue;
      prune_if_due();
      if (cut_once(std::exchange(wants_profile, false) || lang::weight_of(text()) > kProfiledWeight)) {
        has_cut = has_cut_in_this_turn = true;
        continue;
      }
      if (miss_limit_ != SIZE_MAX ||
          (!std::exchange(has_cut_in_this_turn, false) && !has_deferred_ && reduction_.checkpoint()))
        break;
      // A cut that failed may work now that others have been made.
      failed_keys_.clear();
      has_deferred_ = defers_ = false;
      wants_profile = true;
    }
    return has_cut;
  }

 private:
  [[nodiscard]] const std::string& text() const { return reduction_.current().text(); }

  /// Cuts of live code leave more of the rest dead.
  void prune_if_due() {
    const Project& project = reduction_.current();
    const std::size_t weight = lang::weight_of(text());
    if (!project.is_one_file() || project.is_compile_only || weight <= kHeaviestBatched ||
        weight > weight_when_pruned_ / 3 * 2)
      return;
    drop_dead_code(reduction_);
    weight_when_pruned_ = lang::weight_of(text());
  }

  /// Returns the names that a cut of the first source must leave: `spared`, and what other files may use.
  [[nodiscard]] static Words kept_names(const ParsedProject& parsed, const Words& spared) {
    std::set<std::string> names(spared.begin(), spared.end());
    const auto add = [&](const Words& more) { names.insert(more.begin(), more.end()); };
    add(parsed.project.is_compile_only || !parsed.project.objects.empty()
            ? lang::external_definitions(parsed.first())
            : Words{"main"});
    for (const auto& other : parsed.programs | std::views::drop(1)) add(lang::external_references(*other));
    return {names.begin(), names.end()};
  }

  /// Drops what is not used, and learns which of that the failure needs all the same. Even an unused function
  /// may matter, to the inliner for one. It says whether it dropped anything.
  bool sweep(const ParsedProject& parsed, lang::Cuts cuts) {
    const Program& program = parsed.first();
    const auto can_spare_only = [&](const Words& names) {
      const std::string swept = lang::Candidates(program, cuts, kept_names(parsed, names)).apply({});
      if (swept != text() && !reduction_.try_texts({swept})) return false;
      spared_ = names;
      return true;
    };
    Words unused;
    const std::vector<lang::Range> ranges =
        lang::Candidates(program, cuts, kept_names(parsed, {})).ranges_of({});
    for (const lang::Declaration& declaration : program.declarations)
      if (std::ranges::count(ranges, declaration.range.begin, &lang::Range::begin) != 0)
        for (const NodeId root : declaration.roots) unused.push_back(program.name_of(root));
    if (!can_spare_only({}) && can_spare_only(unused))
      minimise(unused, reduction_.options().should_stop, can_spare_only);
    return text() != program.text;
  }

  bool cut_once(bool wants_profile) {
    const ParsedProject parsed = reduction_.parse_current();
    const Project& project = parsed.project;
    if (parsed.refusal) {
      const Program bare{.text = text()};
      const lang::Candidates chunks(bare, lang::Cuts::chunks, std::nullopt);
      return project.is_compile_only && try_in_batches(chunks, chunks.propose({}));
    }
    const lang::Cuts cuts = project.is_compile_only ? lang::Cuts::all_without_main
                            : project.is_one_file() ? lang::Cuts::all
                                                    : lang::Cuts::in_bodies;
    if (!std::exchange(has_tried_sweep_, true) && sweep(parsed, cuts)) return true;
    const lang::Candidates candidates(parsed.first(), cuts,
                                      spared_ ? std::optional(kept_names(parsed, *spared_)) : std::nullopt);
    const bool is_profiled = wants_profile && cuts == lang::Cuts::all;
    const std::vector<lang::Candidate> queue = candidates.propose(
        is_profiled ? take_profiles(reduction_.executor(), parsed, lang::ProbeDepth::expressions).front()
                    : Profile{});
    return lang::weight_of(text()) > kHeaviestBatched ? try_in_turn(candidates, queue)
                                                      : try_in_batches(candidates, queue);
  }

  void note_failure(const lang::Candidate& candidate, const std::string& text) {
    failed_keys_.insert(candidate.key);
    failed_texts_.insert(fingerprint(text));
  }

  /// Many candidates take much the same text, and once two of them have failed the others mostly would too.
  /// `failed` has the ranges of those that did.
  bool is_deferred(const lang::Candidates& candidates, const lang::Candidate& candidate,
                   std::vector<std::vector<lang::Range>>& failed) {
    const bool has_failed = failed_keys_.contains(candidate.key);
    if (!defers_) return has_failed;
    std::vector<lang::Range> ranges = candidates.ranges_of(candidate.cut);
    if (has_failed) {
      failed.push_back(std::move(ranges));
      return true;
    }
    const bool is_alike = std::ranges::count_if(failed, [&](const auto& other) {
                            return lang::overlap_ratio(ranges, other) > 0.6;
                          }) >= 2;
    has_deferred_ |= is_alike;
    return is_alike;
  }

  /// Tries each candidate on top of those that were taken before it. That saves a new parse and a new profile
  /// for each cut, until so much has gone that they would offer better ones.
  bool try_in_turn(const lang::Candidates& candidates, const std::vector<lang::Candidate>& queue) {
    const std::size_t at_first = lang::weight_of(text());
    lang::Cut taken;
    std::vector<std::vector<lang::Range>> failed;
    std::size_t misses = 0;
    for (auto next = queue.begin();
         next != queue.end() && misses < miss_limit_ && !reduction_.should_stop();) {
      const std::size_t weight = lang::weight_of(text());
      if (weight < at_first && (3 * weight < 2 * at_first || next->gain < (at_first - weight) / 16)) break;
      std::vector<std::pair<decltype(next), lang::Cut>> tries;
      std::vector<std::string> texts;
      for (; next != queue.end() && texts.size() < reduction_.jobs(); ++next) {
        std::optional<lang::Cut> both = lang::combine(taken, next->cut);
        if (!both || is_deferred(candidates, *next, failed)) continue;
        std::string text = candidates.apply(*both);
        // An earlier cut may have taken most of what this one would.
        const std::size_t least_gain = taken.empty() ? 0 : next->gain / 2;
        if (lang::weight_of(text) + least_gain >= weight || failed_texts_.contains(fingerprint(text)))
          continue;
        tries.emplace_back(next, std::move(*both));
        texts.push_back(std::move(text));
      }
      const std::vector<bool> fails = reduction_.screen(texts);
      for (std::size_t index = 0; index < texts.size(); ++index) {
        if (fails[index] && reduction_.accept(reduction_.current().with_text(texts[index]))) {
          taken = std::move(tries[index].second);
          next = tries[index].first + 1;
          misses = 0;
          break;
        }
        note_failure(*tries[index].first, texts[index]);
        failed.push_back(candidates.ranges_of(tries[index].first->cut));
        ++misses;
      }
    }
    return lang::weight_of(text()) < at_first;
  }

  /// Tries batches of candidates, the greatest gain first, until one holds a program that fails.
  bool try_in_batches(const lang::Candidates& candidates, const std::vector<lang::Candidate>& queue) {
    const std::size_t weight = lang::weight_of(text());
    const std::size_t jobs = reduction_.jobs();
    const std::size_t most = jobs * (reduction_.test().is_batched() ? kLargestBatch : kUnbatchedTries);
    std::set<std::string> seen;
    for (auto next = queue.begin();
         next != queue.end() && seen.size() < miss_limit_ && !reduction_.should_stop();) {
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
    const std::vector<bool> fails = reduction_.screen(texts);
    std::vector<std::size_t> good;
    for (std::size_t index = 0; index < batch.size(); ++index) {
      if (fails[index]) {
        good.push_back(index);
      } else {
        note_failure(*batch[index], texts[index]);
      }
    }
    if (good.empty()) return false;

    std::vector<std::string> unions;
    lang::Cut all = batch[good.front()]->cut;
    std::size_t lightest = lang::weight_of(texts[good.front()]);
    for (const std::size_t index : good) {
      const auto more = lang::combine(all, batch[index]->cut);
      std::string text = more ? candidates.apply(*more) : "";
      if (!more || lang::weight_of(text) >= lightest || !reduction_.test().admit(reduction_.current(), text))
        continue;
      all = *more;
      lightest = lang::weight_of(text);
      unions.insert(unions.begin(), std::move(text));
    }
    if (!unions.empty() && reduction_.try_texts(unions)) return true;
    return std::ranges::any_of(good, [&](std::size_t index) {
      if (reduction_.accept(reduction_.current().with_text(texts[index]))) return true;
      note_failure(*batch[index], texts[index]);
      return false;
    });
  }

  Reduction& reduction_;
  std::size_t miss_limit_;
  std::size_t weight_when_pruned_ = SIZE_MAX;
  bool has_tried_sweep_ = false;
  /// The failure needs these unused functions and variables. If this is unset, cuts spare all such.
  std::optional<Words> spared_;
  std::set<std::uint64_t> failed_keys_;
  std::set<std::uint64_t> failed_texts_;
  /// Only the first turn defers candidates.
  bool defers_ = true;
  bool has_deferred_ = false;
};

}  // namespace

bool cut_source(Reduction& reduction, std::size_t miss_limit) {
  return SourceCutter(reduction, miss_limit).run();
}

}  // namespace emifuzz::oracles::c
