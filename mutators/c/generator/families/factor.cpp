#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

std::string apply(Draft& draft, std::string_view operation, const std::string& value,
                  const std::string& constant) {
  if (operation == "-x" || operation == "~x") return fmt::format("({}{})", operation[0], value);
  if (operation == "cast") return fmt::format("(({}){})", draft.terms.type(), value);
  const bool is_shift = operation == "<<" || operation == ">>";
  return fmt::format("({} {} {})", value, operation,
                     is_shift ? fmt::format("({} & 15)", constant) : constant);
}

std::string join(Terms& terms, Random& random, const std::string& left, const std::string& right) {
  const int form = random.between(0, 9);
  if (form < 3) return fmt::format("({0} {2} {1} ? {0} : {1})", left, right, random.one_of({"<", ">"}));
  if (form < 4) return fmt::format("({} ? {} : {})", terms.condition(0), left, right);
  if (form < 6) return fmt::format("({} {} {})", left, terms.comparison(), right);
  return fmt::format("({} {} {})", left, random.one_of({"+", "-", "-", "*", "/", "&", "|", "^"}), right);
}

/// Writes f(g(a) op g(b)), from which optimisers factor g out, or into which they distribute f. Either may be
/// right only as long as nothing wraps around.
std::string write_factor_function(Draft& draft, Terms& terms, Random& random) {
  const auto operation = [&] {
    return random.one_of(
        {"*", "*", "*", "+", "+", "-", "/", "%", "<<", ">>", "&", "|", "^", "-x", "~x", "cast"});
  };
  draft.parameters(2, 2);
  const std::string_view inner = operation();
  const std::string constant = terms.constant();
  const std::string left = apply(draft, inner, "a", constant);
  const std::string right =
      apply(draft, inner, random.percent(75) ? "b" : "a", random.percent(55) ? constant : terms.constant());
  std::string joined = join(terms, random, left, random.percent(85) ? right : terms.constant());
  if (random.percent(25)) joined = draft.local(terms.type(), joined);
  return apply(draft, random.percent(50) ? inner : operation(), joined, terms.constant());
}

}  // namespace

extern const Family kFactorFamily = {"factor", 10, write_factor_function};

}  // namespace emifuzz::mutators::c
