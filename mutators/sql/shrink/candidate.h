#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

/// A candidate holds all that the shrinker may change as one tree: the set-up, the query, and the step's
/// arguments. The step's site carries a mark, so that it stays the same node whatever is removed around it.
class Candidate {
 public:
  /// `site` is an id in `query`.
  Candidate(std::vector<Node> set_up, Node query, int site, std::vector<Node> arguments);

  Node& tree() { return tree_; }
  [[nodiscard]] const Node& tree() const { return tree_; }
  std::vector<Node>& set_up() { return tree_[0].kids; }
  [[nodiscard]] const std::vector<Node>& set_up() const { return tree_[0].kids; }
  Node& query() { return tree_[1]; }
  [[nodiscard]] const Node& query() const { return tree_[1]; }
  [[nodiscard]] const std::vector<Node>& arguments() const { return tree_[2].kids; }

  /// Returns the id that the site gets when the query is numbered, or 0 if the site is gone.
  [[nodiscard]] int site() const;
  /// Returns the set-up as the engine is to run it.
  [[nodiscard]] std::vector<std::string> set_up_text(const Syntax& syntax) const;

  /// Puts `replacement` where `node` is, and hands the mark on to it.
  static void overwrite(Node& node, Node replacement);

 private:
  Node tree_;
};

/// Measures how much there is to read. The measure ranks near-synonyms too, so that one bug shrinks to one
/// form, and it cannot fall for ever.
std::size_t complexity(const Node& tree);

}  // namespace emifuzz::mutators::sql
