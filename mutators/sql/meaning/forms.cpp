#include "mutators/sql/meaning/forms.h"

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"

namespace emifuzz::mutators::sql {
namespace {

/// The letters stand in the order of `kSorts`.
constexpr std::string_view kLetters = "inrtdb";

Sort result_of(const Node& pattern, const TypeSystem& types) {
  if (pattern.is(Kind::column)) return sort_of_hole(pattern);
  return combine_sorts(pattern, types, [&](const Node& operand) { return result_of(operand, types); });
}

bool has_hole(const Node& pattern, std::string_view letter) {
  return any_node(pattern, [&](const Node& node) { return node.is(Kind::column, letter); });
}

}  // namespace

Sort sort_of_hole(const Node& hole) {
  const std::size_t place = kLetters.find(hole.text);
  return place != std::string_view::npos ? kSorts.at(place)
         : hole.text == "c"              ? Sort::boolean
                                         : Sort::integer;
}

std::vector<Form> forms_from(std::string_view text, const TypeSystem& types) {
  const Node general = parse_expression(text, kNotation).value();
  const Role role = general.is(Kind::call) ? role_of(general).value_or(Role::scalar) : Role::scalar;
  std::vector<Form> forms;
  for (const char x : has_hole(general, "x") ? kLetters : "i") {
    for (const char y : has_hole(general, "y") ? std::string_view("it") : "i") {
      Node pattern = general;
      walk(pattern, [&](Node& node) {
        if (node.is(Kind::column, "x") || node.is(Kind::column, "y")) node.text = node.text == "x" ? x : y;
      });
      const Sort result = result_of(pattern, types);
      forms.push_back({std::move(pattern), role, result});
    }
  }
  return forms;
}

Node constant_of(Sort sort, std::string_view spelling) {
  Node value = literal(spelling);
  const bool needs_cast = sort == Sort::date || sort == Sort::real || is_null_literal(value);
  return needs_cast ? make(Kind::cast, type_name_of(sort), std::move(value)) : value;
}

Node probe_of(const Form& form) {
  constexpr std::array<std::string_view, kSorts.size()> kSamples = {"1",   "1.5",          "1",
                                                                    "'a'", "'2020-01-01'", "TRUE"};
  Node use = form.pattern;
  walk(use, [&](Node& node) {
    if (!node.is(Kind::column)) return;
    const Sort sort = sort_of_hole(node);
    node = make(Kind::cast, type_name_of(sort), literal(kSamples.at(static_cast<std::size_t>(sort) - 1)));
  });
  if (form.role >= Role::ranking) use[slot::kOver] = make(Kind::window);
  return query(core({std::move(use)}));
}

}  // namespace emifuzz::mutators::sql
