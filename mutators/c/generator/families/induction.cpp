#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Each of these ends within 256 turns, or overflows.
std::string header(Terms& terms, Random& random) {
  const std::string start = terms.variable();
  const std::string other = terms.variable();
  const int step = random.one_of({1, 1, 1, 3, 5, 7});
  const int turns = random.between(2, 40);
  switch (random.between(0, 7)) {
    case 0:
      return fmt::format("unsigned char i = {}; i != (unsigned char){}; i {}= {}", start, terms.operand(),
                         random.one_of({"+", "-"}), step);
    case 1:
      return fmt::format("int i = (signed char){}; i {} ({} & 63); i += {}", start,
                         random.one_of({"<", "<="}), other, step);
    case 2: return fmt::format("unsigned i = {} | -64u; i > {}; i += {}", start, turns + 7, step);
    case 3:
      return fmt::format("unsigned i = {}; i != 0; i {}", start,
                         random.one_of({">>= 1", "&= i - 1", "<<= 1", "/= 3"}));
    case 4:
      return fmt::format("short i = {} & 63; i {} {}; i -= {}", start, random.one_of({">", ">="}), -turns,
                         step);
    case 5: return fmt::format("int i = 0; i < ({} & 63); i++", start);
    default: return fmt::format("int i = 0; i < {}; i++", turns);
  }
}

/// Writes loops whose trip counts and final values optimisers try to work out, or to vectorise.
std::string write_induction_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string head = header(terms, random);
  std::vector<std::string> values;
  for (int count = random.one_of({1, 1, 1, 2}); count > 0; --count)
    values.push_back(random.percent(25) ? draft.global(terms.type())
                                        : draft.local(terms.type(), terms.operand()));
  draft.line("for ({}) {{", head);
  terms.add_variable("i");
  for (const std::string& value : values) {
    if (random.percent(10)) draft.line("if {} {};", terms.condition(0), random.one_of({"break", "continue"}));
    const int form = random.between(0, 8);
    if (form == 0) draft.line("{0} = {1}{0};", value, random.one_of({"-", "-", "~", "!"}));
    if (form == 1) draft.line("{} {}= {};", value, random.one_of({">>", "<<"}), random.one_of({1, 1, 2, 3}));
    if (form == 2 || form == 3)
      draft.line("{} {}= {};", value, random.one_of({"+", "-", "*", "*", "^", "&", "|"}), terms.operand());
    if (form == 4) draft.line("if {} {}", terms.condition(0), draft.update(value, 0));
    // A value that feeds back twice is no reduction, though it looks like one.
    if (form == 5 || form == 6)
      draft.line("{} {}= {};", value, random.one_of({"+", "*", "*", "^", "-"}),
                 random.percent(50) ? value
                                    : fmt::format("{} {} {}", value, random.one_of({"+", "*", ">>", "&"}),
                                                  random.between(1, 3)));
    if (form > 6) draft.line("{}", draft.update(value));
  }
  draft.line("}}");
  terms.remove_variable("i");
  return values.size() == 1 ? values[0] : fmt::format("{} ^ {}", values[0], values[1]);
}

}  // namespace

extern const Family kInductionFamily = {"induction", 13, write_induction_function};

}  // namespace emifuzz::mutators::c
