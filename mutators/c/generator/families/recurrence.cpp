#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes a loop that hands values on from one turn to the next, and out of the last: earlier elements, the
/// last index at which something held, second counters.
std::string write_recurrence_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators(
      {"+", "-", "*", "/", "%", "&", "|", "^", ">>", "<<", "<", "?:", "min", "max", "neg", "cast"});
  const int trips = random.one_of({9, 16, 17, 32, 33, 40, 67});
  const std::string bound = random.percent(50)
                                ? std::to_string(trips)
                                : fmt::format("{} % {}u", draft.parameter("unsigned"), trips + 1);
  draft.parameters(1, 1);
  const std::string row = random.percent(65) ? draft.array(terms.type(), trips) : "";
  std::vector<std::string> carried;
  for (int count = random.between(2, 3); count > 0; --count)
    carried.push_back(draft.local(random.percent(60) ? terms.type() : terms.any_type(), terms.operand()));

  const char* counter = random.one_of({"int", "int", "unsigned", "long long", "short", "unsigned char"});
  const bool descends = random.percent(15);
  if (descends) draft.line("for ({} i = {}; i-- > 0;) {{", counter, bound);
  if (!descends) draft.line("for ({} i = 0; i < {}; i++) {{", counter, bound);
  const std::string element = row.empty() ? "i" : row + "[i]";
  Terms fresh = draft.terms_over({"a", "i", element});
  for (std::size_t index = 0; index < carried.size(); ++index) {
    const std::string& value = carried[index];
    const std::string& next = carried[(index + 1) % carried.size()];
    // Mostly each takes from the one that is yet to be updated, and the last from the data.
    const int form =
        index + 1 < carried.size() && random.percent(60) ? random.between(0, 2) : random.between(3, 6);
    Terms earlier = draft.terms_over({element, next});
    if (form == 0) draft.line("{} = {};", value, earlier.expression(random.between(0, 1)));
    if (form == 1)
      draft.line("{} {}= {};", value, random.one_of({"+", "^", "|", "&", "-"}),
                 earlier.expression(random.between(0, 2)));
    if (form == 2)
      draft.line("if {} {} = {};", earlier.condition(), value,
                 random.one_of<std::string>({"i", "a", next, terms.constant()}));
    if (form == 3 || form == 4) draft.line("{} = {};", value, fresh.expression(random.between(0, 2)));
    if (form == 5) draft.line("{} += {};", value, terms.constant());
    if (form == 6) draft.line("if {} {} = {};", fresh.condition(), value, fresh.operand());
    if (!row.empty() && random.percent(20))
      draft.line("{}{} = {};", earlier.guard(40), element, earlier.expression(1));
  }
  draft.line("}}");
  return random.percent(50) ? carried[0]
                            : fmt::format("{} {} {}", carried[0], random.one_of({"^", "+"}), carried[1]);
}

}  // namespace

extern const Family kRecurrenceFamily = {"recurrence", 9, write_recurrence_function};

}  // namespace emifuzz::mutators::c
