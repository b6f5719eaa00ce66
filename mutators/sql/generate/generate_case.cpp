#include "mutators/sql/generate/cases.h"
#include "mutators/sql/generate/generator.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/transform/standard.h"

namespace emifuzz::mutators::sql {
namespace {

class CaseBuilder {
 public:
  CaseBuilder(const Dialect& dialect, Random& random, const Emphasis& emphasis)
      : random_(random),
        policy_(Policy::draw(random, dialect, emphasis)),
        catalog_(dialect.language()),
        generator_(random, dialect, catalog_, policy_,
                   dialect.is_typed() ? ValuePool::draw_typed(random)
                                      : ValuePool::draw(random, policy_.integers_only)) {}

  std::vector<Node> build() && {
    if (!is_typed() && random_.percent(5))
      add(make(Kind::raw, random_.one_of({"PRAGMA encoding = 'UTF-16le'", "PRAGMA encoding = 'UTF-16be'"})));
    if (!is_typed() && policy_.like > 0 && random_.percent(15))
      add(make(Kind::raw, "PRAGMA case_sensitive_like = ON"));
    if (policy_.foreign_keys > 0) add(make(Kind::raw, "PRAGMA foreign_keys = ON"));
    for (int count = random_.one_of({1, 2, 2, 2, 3}); count > 0; --count) add_table();
    add_changes();
    for (int count = 0;
         count < 3 && random_.percent(policy_.views + 10 * static_cast<int>(policy_.views > 0)); ++count) {
      add(generator_.create_view("v" + std::to_string(count)));
    }
    if (random_.percent(policy_.statistics)) {
      for (Node& statement : generator_.statistics(random_.percent(80))) add(std::move(statement));
    }
    for (int count = 0; count < kQueriesPerCase; ++count) add(generator_.source_query());
    return std::move(statements_);
  }

 private:
  [[nodiscard]] bool is_typed() const { return catalog_.language().is_typed; }

  void add(Node statement) {
    if (is_typed()) standardise(statement);
    catalog_.learn(statement);
    statements_.push_back(std::move(statement));
  }

  void add_table() {
    add(generator_.create_table("t" + std::to_string(catalog_.tables().size())));
    const Table& table = catalog_.tables().back();
    // An index is filled by one piece of code when it is created, and by another when rows arrive.
    std::vector<Node> later;
    for (int count = table.ordinary()
                         ? random_.between(0, policy_.indexes_per_table) +
                               static_cast<int>(policy_.indexes_per_table > 0 && random_.percent(50))
                         : 0;
         count > 0; --count) {
      Node index = generator_.create_index("i" + std::to_string(indexes_++), table);
      if (index.label.empty() && random_.percent(50)) {
        later.push_back(std::move(index));
      } else {
        add(std::move(index));
      }
    }
    if (!random_.percent(5)) add(generator_.insert_rows(table, generator_.row_count()));
    for (Node& index : later) add(std::move(index));
    if (table.ordinary() && random_.percent(policy_.checks_and_defaults)) add(generator_.add_column(table));
  }

  void add_changes() {
    for (int count = 0; count < 2 && random_.percent(policy_.triggers); ++count) {
      const Table& table = random_.pick(catalog_.tables());
      if (table.ordinary()) add(generator_.create_trigger("g" + std::to_string(count), table));
    }
    for (int count = 0; count < 4 && random_.percent(std::max(policy_.changes, policy_.triggers)); ++count) {
      add(generator_.change(random_.pick(catalog_.tables())));
    }
    if (random_.percent(policy_.changes / 8))
      add(make(Kind::command, is_typed() ? "VACUUM" : random_.one_of({"REINDEX", "REINDEX", "VACUUM"})));
  }

  Random& random_;
  Policy policy_;
  Catalog catalog_;
  Generator generator_;
  std::vector<Node> statements_;
  int indexes_ = 0;
};

}  // namespace

std::string generate_case(const Dialect& dialect, Random& random, const Emphasis& emphasis) {
  return print_script(CaseBuilder(dialect, random, emphasis).build());
}

}  // namespace emifuzz::mutators::sql
