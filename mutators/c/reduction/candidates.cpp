#include "mutators/c/reduction/candidates.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <llvm/Support/xxhash.h>

namespace emifuzz::mutators::c {
namespace {

std::size_t weight_of(const Token& token) {
  switch (token.kind) {
    case TokenKind::word: return token.text == "int" ? 8 : 12;
    case TokenKind::number: return token.text == "0" ? 2 : 2 + token.text.size();
    case TokenKind::quoted: return 4 + token.text.size();
    case TokenKind::punctuation: break;
  }
  return 3;
}

/// Returns the edits that begin within no other, in order.
Cut outermost(Cut edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return std::pair(edit.range.begin, ~edit.range.end); });
  Cut kept;
  for (Edit& edit : edits)
    if (kept.empty() || edit.range.begin >= kept.back().range.end) kept.push_back(std::move(edit));
  return kept;
}

}  // namespace

std::size_t weight_of(const std::string& text) {
  std::size_t weight = 0;
  for (const Token& token : tokenize(text)) weight += weight_of(token);
  return weight;
}

Candidates::Candidates(const Program& program, Cuts cuts, const std::optional<std::vector<std::string>>& kept)
    : program_(program),
      dependencies_(program),
      cuts_(cuts),
      roots_(kept ? std::optional(dependencies_.definitions_of(*kept)) : std::nullopt),
      weight_before_(program.text.size() + 1) {
  for (const Token& token : tokenize(program.text)) weight_before_[token.range.begin + 1] = weight_of(token);
  std::partial_sum(weight_before_.begin(), weight_before_.end(), weight_before_.begin());
  unneeded_weight_ = weight_taken_by(with_sweep({}));
}

Cut Candidates::with_sweep(Cut cut) const {
  if (!roots_) return cut;
  const std::vector<std::size_t> needed = dependencies_.needed_by(*roots_, cut);
  for (std::size_t index = 0; index < program_.declarations.size(); ++index)
    if (!std::ranges::binary_search(needed, index)) cut.push_back({program_.declarations[index].range, ""});
  return cut;
}

std::vector<Range> Candidates::ranges_of(const Cut& cut) const {
  std::vector<Range> ranges;
  for (const Edit& edit : outermost(with_sweep(cut))) ranges.push_back(edit.range);
  return ranges;
}

std::size_t Candidates::gain_of(const Cut& cut) const {
  return dependencies_.may_orphan(cut) ? weight_taken_by(with_sweep(cut))
                                       : unneeded_weight_ + weight_taken_by(cut);
}

std::size_t Candidates::weight_taken_by(Cut edits) const {
  std::size_t removed = 0;
  std::size_t added = 0;
  for (const Edit& edit : outermost(std::move(edits))) {
    removed += weight_before_[edit.range.end] - weight_before_[edit.range.begin];
    if (!edit.text.empty()) added += weight_of(edit.text);
  }
  return removed - std::min(removed, added);
}

std::uint64_t Candidates::key_of(const Cut& cut) const {
  const std::string& text = program_.text;
  std::string description;
  for (const Edit& edit : cut) {
    const std::size_t before = edit.range.begin == 0 ? 0 : text.find_last_of(";{}", edit.range.begin - 1) + 1;
    description.append(program_.text_of(Range{before, edit.range.begin})).append("@");
    description.append(program_.text_of(edit.range)).append("@").append(edit.text);
  }
  std::erase_if(description, [](char letter) { return letter == ' ' || letter == '\n'; });
  return llvm::xxh3_64bits(description);
}

std::vector<Candidate> Candidates::propose(const Profile& profile) const {
  std::vector<Cut> cuts = {{}};
  if (cuts_ == Cuts::chunks) propose_chunk_cuts(program_.text, cuts);
  if (cuts_ == Cuts::all_without_main) propose_declaration_runs(program_, cuts);
  propose_statement_cuts(program_, profile, cuts);
  propose_expression_cuts(program_, profile, cuts);
  if (cuts_ != Cuts::chunks) propose_call_cuts(program_, cuts);
  if (cuts_ == Cuts::all || cuts_ == Cuts::all_without_main) {
    propose_declaration_cuts(program_, cuts);
    propose_token_cuts(program_, cuts);
  }
  std::vector<Candidate> candidates;
  for (Cut& cut : cuts) {
    // Parts that macros make can come in another order than their text.
    if (std::ranges::any_of(cut, [](const Edit& edit) { return edit.range.begin > edit.range.end; }))
      continue;
    const std::size_t gain = gain_of(cut);
    if (gain == 0) continue;
    const std::uint64_t key = key_of(cut);
    candidates.push_back({std::move(cut), gain, key});
  }
  std::ranges::sort(candidates, [](const Candidate& left, const Candidate& right) {
    return std::tie(right.gain, left.key) < std::tie(left.gain, right.key);
  });
  return candidates;
}

std::string Candidates::apply(const Cut& cut) const { return apply_edits(program_.text, with_sweep(cut)); }

double overlap_ratio(const std::vector<Range>& first, const std::vector<Range>& second) {
  std::size_t shared = 0;
  for (auto one = first.begin(), other = second.begin(); one != first.end() && other != second.end();
       ++(one->end < other->end ? one : other)) {
    const std::size_t begin = std::max(one->begin, other->begin);
    shared += std::max(begin, std::min(one->end, other->end)) - begin;
  }
  std::size_t sum = 0;
  for (const auto* ranges : {&first, &second})
    for (const Range range : *ranges) sum += range.size();
  return shared == 0 ? 0 : static_cast<double>(shared) / static_cast<double>(sum - shared);
}

std::optional<Cut> combine(const Cut& first, const Cut& second) {
  Cut both = first;
  for (const Edit& edit : second) {
    const auto overlaps = [&](const Edit& other) {
      return edit.range.begin < other.range.end && other.range.begin < edit.range.end;
    };
    if (std::ranges::any_of(first, overlaps)) return std::nullopt;
    both.push_back(edit);
  }
  return both;
}

}  // namespace emifuzz::mutators::c
