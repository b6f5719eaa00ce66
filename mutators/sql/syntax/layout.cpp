#include "mutators/sql/syntax/layout.h"

#include <array>

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view layout(Kind kind) {
  switch (kind) {
    case Kind::none: return "";
    case Kind::list: return "$*";
    case Kind::words: return "$_";
    case Kind::block: return "$;;";
    case Kind::keyword:
    case Kind::raw:
    case Kind::opaque_query:
    case Kind::opaque_table:
    case Kind::literal:
    case Kind::parameter: return "$t";
    case Kind::name: return "$n";
    case Kind::column: return "[$a.]$n";
    case Kind::unary: return "$t$0";
    case Kind::binary:
    case Kind::compound: return "$0 $t $1";
    case Kind::postfix: return "$0 $t";
    case Kind::like: return "$0 $t $1[ ESCAPE $2]";
    case Kind::between: return "$0 $t $1 AND $2";
    case Kind::in_list:
    case Kind::in_query: return "$0 $t ($1)";
    case Kind::exists: return "EXISTS ($0)";
    case Kind::subquery: return "$l($0)";
    case Kind::case_of: return "CASE [$0 ]$1[ ELSE $2] END";
    case Kind::cast: return "[$l]CAST($0 AS $t)";
    case Kind::collate: return "$0 COLLATE $n";
    case Kind::call:
      return "$t([$l ]$0[ ORDER BY $1][ $B])[ WITHIN GROUP (ORDER BY $A)][ FILTER (WHERE $2)][ OVER $3]";
    case Kind::opaque: return "$+";
    case Kind::row: return "($*)";
    case Kind::when: return "WHEN $0 THEN $1";
    case Kind::window: return "([$n ][PARTITION BY $0 ][ORDER BY $1 ][$2])";
    case Kind::frame: return "$t BETWEEN $0 AND $1[ $l]";
    case Kind::bound: return "[$0 ]$t";
    case Kind::ordering: return "$0[ $t][ $l]";
    case Kind::select: return "[$0 ]$1[ ORDER BY $2][ LIMIT $3][ OFFSET $4][ $A]";
    case Kind::with: return "WITH [$t ]$*";
    case Kind::cte: return "$n[($0)] AS [$l ]($1)";
    case Kind::core:
      return "SELECT [$C ][$t ][DISTINCT ON ($A) ]$0[ FROM $1][ WHERE $2][ GROUP BY $3][ HAVING $4][ WINDOW "
             "$5]"
             "[ QUALIFY $B]";
    case Kind::values: return "VALUES $*";
    case Kind::result: return "$0[ AS $a]";
    case Kind::star: return "[$a.]*";
    case Kind::named_window: return "$n AS $0";
    case Kind::grouping: return "$t($*)";
    case Kind::table: return "[$B ][$0.]$n[ AS $a][($A)][ $1]";
    case Kind::table_call: return "$n($0)[ $B][ AS $a][($A)]";
    case Kind::derived: return "[$t ]($0)[ AS $a][($A)]";
    case Kind::join: return "$0 $t $1[ ON $2][ USING ($3)]";
    case Kind::indexed_by: return "INDEXED BY $n";
    case Kind::create_table: return "CREATE [$l ]TABLE [$3 ][$A.]$n($0[, $1])[ $2]";
    case Kind::create_partition: return "CREATE TABLE $n PARTITION OF $0 $l";
    case Kind::create_table_as: return "CREATE [$l ]TABLE [$1 ][$A.]$n AS $0";
    case Kind::create_virtual: return "CREATE VIRTUAL TABLE [$1 ]$n USING $l[($0)]";
    case Kind::create_index: return "CREATE [$l ]INDEX [$3 ]$n ON $0[ USING $4]($1)[ WHERE $2]";
    case Kind::create_view: return "CREATE [$l ]VIEW [$2 ][$A.]$n[($0)] AS $1";
    case Kind::create_trigger: return "CREATE TRIGGER [$4 ]$n $l[ OF $0] ON $1[ WHEN $2] BEGIN $3 END";
    case Kind::add_column: return "ALTER TABLE $0 ADD COLUMN $1";
    case Kind::column_definition: return "$n[ $l][ $_]";
    case Kind::key: return "$t[($0)][ $l]";
    case Kind::check: return "CHECK ($0)";
    case Kind::default_value: return "DEFAULT ($0)";
    case Kind::collation: return "COLLATE $n";
    case Kind::generated: return "[$l ]AS ($0)[ $t]";
    case Kind::references: return "[FOREIGN KEY ($0) ]REFERENCES $1[($2)][ $l]";
    case Kind::insert: return "[$0 ]$t INTO $1[($2)][ $A] $3[ $4][ RETURNING $5]";
    case Kind::upsert: return "ON CONFLICT[($0)][ WHERE $1] DO $t[ SET $2][ WHERE $3]";
    case Kind::update: return "[$0 ]$t $1 SET $2[ FROM $3][ WHERE $4][ RETURNING $5]";
    case Kind::assignment: return "$0 = $1";
    case Kind::delete_from: return "[$0 ]DELETE [$a ]FROM $1[ WHERE $2][ RETURNING $3]";
    case Kind::command: return "$t[ $0]";
  }
  return "";
}

constexpr auto kSlotCounts = [] {
  std::array<std::size_t, static_cast<std::size_t>(Kind::command) + 1> counts{};
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    for (const char mark : layout(static_cast<Kind>(kind))) {
      if (mark >= '0' && mark <= '9') ++counts[kind];
    }
  }
  return counts;
}();

}  // namespace

std::string_view layout_of(Kind kind) { return layout(kind); }

std::size_t slot_count(Kind kind) { return kSlotCounts[static_cast<std::size_t>(kind)]; }

bool is_sequence(Kind kind) {
  const std::string_view form = layout(kind);
  return mentions(form, "$*") || mentions(form, "$_") || mentions(form, "$;");
}

bool is_optional(Kind kind, char placeholder) {
  const std::string_view form = layout(kind);
  const std::size_t place = form.find(std::string{'$', placeholder});
  if (place == std::string_view::npos) return false;
  const std::size_t bracket = form.find_last_of("[]", place);
  return bracket != std::string_view::npos && form[bracket] == '[';
}

}  // namespace emifuzz::mutators::sql
