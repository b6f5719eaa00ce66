#include <algorithm>

#include "mutators/sql/generate/cases.h"
#include "mutators/sql/generate/generator.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

class CaseBuilder {
 public:
  CaseBuilder(const Dialect& dialect, Random& random, const Emphasis& emphasis)
      : random_(random),
        generation_(dialect.language().generation),
        switches_(dialect.switches()),
        policy_(Policy::draw_for_case(random, dialect, emphasis)),
        catalog_(dialect.language()),
        generator_(random, dialect, catalog_, policy_,
                   dialect.language().types.model == TypeModel::sorts
                       ? ValuePool::draw_typed(random)
                       : ValuePool::draw(random, policy_.integers_only)) {}

  std::vector<Node> build() && {
    if (!generation_.encodings.empty() && random_.percent(5))
      add(make(Kind::raw, random_.pick(generation_.encodings)));
    if (!generation_.make_like_case_sensitive.empty() && policy_.like > 0 && random_.percent(15))
      add(make(Kind::raw, generation_.make_like_case_sensitive));
    if (policy_.foreign_keys > 0) add(make(Kind::raw, generation_.enforce_foreign_keys));
    add_opening();
    for (int count = random_.one_of({1, 2, 2, 2, 3}); count > 0; --count) add_table();
    add_changes();
    for (int count = 0;
         count < 3 && random_.percent(policy_.views + 10 * static_cast<int>(policy_.views > 0)); ++count) {
      add(generator_.schemas().create_view("v" + std::to_string(count)));
    }
    if (random_.percent(policy_.statistics)) {
      for (Node& statement : generator_.changes().statistics(random_.percent(80))) add(std::move(statement));
    }
    for (std::size_t count = 0; count < generation_.queries_per_case; ++count)
      add(generator_.queries().source_query());
    return std::move(statements_);
  }

 private:
  void add(Node statement) {
    adapt(statement, catalog_.syntax());
    catalog_.learn(statement);
    statements_.push_back(std::move(statement));
  }

  /// Adds the settings and the types that the policy needs.
  void add_opening() {
    if (!policy_.text_collation.empty())
      add(make(Kind::raw, std::string(generation_.set_collation).append(policy_.text_collation)));
    // On small tables, a planner that is left alone seldom takes some of its plans.
    for (int count = !switches_.empty() && random_.percent(20) ? random_.between(1, 5) : 0; count > 0;
         --count)
      add(make(Kind::raw, random_.pick(switches_).set));
    const auto add_one_of = [&](const Generation::Choices& scripts) {
      if (scripts.empty() || random_.percent(40)) return;
      for (Node& statement : parse_script(random_.pick(scripts), catalog_.syntax()))
        add(std::move(statement));
    };
    if (policy_.series_length > 0) add_one_of(generation_.large_table_scripts);
    if (policy_.partitions > 0) add_one_of(generation_.partition_scripts);
    for (const RareType& type : catalog_.language().types.rare_types)
      if (!type.definition.empty() && std::ranges::count(policy_.rare_types, &type) > 0)
        add(make(Kind::raw, type.definition));
  }
  void add_table() {
    add(generator_.schemas().create_table("t" + std::to_string(catalog_.tables().size())));
    const Table& table = catalog_.tables().back();
    for (Node& partition : generator_.schemas().partitions_of(table)) add(std::move(partition));
    // An index is filled by one piece of code when it is created, and by another when rows arrive.
    std::vector<Node> later;
    for (int count = table.ordinary()
                         ? random_.between(0, policy_.indexes_per_table) +
                               static_cast<int>(policy_.indexes_per_table > 0 && random_.percent(50))
                         : 0;
         count > 0; --count) {
      Node index = generator_.schemas().create_index("i" + std::to_string(indexes_++), table);
      if (index.label.empty() && random_.percent(50)) {
        later.push_back(std::move(index));
      } else {
        add(std::move(index));
      }
    }
    if (policy_.series_length > 0 && catalog_.tables().size() == 1)
      add(generator_.changes().fill_from_series(table));
    if (!random_.percent(5)) add(generator_.changes().fill(table));
    for (Node& index : later) add(std::move(index));
    if (table.ordinary() && random_.percent(policy_.checks_and_defaults))
      add(generator_.schemas().add_column(table));
  }

  void add_changes() {
    for (int count = 0; count < 2 && random_.percent(policy_.triggers); ++count) {
      const Table& table = random_.pick(catalog_.tables());
      if (table.ordinary()) add(generator_.changes().create_trigger("g" + std::to_string(count), table));
    }
    for (int count = 0; count < 4 && random_.percent(std::max(policy_.changes, policy_.triggers)); ++count) {
      add(generator_.changes().change(random_.pick(catalog_.tables())));
    }
    const Generation::Choices& commands = generation_.maintenance;
    if (random_.percent(policy_.series_length > 0 ? 70 : policy_.changes / 8) && !commands.empty())
      add(make(Kind::command, commands.size() == 1 ? commands.front() : random_.pick(commands)));
  }

  Random& random_;
  const Generation& generation_;
  const std::vector<Switch>& switches_;
  Policy policy_;
  Catalog catalog_;
  Generator generator_;
  std::vector<Node> statements_;
  int indexes_ = 0;
};

}  // namespace

std::string generate_case(const Dialect& dialect, Random& random, const Emphasis& emphasis) {
  return print_script(CaseBuilder(dialect, random, emphasis).build(), dialect.syntax());
}

}  // namespace emifuzz::mutators::sql
