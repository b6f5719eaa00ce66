#pragma once

#include <string_view>
#include <vector>

#include "mutators/sql/types/type_system.h"

namespace emifuzz::mutators::sql {

/// A form is one way to make an expression of a language with sorts. Its holes are columns named by a letter:
///
///     i n r t d b   an integer, a decimal, a real, a text, a date, a boolean
///     c k p         a condition, a small integer, a small positive integer
///
/// In the text of a form, x and y stand for two sorts of any kind.
struct Form {
  Node pattern;
  Role role;
  Sort result;
};

/// Returns a form for each choice of x and y that is worth having.
std::vector<Form> forms_from(std::string_view text, const TypeSystem& types);

Sort sort_of_hole(const Node& hole);

/// Casts a date, a real and NULL, since the spelling alone does not give them their sort.
Node constant_of(Sort sort, std::string_view spelling);

/// Returns a query that runs if an engine has the form.
Node probe_of(const Form& form);

}  // namespace emifuzz::mutators::sql
