#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

/// A form is one way to make an expression of a language with sorts. Its holes are columns named by a letter:
///
///     i n r t d b     an integer, a decimal, a real, a text, a date, a boolean
///     s v l o e g f   a timestamp, an interval, a list, a record, an enumeration, a range, a collated text
///     c k p           a condition, a small integer, a small positive integer
///
/// In the text of a form, x and y stand for two sorts of any kind. If the analysis would not know the sort of
/// the result, the text starts with its letter, as in "i: cardinality(l)".
struct Form {
  Node pattern;
  Role role;
  Sort result;
  /// The text has stated the result.
  bool is_unmodelled = false;
  /// The holes and the result have these rare sorts.
  std::vector<Sort> rare_sorts;
};

/// Returns a form for each choice of x and y that is worth having, and none if the text is no expression.
std::vector<Form> forms_from(std::string_view text, const Language& language);

Sort sort_of_hole(const Node& hole);

/// Casts a date, a real and NULL, since the spelling alone does not give them their sort.
Node constant_of(Sort sort, std::string_view spelling);
Node constant_of(const RareType& type, std::string_view spelling);

/// Returns a query that runs if an engine has the form, and that works on one sample of each sort.
Node probe_of(const Form& form, const TypeSystem& types);
/// Returns a query that runs if the form also takes zero, a negative number and an empty text.
Node strict_probe_of(const Form& form, const TypeSystem& types);

}  // namespace emifuzz::mutators::sql
