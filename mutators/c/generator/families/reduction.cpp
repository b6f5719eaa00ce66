#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes a counted loop of a few statements that feed one accumulator, as vectorisers like them.
std::string write_reduction_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators({"+", "-", "*", "&", "|", "^", ">>", "min", "max", "abs", "neg", "cast", "?:"});
  const int trips = random.between(8, 32);
  const bool has_fixed_trips = random.percent(45);
  const std::string bound =
      has_fixed_trips ? std::to_string(trips) : fmt::format("({} & 31)", draft.parameter("int"));
  draft.parameters(1, 2);
  std::string sum;
  if (random.percent(20)) {
    sum = draft.global(terms.type());
    if (random.percent(60)) draft.line("{} = {};", sum, terms.operand());
  } else {
    sum = draft.local(terms.type(), random.percent(40) ? terms.constant() : terms.operand());
  }

  std::vector<std::string> elements = {sum};
  if (random.percent(70)) {
    const int stride = random.one_of({1, 1, 2, 2, 3});
    const std::string data = draft.array(terms.type(), (has_fixed_trips ? trips : 32) * stride);
    elements.clear();
    for (int lane = 0; lane < stride; ++lane)
      elements.push_back(stride == 1 ? data + "[i]" : fmt::format("{}[i * {} + {}]", data, stride, lane));
    for (const std::string& element : elements) terms.add_variable(element);
  }
  if (random.percent(30)) terms.add_variable("i");

  if (random.percent(85)) {
    draft.line("for ({} i = 0; i < {}; i++) {{", random.one_of({"int", "int", "unsigned", "short"}), bound);
  } else {
    draft.line("for (int i = {} - 1; i >= 0; i--) {{", bound);
  }
  // Statements of one form are what groups of vector lanes are made of.
  int form = random.between(0, 3);
  const auto statements = static_cast<std::size_t>(random.between(1, 3));
  for (std::size_t index = 0; index < statements; ++index) {
    const std::string& element = elements[index % elements.size()];
    const char* update = random.one_of({"+", "+", "-", "*", "^", "|", "&"});
    if (form == 0)
      draft.line("if ({} {} {}) {} = {};", element, terms.comparison(), terms.other_than(element), sum,
                 random.percent(65) ? std::to_string(random.between(-9, 9)) : terms.other_than(sum));
    if (form == 1) draft.line("{} {}= {};", sum, update, terms.expression(random.between(0, 2)));
    if (form == 2) draft.line("if {} {} {}= {};", terms.condition(), sum, update, terms.operand());
    if (form == 3)
      draft.line(
          "{0} = ({0} {1} {2}){3};", sum, update, terms.variable(),
          random.percent(50) ? "" : fmt::format(" {} {}", random.one_of({"+", "-", "*"}), terms.operand()));
    if (random.percent(20)) form = random.between(0, 3);
  }
  draft.line("}}");
  return sum;
}

}  // namespace

extern const Family kReductionFamily = {"reduction", 14, write_reduction_function};

}  // namespace emifuzz::mutators::c
