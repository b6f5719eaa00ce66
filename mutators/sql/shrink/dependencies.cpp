
#include <map>
#include <string>

#include "mutators/sql/shrink/edits.h"

namespace emifuzz::mutators::sql {

std::vector<Node> without_dependents(const std::vector<Node>& statements, std::size_t first,
                                     std::size_t last) {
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
    if (statement.is(Kind::command, "ANALYZE")) is_dropped.try_emplace("sqlite_stat1", drops);
  }
  return kept;
}

}  // namespace emifuzz::mutators::sql
