#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes calls through pointers, tables and structures, whose targets an optimiser may come to know.
std::string write_dispatch_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string type = terms.type();
  const std::string state = draft.global(terms.type(), false);
  std::string body;
  const auto callee = [&] {
    Terms inner = draft.terms_over({"x", "*p"});
    // Equal functions invite merging.
    if (body.empty() || random.percent(70))
      body =
          fmt::format("{}return {};", random.percent(50) ? fmt::format("*p = {}; ", inner.expression(1)) : "",
                      inner.expression(1));
    return draft.helper(type, fmt::format("{0} x, {0} *p", type), body);
  };
  const std::string first = callee();
  const std::string second = callee();
  const std::string job = draft.file_scope_name();
  draft.declare(fmt::format("struct {0} {{ {1} (*run)({1}, {1} *); {1} value; }};", job, type));
  const bool by_value = random.percent(35);
  const char* dot = by_value ? "." : "->";
  const std::string twice =
      random.percent(40) ? fmt::format("if (x & 1) j{0}run = {1}; x = j{0}run(x, &j{0}value); ", dot, second)
                         : "";
  const std::string apply =
      draft.helper(type, fmt::format("struct {} {}j, {} x", job, by_value ? "" : "*", type),
                   fmt::format("{1}return j{0}run(x, &j{0}value);", dot, twice));
  const auto target = [&] {
    return random.percent(30) ? fmt::format("{} ? {} : {}", terms.condition(0), first, second)
                              : random.one_of({first, second});
  };
  draft.line("struct {} job = {{{}, {}}};", job, target(), terms.operand());
  for (int count = random.between(1, 3); count > 0; --count) {
    if (random.percent(30)) draft.line("job.run = {};", target());
    draft.local(terms.type(), fmt::format("{}({}job, {})", apply, by_value ? "" : "&", terms.operand()));
    if (random.percent(40)) draft.line("{} = job.value;", state);
  }
  terms.add_variable("job.value");
  return terms.expression(1);
}

}  // namespace

extern const Family kDispatchFamily = {"dispatch", 4, write_dispatch_function};

}  // namespace emifuzz::mutators::c
