#include "mutators/c/analysis/dependencies.h"

#include <algorithm>

namespace emifuzz::mutators::c {

Dependencies::Dependencies(const Program& program) : program_(program) {
  const std::vector<Declaration>& declarations = program.declarations;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    for (const std::string& name : declarations[index].names) declarers_.emplace(name, index);
    if (declarations[index].is_directive && declarations[index].names.empty())
      always_needed_.push_back(index);
  }
  const std::vector<Token> tokens = tokenize(program.text);
  auto token = tokens.begin();
  for (std::size_t user = 0; user < declarations.size(); ++user) {
    first_edge_.push_back(edges_.size());
    std::map<std::size_t, std::size_t> edge_to;
    for (; token != tokens.end() && token->range.begin < declarations[user].range.end; ++token) {
      if (token->kind != TokenKind::word) continue;
      for (auto [entry, last] = declarers_.equal_range(token->text); entry != last; ++entry) {
        if (entry->second == user) continue;
        const auto [edge, is_new] = edge_to.try_emplace(entry->second, edges_.size());
        if (is_new) edges_.emplace_back(user, entry->second);
        uses_.push_back({token->range.begin, edge->second});
      }
    }
  }
  first_edge_.push_back(edges_.size());
  uses_by_edge_.resize(edges_.size());
  for (const Use& use : uses_) ++uses_by_edge_[use.edge];
  std::vector<Graph::Edge> reversed = edges_;
  for (Graph::Edge& edge : reversed) std::swap(edge.first, edge.second);
  reversed_ = Graph(declarations.size(), reversed);
}

std::vector<std::size_t> Dependencies::users_of(std::size_t declaration) const {
  return reversed_.closure({declaration});
}

std::set<std::size_t> Dependencies::broken_by(const std::vector<Edit>& edits) const {
  std::vector<Range> ranges;
  for (const Edit& edit : edits) ranges.push_back(edit.range);
  std::ranges::sort(ranges, {}, &Range::begin);
  std::map<std::size_t, std::size_t> lost_uses;
  std::set<std::size_t> broken;
  auto use = uses_.begin();
  for (const Range range : ranges)
    for (use = std::ranges::lower_bound(use, uses_.end(), range.begin, {}, &Use::offset);
         use != uses_.end() && use->offset < range.end; ++use)
      if (++lost_uses[use->edge] == uses_by_edge_[use->edge]) broken.insert(use->edge);
  return broken;
}

std::vector<std::size_t> Dependencies::needed_by(const std::vector<std::size_t>& declarations,
                                                 const std::vector<Edit>& edits) const {
  const std::vector<Declaration>& all = program_.declarations;
  std::multimap<std::size_t, std::size_t> new_edges;
  for (const Edit& edit : edits) {
    if (edit.text.empty()) continue;
    const auto user = std::ranges::upper_bound(all, edit.range.begin, {},
                                               [](const Declaration& entry) { return entry.range.end; });
    for (const Token& token : tokenize(edit.text))
      for (auto [entry, last] = declarers_.equal_range(token.text); entry != last; ++entry)
        new_edges.emplace(user - all.begin(), entry->second);
  }
  // This runs for thousands of cuts, which rules out building a `Graph` for each.
  const std::set<std::size_t> broken = broken_by(edits);
  std::vector<bool> is_needed(all.size());
  std::vector<std::size_t> needed;
  const auto need = [&](std::size_t declaration) {
    if (!is_needed[declaration]) needed.push_back(declaration);
    is_needed[declaration] = true;
  };
  std::ranges::for_each(always_needed_, need);
  std::ranges::for_each(declarations, need);
  for (std::size_t next = 0; next != needed.size();) {
    const std::size_t user = needed[next++];
    for (std::size_t edge = first_edge_[user]; edge < first_edge_[user + 1]; ++edge)
      if (!is_needed[edges_[edge].second] && !broken.contains(edge)) need(edges_[edge].second);
    for (auto [edge, last] = new_edges.equal_range(user); edge != last; ++edge) need(edge->second);
  }
  std::ranges::sort(needed);
  return needed;
}

std::vector<std::size_t> Dependencies::definitions_of(const std::vector<std::string>& names) const {
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < program_.declarations.size(); ++index)
    if (std::ranges::any_of(program_.declarations[index].roots, [&](NodeId root) {
          return std::ranges::binary_search(names, program_.name_of(root));
        }))
      found.push_back(index);
  return found;
}

bool Dependencies::is_used(std::size_t declaration) const {
  // A mere prototype is no use.
  return std::ranges::any_of(edges_, [&](const Graph::Edge& edge) {
    return edge.second == declaration && !program_.declarations[edge.first].roots.empty();
  });
}

}  // namespace emifuzz::mutators::c
