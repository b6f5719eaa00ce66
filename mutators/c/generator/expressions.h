#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "mutators/c/generator/draft.h"

/// These functions draw terms from the palette of a draft. None writes a statement.
namespace emifuzz::mutators::c::generator {

Type palette_type(Draft& draft);
Term constant(Draft& draft);
/// Returns a constant that suits a type: a floating one has fractions, and a wide one fills several words.
Term constant_for(Draft& draft, const Type& type);
/// Prefers a local that nothing has used yet. It makes a new object while the unit has too few.
Term variable(Draft& draft);
/// Returns an element that changes from turn to turn, if there is a loop with arrays.
Term varying(Draft& draft);
Term operand(Draft& draft);
Term other_than(Draft& draft, const Term& term);
std::string_view any_comparison(Draft& draft);

/// The result is never a constant. Without a depth, the policy gives one.
Term expression(Draft& draft, int depth);
Term expression(Draft& draft);
/// Returns an expression of these variables alone.
Term expression_over(Draft& draft, std::vector<Term> variables, int depth);
Term condition(Draft& draft, int depth = 1);
/// Returns an `int` from 0 to `most` that depends on the input.
Term bounded(Draft& draft, int most);
/// Returns the term with one variable, constant, type or operator exchanged.
Term near_copy(Draft& draft, const Term& term);
std::string_view sibling_operator(std::string_view name, Random& random);

using Bindings = std::map<char, Term>;

/// Instantiates a pattern. It draws each letter that has no binding once, by this table.
///
///   x, y, z  terms of less than `depth`   S  the type of x          B     the bits of S
///   c, d     conditions                   U  S without a sign       M     the greatest value of S
///   k, m     constants                    I  S with a sign          L, H  the limits of N
///   p        a constant above 1           W  S twice as wide        T     a type of the palette
///   n        a count to shift by          N  S half as wide         A     any plain type
///   r        a constant count below B
Term form(Draft& draft, std::string_view pattern, Bindings bindings = {}, int depth = 1);

}  // namespace emifuzz::mutators::c::generator
