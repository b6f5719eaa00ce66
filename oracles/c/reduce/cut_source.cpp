#include <algorithm>
#include <set>
#include <utility>

#include "mutators/c/reduction/candidates.h"
#include "mutators/c/reduction/linking.h"
#include "oracles/c/check/validate.h"
#include "oracles/c/reduce/passes.h"

namespace emifuzz::oracles::c {
namespace {

/// Up to this weight, compiling a batch costs little more than starting the tools.
constexpr std::size_t kBatchWeight = 40'000;
constexpr std::size_t kLargestBatch = 48;
constexpr std::size_t kUnbatchedTries = 6;
/// While a program is heavier, it pays to learn its dead code and its values after each cut.
constexpr std::size_t kProfiledWeight = 2500;

std::size_t fingerprint(const std::string& text) {
  std::string tokens;
  for (const lang::Token& token : lang::tokenize(text)) tokens.append(token.text).append(" ");
  return std::hash<std::string>()(tokens);
}

class Cutter {
 public:
  Cutter(Reduction& reduction, std::size_t patience) : reduction_(reduction), patience_(patience) {}

  bool run() {
    bool has_cut = false;
    bool has_cut_in_this_turn = false;
    bool wants_profile = true;
    while (!reduction_.options().should_stop()) {
      if (!reduction_.checkpoint_if_due()) continue;
      if (cut_once(std::exchange(wants_profile, false) || lang::weight_of(text()) > kProfiledWeight)) {
        has_cut = has_cut_in_this_turn = true;
        continue;
      }
      if (patience_ != SIZE_MAX || (!std::exchange(has_cut_in_this_turn, false) && reduction_.checkpoint()))
        break;
      // A cut that failed may work now that others have been made.
      failed_keys_.clear();
      wants_profile = true;
    }
    return has_cut;
  }

 private:
  [[nodiscard]] const std::string& text() const { return reduction_.current().text(); }

  /// The external names that a cut of the first source must leave.
  [[nodiscard]] static std::vector<std::string> kept_names(const ParsedProject& parsed) {
    if (parsed.project.is_compile_only || !parsed.project.objects.empty())
      return lang::external_definitions(parsed.first());
    std::set<std::string> names = {"main"};
    for (const auto& other : parsed.programs | std::views::drop(1))
      for (std::string& name : lang::external_references(*other)) names.insert(std::move(name));
    return {names.begin(), names.end()};
  }

  bool cut_once(bool wants_profile) {
    const ParsedProject parsed = reduction_.bench().setup.parse_project(reduction_.current());
    const Project& project = parsed.project;
    if (parsed.refusal) {
      const lang::Program bare{.text = text()};
      const lang::Candidates chunks(bare, lang::Cuts::chunks, std::nullopt);
      return project.is_compile_only && try_in_batches(chunks, chunks.propose({}));
    }
    const lang::Cuts cuts = project.is_compile_only ? lang::Cuts::all_without_main
                            : project.is_one_file() ? lang::Cuts::all
                                                    : lang::Cuts::in_bodies;
    if (!sweeps_) {
      // Even an unused function may matter, to the inliner for one.
      const std::string swept = lang::Candidates(parsed.first(), cuts, kept_names(parsed)).apply({});
      sweeps_ = swept == text() || reduction_.try_texts({swept});
      if (*sweeps_ && swept != project.text()) return true;
    }
    const lang::Candidates candidates(parsed.first(), cuts,
                                      *sweeps_ ? std::optional(kept_names(parsed)) : std::nullopt);
    const bool is_profiled = wants_profile && cuts == lang::Cuts::all;
    return try_in_batches(
        candidates,
        candidates.propose(
            is_profiled ? take_profiles(reduction_.bench(), parsed, lang::ProbeDepth::expressions).front()
                        : lang::Profile{}));
  }

  /// Tries batches of candidates, the greatest gain first, until one holds a program that fails.
  bool try_in_batches(const lang::Candidates& candidates, const std::vector<lang::Candidate>& queue) {
    const std::size_t weight = lang::weight_of(text());
    const std::size_t jobs = reduction_.jobs();
    const std::size_t most = jobs * (reduction_.test().is_batched() ? kLargestBatch : kUnbatchedTries);
    std::set<std::string> seen;
    for (auto next = queue.begin();
         next != queue.end() && seen.size() < patience_ && !reduction_.options().should_stop();) {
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
    const auto note_failure = [&](std::size_t index) {
      failed_keys_.insert(batch[index]->key);
      failed_texts_.insert(fingerprint(texts[index]));
    };
    const std::vector<bool> fails = reduction_.screen(texts);
    std::vector<std::size_t> good;
    for (std::size_t index = 0; index < batch.size(); ++index) {
      if (fails[index]) {
        good.push_back(index);
      } else {
        note_failure(index);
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
      note_failure(index);
      return false;
    });
  }

  Reduction& reduction_;
  std::size_t patience_;
  /// Whether the failure survives the loss of what is not used; unset until that has been tried.
  std::optional<bool> sweeps_;
  std::set<std::uint64_t> failed_keys_;
  std::set<std::size_t> failed_texts_;
};

}  // namespace

bool cut_source(Reduction& reduction, std::size_t patience) { return Cutter(reduction, patience).run(); }

}  // namespace emifuzz::oracles::c
