#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

constexpr int kRows = 4;

/// Writes loops that store to arrays, with and without dependences between their turns.
std::string write_nest_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators(
      {"+", "-", "*", "/", "%", "&", "^", ">>", ">>", "<<", "<", "min", "max", "abs", "cast", "?:"});
  const bool is_nested = random.percent(30);
  const int trips = is_nested ? random.one_of({3, 4, 8}) : random.one_of({8, 16, 17, 32});
  const int length = (is_nested ? trips * kRows : trips) + 2;
  const std::string bound = random.percent(70)
                                ? std::to_string(trips)
                                : fmt::format("{} % {}u", draft.parameter("unsigned"), trips + 1);
  draft.parameters(1, 1);
  const std::vector<std::string> arrays = {draft.array(terms.type(), length),
                                           draft.array(terms.type(), length)};
  const std::string index = !is_nested           ? "i"
                            : random.percent(50) ? fmt::format("j * {} + i", trips)
                                                 : fmt::format("i * {} + j", kRows);
  const auto element = [&](const std::string& array) {
    return fmt::format("{}[{}{}]", array, index, random.one_of({"", "", "", "", " + 1", " + 2"}));
  };

  if (is_nested) draft.line("for (int j = 0; j < {}; j++) {{", kRows);
  const bool has_two_loops = random.percent(25);
  draft.line("for (int i = 0; i < {}; i++) {{", bound);
  if (random.percent(25)) terms.add_variable("i");
  const int statements = has_two_loops ? 2 : random.one_of({1, 1, 2});
  for (int count = 0; count < statements; ++count) {
    if (count == 1 && has_two_loops) {
      draft.line("}}");
      draft.line("for (int i = 0; i < {}; i++) {{", bound);
      terms = draft.terms_over({"a"});
    }
    const std::string& target = arrays[static_cast<std::size_t>(count)];
    terms.add_variable(element(has_two_loops ? target : random.pick(arrays)));
    if (random.percent(8)) draft.line("if {} break;", terms.condition(0));
    draft.line("{}{}", terms.guard(25), draft.update(element(target), random.between(1, 2)));
  }
  draft.line("}}");
  if (is_nested) draft.line("}}");
  return "0";
}

}  // namespace

extern const Family kNestFamily = {"nest", 8, write_nest_function};

}  // namespace emifuzz::mutators::c
