#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

bool is_loop_form_site(const Facts& facts, NodeId id) {
  if (facts.program[id].kind != Kind::do_loop) return is_plain_loop(facts, id);
  return can_move_parts(facts.program, id) && can_copy(facts, id) && !keeps_function_from_ending(facts, id);
}

Rewrite rewrite_loop_form(const Facts& facts, NodeId id, Random& random) {
  if (facts.program[id].kind == Kind::do_loop)
    return {fmt::format("{{ int {0}; for ({0} = 1; {0} || ({1}); {0} = 0) {2} }}", fresh_name("first", id),
                        hole(id, facts.program[id].children[1]), braced(id, id + 1))};
  const auto [start, test, step, body, jumps] = parts_of_loop(facts.program, id, id);
  std::vector<std::string> forms = {
      fmt::format("if ({0}) do {1} while ({2}{3}({0}));", test, body, step, step.empty() ? "" : ", "),
      fmt::format("for (;; {}) {{ if (!({})) break; {} }}", step, test, body)};
  if (!jumps.continues) forms.push_back(fmt::format("while ({}) {{ {} {}; }}", test, body, step));
  if (!jumps.breaks)
    forms.push_back(fmt::format("{0}: if ({1}) {{ do {2} while (0); {3}; goto {0}; }}",
                                fresh_name("again", id), test, body, step));
  return {fmt::format("{{ {} {} }}", start, random.pick(forms))};
}

}  // namespace

extern const Mutator kLoopForm = {
    .name = "loop-form",
    .category = category::kReplace,
    .rule = "writing a loop as `for`, `while`, `do` or `goto` changes nothing",
    .precondition =
        "no jump leads into the loop, and the new form gives `break` and `continue` the same targets",
    .applies = is_loop_form_site,
    .rewrite = rewrite_loop_form,
    .is_neutral = true,
};

}  // namespace emifuzz::mutators::c
