#include "mutators/c/analysis/dependencies.h"

#include <algorithm>

namespace emifuzz::mutators::c {

Dependencies::Dependencies(const Program& program) : program_(&program) {
  const std::vector<Declaration>& declarations = program.declarations;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    for (const std::string& name : declarations[index].names) declarers_.emplace(name, index);
    if (declarations[index].is_directive && declarations[index].names.empty())
      always_needed_.push_back(index);
  }
  std::vector<Graph::Edge> edges;
  std::size_t user = 0;
  for (const Token& token : tokenize(program.text)) {
    while (user < declarations.size() && declarations[user].range.end <= token.range.begin) ++user;
    if (user == declarations.size() || token.kind != TokenKind::word) continue;
    for (auto [entry, last] = declarers_.equal_range(token.text); entry != last; ++entry) {
      if (entry->second == user) continue;
      edges.emplace_back(user, entry->second);
      uses_.push_back({token.range.begin, edges.back()});
    }
  }
  graph_ = Graph(declarations.size(), edges);
  for (Graph::Edge& edge : edges) std::swap(edge.first, edge.second);
  reversed_ = Graph(declarations.size(), edges);
}

std::vector<std::size_t> Dependencies::users_of(std::size_t declaration) const {
  return reversed_.closure({declaration});
}

std::vector<std::size_t> Dependencies::needed_by(std::size_t declaration) const {
  std::vector<std::size_t> sources = always_needed_;
  sources.push_back(declaration);
  return graph_.closure(sources);
}

std::vector<std::size_t> Dependencies::needed_by(std::size_t declaration,
                                                 const std::vector<Edit>& edits) const {
  const std::vector<Declaration>& declarations = program_->declarations;
  std::vector<Graph::Edge> edges;
  for (const Use& use : uses_)
    if (std::ranges::none_of(edits, [&](const Edit& edit) { return edit.range.contains(use.offset); }))
      edges.push_back(use.edge);
  for (const Edit& edit : edits) {
    const auto user = std::ranges::find_if(declarations, [&](const Declaration& candidate) {
      return candidate.range.contains(edit.range.begin);
    });
    if (user == declarations.end() || edit.text.empty()) continue;
    for (const Token& token : tokenize(edit.text))
      for (auto [entry, last] = declarers_.equal_range(token.text); entry != last; ++entry)
        edges.emplace_back(user - declarations.begin(), entry->second);
  }
  std::vector<std::size_t> sources = always_needed_;
  sources.push_back(declaration);
  return Graph(declarations.size(), edges).closure(sources);
}

bool Dependencies::is_used(std::size_t declaration) const {
  // A mere prototype is no use.
  return std::ranges::any_of(graph_.predecessors(declaration),
                             [&](std::size_t user) { return !program_->declarations[user].roots.empty(); });
}

}  // namespace emifuzz::mutators::c
