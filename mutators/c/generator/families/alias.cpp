#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes stores and loads through pointers that may or may not point at the same object.
std::string write_alias_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string type = terms.type();
  const std::string row = draft.array(type, 4);
  const std::string first = draft.global(type, /*may_be_volatile=*/false);
  const std::vector<std::string> objects = {first, draft.local(type, terms.operand()), row + "[1]",
                                            row + random.one_of({"[2]", "[a & 3]", "[a & 1]"})};
  const auto address = [&] {
    const std::string one = "&" + random.pick(objects);
    return random.percent(50) ? one
                              : fmt::format("{} ? {} : &{}", terms.condition(0), one, random.pick(objects));
  };
  draft.line("{} *p = {}, *q = {}, **r = {};", type, address(), address(),
             random.one_of({"&p", "&q", "a > 1 ? &p : &q"}));
  for (const char* name : {"(*p)", "(*q)"}) terms.add_variable(name);
  const bool has_loop = random.percent(30);
  if (has_loop) draft.line("for (int i = 0; i < {}; i++) {{", random.one_of({"2", "3", "(a & 3)"}));
  for (int count = random.between(2, 4); count > 0; --count) {
    const int form = random.between(0, 7);
    if (form < 3) draft.line("{}", draft.update(random.one_of({"*p", "*q", "**r"})));
    if (form == 3) draft.line("{}", draft.update(random.pick(objects)));
    if (form == 4) draft.line("*r = {};", address());
    if (form == 5)
      draft.line("if ({}) {}", random.percent(40) ? "p == q" : terms.condition(0), draft.update("*q", 0));
    if (form > 5) {
      Terms inner = draft.terms_over({"(*x)", "(*y)"});
      const std::string body = fmt::format("*x = {}; *y {}= {};", inner.operand(),
                                           random.one_of({"", "+", "^"}), inner.expression(1));
      draft.line("{}(*r, {});", draft.helper("void", fmt::format("{0} *x, {0} *y", type), body), address());
    }
  }
  if (has_loop) draft.line("}}");
  return fmt::format("*p ^ {}", random.pick(objects));
}

}  // namespace

extern const Family kAliasFamily = {"alias", 3, write_alias_function};

}  // namespace emifuzz::mutators::c
