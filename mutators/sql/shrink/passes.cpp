#include "mutators/sql/shrink/passes.h"

#include <algorithm>
#include <map>
#include <set>

#include "mutators/sql/shrink/edits.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {
namespace {

using Path = std::vector<std::size_t>;

Node& node_at(Node& root, const Path& path) {
  Node* node = &root;
  for (const std::size_t place : path) node = &(*node)[place];
  return *node;
}

void collect_names(const Node& from, std::vector<std::string>& names) {
  if (!from.is(Kind::join)) return names.push_back(visible_name(from));
  collect_names(from[slot::kLeft], names);
  collect_names(from[slot::kRight], names);
}

bool names_column(const Node& tree, std::string_view name) {
  return any_node(tree, [&](const Node& node) {
    return (node.is(Kind::column) || node.is(Kind::name)) && same_name(node.text, name);
  });
}

void drop_from_insert(Node& insert, const Node& definition, std::size_t dropped) {
  std::vector<Node>& names = insert[slot::kTargetColumns].kids;
  const std::vector<Node>& columns = definition[slot::kColumns].kids;
  const auto named = std::ranges::find_if(
      names, [&](const Node& name) { return same_name(name.text, columns[dropped].text); });
  const auto is_stored = [](const Node& column) { return !contains(column, Kind::generated); };
  if (names.empty() ? !is_stored(columns[dropped]) : named == names.end()) return;
  const auto place =
      names.empty()
          ? std::count_if(columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(dropped), is_stored)
          : named - names.begin();
  if (!names.empty()) names.erase(named);
  if (!insert[slot::kRows].is(Kind::select)) return;
  Node& body = insert[slot::kRows][slot::kBody];
  const auto drop = [&](Node& row) {
    if (std::ssize(row.kids) > place) row.kids.erase(row.kids.begin() + place);
  };
  if (body.is(Kind::core)) drop(body[slot::kResults]);
  if (body.is(Kind::values)) std::ranges::for_each(body.kids, drop);
}

class Shrinker {
 public:
  Shrinker(Candidate current, const Language& language, const StillFails& still_fails,
           const std::function<bool()>& should_stop)
      : best_(std::move(current)),
        complexity_(complexity(best_.tree())),
        language_(language),
        still_fails_(still_fails),
        should_stop_(should_stop) {}

  Candidate run() && {
    for (std::size_t before = 0; before != complexity_ && !should_stop_();) {
      before = complexity_;
      drop_statements();
      promote_subqueries();
      simplify({1});
      for (std::size_t place = 0; place < best_.arguments().size(); ++place) simplify({2, place});
      drop_statements();
      drop_partitions();
      drop_columns();
      for (std::size_t place = best_.set_up().size(); place-- > 0;) simplify({0, place});
      inline_definitions();
      if (before != complexity_) continue;
      // These rarely succeed, and so wait until the case is small.
      replace_tables();
      replace_literals();
      merge_statements();
      if (before == complexity_)
        offer_restatements(Candidate(best_),
                           [this](Candidate candidate) { return attempt(std::move(candidate)); });
    }
    return std::move(best_);
  }

