#include "mutators/sql/meaning/forms.h"

#include <algorithm>
#include <array>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"

namespace emifuzz::mutators::sql {
namespace {

/// Each letter stands at the number of its sort.
constexpr std::string_view kLetters = " inrtdb svloegf";

/// Each row has a value for each of `kSorts`.
constexpr std::array<std::array<std::string_view, kSorts.size()>, 3> kSamples = {
    {{"1", "1.5", "1", "'a'", "'2020-01-01'", "TRUE"},
     {"0", "0.0", "0", "''", "'1969-12-31'", "FALSE"},
     {"-2", "-2.5", "-2.5", "'é% '", "'2020-02-29'", "TRUE"}}};

Sort result_of(const Node& pattern, const TypeSystem& types) {
  if (pattern.is(Kind::column)) return sort_of_hole(pattern);
  return combine_sorts(pattern, types, [&](const Node& operand) { return result_of(operand, types); });
}

bool has_hole(const Node& pattern, std::string_view letter) {
  return any_node(pattern, [&](const Node& node) { return node.is(Kind::column, letter); });
}

Node with_samples(const Form& form, const TypeSystem& types, std::size_t row) {
  Node use = form.pattern;
  walk(use, [&](Node& node) {
    if (!node.is(Kind::column)) return;
    const Sort sort = sort_of_hole(node);
    if (const RareType* rare = types.rare(sort)) {
      node = constant_of(*rare, rare->values.at(row));
    } else if (node.text == "p" || node.text == "k") {
      node = literal(kSamples.at(node.text == "p" ? 0 : row).front());
    } else {
      node = make(Kind::cast, type_name_of(sort),
                  literal(kSamples.at(row).at(static_cast<std::size_t>(sort) - 1)));
    }
  });
  if (form.role >= Role::ranking)
    use[slot::kOver] =
        make(Kind::window, "", Node(), list_of(make(Kind::ordering, "", call("abs", integer(1)))));
  return use;
}

}  // namespace

Sort sort_of_hole(const Node& hole) {
  const std::size_t place = kLetters.find(hole.text);
  return place != std::string_view::npos ? static_cast<Sort>(place)
         : hole.text == "c"              ? Sort::boolean
                                         : Sort::integer;
}

std::vector<Form> forms_from(std::string_view text, const Language& language) {
  const bool is_unmodelled = text.substr(1).starts_with(": ");
  const std::optional<Node> general = parse_expression(text.substr(is_unmodelled ? 3 : 0), language.syntax);
  if (!general || any_node(*general, is_opaque)) return {};
  const Role role = general->is(Kind::call) ? role_of(*general).value_or(Role::scalar) : Role::scalar;
  std::string every_sort = "inrtdb";
  for (const RareType& rare : language.types.rare_types)
    every_sort += kLetters[static_cast<std::size_t>(rare.sort)];
  std::vector<Form> forms;
  for (const char x : has_hole(*general, "x") ? every_sort : "i") {
    for (const char y : has_hole(*general, "y") ? std::string_view("it") : "i") {
      Form& form = forms.emplace_back(Form{*general, role, Sort::any, is_unmodelled});
      walk(form.pattern, [&](Node& node) {
        if (node.is(Kind::column, "x") || node.is(Kind::column, "y")) node.text = node.text == "x" ? x : y;
        if (node.is(Kind::column) && is_rare(sort_of_hole(node)))
          form.rare_sorts.push_back(sort_of_hole(node));
      });
      form.result = is_unmodelled ? sort_of_hole(column("", std::string(1, text[0] == 'x' ? x : text[0])))
                                  : result_of(form.pattern, language.types);
      if (is_rare(form.result)) form.rare_sorts.push_back(form.result);
      if (std::ranges::any_of(form.rare_sorts,
                              [&](Sort sort) { return language.types.rare(sort) == nullptr; }))
        forms.pop_back();
    }
  }
  return forms;
}

Node constant_of(Sort sort, std::string_view spelling) {
  Node value = literal(spelling);
  const bool needs_cast = sort == Sort::date || sort == Sort::real || is_null_literal(value);
  return needs_cast ? make(Kind::cast, type_name_of(sort), std::move(value)) : value;
}

Node constant_of(const RareType& type, std::string_view spelling) {
  Node value = make(Kind::cast, type.name, literal(spelling));
  return type.collation.empty() ? value : make(Kind::collate, type.collation, std::move(value));
}

Node probe_of(const Form& form, const TypeSystem& types) {
  return query(core({with_samples(form, types, 0)}));
}

Node strict_probe_of(const Form& form, const TypeSystem& types) {
  std::vector<Node> uses;
  for (std::size_t row = 0; row < kSamples.size(); ++row) uses.push_back(with_samples(form, types, row));
  return query(core(std::move(uses)));
}

}  // namespace emifuzz::mutators::sql
