#include "mutators/sql/meaning/forms.h"

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"

namespace emifuzz::mutators::sql {
namespace {

/// In the order of `kSorts`.
constexpr std::string_view kLetters = "inrtdb";

Sort result_of(const Node& pattern) {
  return pattern.is(Kind::column) ? sort_of_hole(pattern) : combine_sorts(pattern, result_of);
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

std::vector<Form> forms_from(std::string_view text) {
  const Node general = parse_expression(text).value();
  const Function* function = general.is(Kind::call) ? function_of(general) : nullptr;
  std::vector<Form> forms;
  for (const char x : has_hole(general, "x") ? kLetters : "i") {
    for (const char y : has_hole(general, "y") ? std::string_view("it") : "i") {
      Node pattern = general;
      walk(pattern, [&](Node& node) {
        if (node.is(Kind::column, "x") || node.is(Kind::column, "y")) node.text = node.text == "x" ? x : y;
      });
      const Sort result = result_of(pattern);
      forms.push_back({std::move(pattern), function != nullptr ? function->role : Role::scalar, result});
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