 private:
  bool attempt(Candidate candidate) {
    const std::size_t lower = complexity(candidate.tree());
    if (lower >= complexity_ || should_stop_() || !still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    complexity_ = lower;
    return true;
  }

  template <typename Edit>
  bool attempt_edit(const Edit& edit) {
    Candidate candidate = best_;
    edit(candidate);
    return attempt(std::move(candidate));
  }

  void drop_statements() {
    constexpr std::size_t kFewStatements = 16;
    for (std::size_t chunk = best_.set_up().size() > kFewStatements ? best_.set_up().size() / 2 : 1;
         chunk > 0; chunk /= 2) {
      for (std::size_t last = best_.set_up().size(); last > 0 && !should_stop_();) {
        const std::size_t first = last - std::min(chunk, last);
        attempt_edit([&](Candidate& candidate) {
          candidate.set_up() = without_dependents(best_.set_up(), first, last, language_);
        });
        last = first;
      }
    }
  }

  /// A table and its partitions can only become a plain table at once.
  void drop_partitions() {
    std::set<std::string> parents;
    for (const Node& statement : best_.set_up())
      if (statement.is(Kind::create_partition)) parents.insert(statement[0].text);
    for (const std::string& parent : parents) {
      attempt_edit([&](Candidate& candidate) {
        std::erase_if(candidate.set_up(), [&](const Node& statement) {
          return statement.is(Kind::create_partition) && statement[0].text == parent;
        });
        for (Node& statement : candidate.set_up())
          if (statement.is(Kind::create_table, parent)) statement[slot::kOptions] = {};
      });
    }
  }

  void promote_subqueries() {
    std::vector<Node> inner;
    walk(best_.tree(), [&](const Node& node) {
      if (node.is(Kind::select) && contains(node, Kind::core) && &node != &best_.query())
        inner.push_back(node);
    });
    for (Node& select : inner) {
      if (attempt_edit(
              [&](Candidate& candidate) { Candidate::overwrite(candidate.query(), std::move(select)); }))
        return;
    }
  }

  /// Simplifies a node as far as it goes, then its children.
  void simplify(Path path) {
    while (!should_stop_() && simplify_once(path)) {
    }
    path.push_back(0);
    for (; !should_stop_(); ++path.back()) {
      const Node& parent = node_at(best_.tree(), {path.begin(), path.end() - 1});
      if (path.back() >= parent.kids.size()) return;
      if (parent[path.back()].present()) simplify(path);
    }
  }

  bool simplify_once(const Path& path) {
    const Node node = node_at(best_.tree(), path);
    const std::size_t own = complexity(node);
    for (Node& simpler : simplifications(node)) {
      if (complexity(simpler) >= own) continue;
      const std::vector<std::string> gone =
          node.is(Kind::join) ? names_lost(node, simpler) : std::vector<std::string>();
      const auto replace = [&](Candidate& candidate) {
        Candidate::overwrite(node_at(candidate.tree(), path), std::move(simpler));
      };
      if (gone.empty() ? attempt_edit(replace) : drop_tables(path, simpler, gone)) return true;
    }
    return false;
  }

  static std::vector<std::string> names_lost(const Node& join, const Node& simpler) {
    std::vector<std::string> lost;
    std::vector<std::string> kept;
    collect_names(join, lost);
    collect_names(simpler, kept);
    for (const std::string& name : kept) std::erase(lost, name);
    return lost;
  }

  /// The columns of a table that leaves a join become constants, or columns of one that stays.
  bool drop_tables(const Path& path, const Node& remainder, const std::vector<std::string>& gone) {
    std::vector<std::string> kept;
    collect_names(remainder, kept);
    for (const Node& stand_in : {integer(1), null_literal(), column(kept.front(), "")}) {
      const bool done = attempt_edit([&](Candidate& candidate) {
        Candidate::overwrite(node_at(candidate.tree(), path), remainder);
        const auto redirect = [&](Node& node) {
          if (!node.is(Kind::column) || node.label.empty() ||
              std::ranges::find(gone, node.label) == gone.end())
            return;
          node = stand_in.is(Kind::column) ? column(stand_in.label, node.text) : stand_in;
        };
        walk(path[0] == 0 ? candidate.set_up()[path[1]] : candidate.query(), redirect);
        if (path[0] != 0) walk(candidate.tree()[2], redirect);
      });
      if (done) return true;
    }
    return false;
  }

  void drop_columns() {
    for (std::size_t table = 0; table < best_.set_up().size(); ++table) {
      if (!best_.set_up()[table].is(Kind::create_table)) continue;
      for (std::size_t place = best_.set_up()[table][slot::kColumns].kids.size(); place-- > 0;) {
        if (best_.set_up()[table][slot::kColumns].kids.size() > 1)
          attempt_edit([&](Candidate& candidate) { drop_column(candidate, table, place); });
      }
    }
  }

  void drop_column(Candidate& candidate, std::size_t table, std::size_t place) const {
    const Node& definition = best_.set_up()[table];
    const std::string& name = definition[slot::kColumns][place].text;
    const auto drop_terms = [&](Node& terms) {
      if (terms.kids.size() > 1)
        std::erase_if(terms.kids, [&](const Node& term) { return names_column(term, name); });
    };
    for (Node& statement : candidate.set_up()) {
      if (statement.is(Kind::insert) && same_name(statement[slot::kTarget].text, definition.text))
        drop_from_insert(statement, definition, place);
      if (statement.is(Kind::create_index) && same_name(statement[slot::kIndexedTable].text, definition.text))
        drop_terms(statement[slot::kIndexTerms]);
    }
    Node& changed = candidate.set_up()[table];
    changed[slot::kColumns].kids.erase(changed[slot::kColumns].kids.begin() +
                                       static_cast<std::ptrdiff_t>(place));
    for (Node& rule : changed[slot::kConstraints].kids) {
      if (rule.is(Kind::key)) drop_terms(rule[0]);
    }
  }

  /// A view or a CTE becomes a subquery wherever it is read.
  void inline_definitions() {
    const auto substitute = [](Node& tree, const Node& definition) {
      const auto expand = [&](const auto& self, Node& node) -> void {
        for (Node& kid : node.kids) self(self, kid);
        if (node.is(Kind::table) && same_name(node.text, definition.text))
          Candidate::overwrite(node, derived(definition[1], visible_name(node)));
      };
      expand(expand, tree);
    };
    for (std::size_t place = best_.set_up().size(); place-- > 0;) {
      if (!best_.set_up()[place].is(Kind::create_view)) continue;
      attempt_edit([&](Candidate& candidate) {
        candidate.set_up().erase(candidate.set_up().begin() + static_cast<std::ptrdiff_t>(place));
        substitute(candidate.tree(), best_.set_up()[place]);
      });
    }
    for (std::size_t place = best_.query()[slot::kWith].kids.size(); place-- > 0;) {
      attempt_edit([&](Candidate& candidate) {
        Node& with = candidate.query()[slot::kWith];
        with.kids.erase(with.kids.begin() + static_cast<std::ptrdiff_t>(place));
        if (with.kids.empty()) with = {};
        substitute(candidate.tree(), best_.query()[slot::kWith][place]);
      });
    }
  }

  /// Lets one table stand in for another, or for a subquery, so that the other can go.
  void replace_tables() {
    std::vector<std::string> tables;
    for (const Node& statement : best_.set_up()) {
      if (statement.is(Kind::create_table)) tables.push_back(statement.text);
    }
    for (const std::string& kept : tables) {
      for (std::size_t place = best_.set_up().size(); place-- > 0;) {
        if (place >= best_.set_up().size()) continue;
        const Node& dropped = best_.set_up()[place];
        if (!dropped.is(Kind::create_table) && !dropped.is(Kind::create_view) &&
            !dropped.is(Kind::create_virtual))
          continue;
        attempt_edit([&](Candidate& candidate) {
          candidate.set_up() = without_dependents(best_.set_up(), place, place + 1, language_);
          walk(candidate.query(), [&](Node& node) {
            if (node.is(Kind::table) && node.text == dropped.text)
              Candidate::overwrite(node, table(kept, visible_name(node)));
          });
        });
      }
      for (int nth = 0, count = 1; nth < count; ++nth) {
        attempt_edit([&](Candidate& candidate) {
          count = 0;
          walk(candidate.query(), [&](Node& node) {
            if ((node.is(Kind::derived) || node.is(Kind::table_call)) && count++ == nth)
              Candidate::overwrite(node, table(kept, node.label));
          });
        });
      }
    }
  }

  /// A value that must match elsewhere can only change everywhere at once.
  void replace_literals() {
    std::set<std::string> spellings;
    walk(best_.tree(), [&](const Node& node) {
      if (node.is(Kind::literal)) spellings.insert(node.text);
    });
    for (const std::string& spelling : spellings) {
      for (const char* simpler : {"1", "0", "2", "'a'"}) {
        const auto respell = [&](Node& node) {
          if (node.is(Kind::literal, spelling)) node.text = simpler;
        };
        if (attempt_edit([&](Candidate& candidate) { walk(candidate.tree(), respell); })) break;
      }
    }
  }

  /// Two INSERTs of literal rows into one table become one.
  void merge_statements() {
    const auto lists_rows = [](const Node& statement) {
      return statement.is(Kind::insert) && statement[slot::kRows].is(Kind::select) &&
             statement[slot::kRows][slot::kBody].is(Kind::values);
    };
    for (std::size_t later = best_.set_up().size(); later-- > 1;) {
      if (!lists_rows(best_.set_up()[later])) continue;
      attempt_edit([&](Candidate& candidate) {
        std::vector<Node>& statements = candidate.set_up();
        const auto moved = statements.begin() + static_cast<std::ptrdiff_t>(later);
        const auto first = std::find_if(statements.begin(), moved, [&](const Node& other) {
          return lists_rows(other) && other[slot::kTarget] == (*moved)[slot::kTarget];
        });
        if (first == moved) return;
        for (const Node& row : (*moved)[slot::kRows][slot::kBody].kids)
          (*first)[slot::kRows][slot::kBody].kids.push_back(row);
        statements.erase(moved);
      });
    }
  }

  Candidate best_;
  std::size_t complexity_;
  const Language& language_;
  const StillFails& still_fails_;
  const std::function<bool()>& should_stop_;
};

}  // namespace

std::vector<Node> without_dependents(const std::vector<Node>& statements, std::size_t first, std::size_t last,
                                     const Language& language) {
  // A statement needs only earlier ones, so one pass finds all the dependents.
  std::map<std::string, bool> is_dropped;
  const auto names_dropped = [&](const Node& node) {
    const auto found = node.is(Kind::table) || node.is(Kind::indexed_by) ? is_dropped.find(lower(node.text))
                                                                         : is_dropped.end();
    return found != is_dropped.end() && found->second;
  };
  std::vector<Node> kept;
  for (std::size_t place = 0; place < statements.size(); ++place) {
    const Node& statement = statements[place];
    const bool drops = (place >= first && place < last) || any_node(statement, names_dropped);
    if (!drops) kept.push_back(statement);
    if (statement.kind >= Kind::create_table && statement.kind <= Kind::create_trigger)
      is_dropped[lower(statement.text)] = drops;
    if (statement.is(Kind::command, "ANALYZE"))
      is_dropped.try_emplace(lower(language.generation.statistics_table), drops);
  }
  return kept;
}

Candidate shrink(Candidate current, const Language& language, const StillFails& still_fails,
                 const std::function<bool()>& should_stop) {
  return Shrinker(std::move(current), language, still_fails, should_stop).run();
}

}  // namespace emifuzz::mutators::sql
