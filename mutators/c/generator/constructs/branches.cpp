#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {

void branch(Draft& draft) {
  const auto body = [&] { statements(draft, 1, 2); };
  draft.block(fmt::format("if ({})", condition(draft).bare()), body);
  if (draft.random.percent(40)) draft.block("else", body);
}

/// Writes a `switch` that may become a table, a bit test, arithmetic, or the states of a threaded loop.
void multiway_branch(Draft& draft) {
  Random& random = draft.random;
  const bool doubles = random.percent(15);
  int label = doubles ? 1 : random.one_of({-1, -1, 0, 1, -3, -128, 124, 250});
  const int stride = random.one_of({1, 1, 1, 2, 4, 9});
  const bool is_in_loop = !draft.function().loops.empty();
  if (!is_in_loop) draft.policy.constants = {label + 1, label + (2 * stride), label + (5 * stride)};
  const Place result = any_place(draft, any_target(draft));
  Term value =
      is_in_loop && random.percent(35) ? result.value : expression(draft, random.percent(65) ? 0 : 1);
  if (value.type.is_floating() || value.type.promoted().bits < 16 || value.type.is_boolean())
    value = draft.arithmetic().cast(kInt, value);
  const bool is_table = random.percent(50);
  const int slope = random.one_of({0, 0, 1, -1, 50});
  const auto outcome = [&] {
    return !is_table ? expression(draft, 1) : slope == 0 ? constant(draft) : literal((label * slope) + 3);
  };
  draft.line("switch ({}) {{", value.bare());
  for (int count = random.between(2, is_table ? 7 : 4); count > 0; --count) {
    label += doubles ? label : random.percent(85) ? stride : 2 * stride;
    if (random.percent(20)) {
      draft.line("case {}: ;", label);
    } else {
      draft.line("case {}: {};{}", label, assignment(draft, result, outcome()),
                 is_table || random.percent(75) ? " break;" : "");
    }
  }
  if (random.percent(60)) draft.line("default: {};", assignment(draft, result, operand(draft)));
  draft.line("}}");
}

/// Writes blocks joined by `goto`, into loops with several entries too. Each jump back uses up fuel.
void jumps(Draft& draft) {
  Random& random = draft.random;
  const std::string fuel = draft.local_name('f');
  const std::string label = draft.local_name('l');
  const int turns = random.between(1, 5);
  const int blocks = random.between(2, 3);
  draft.line("int {} = {};", fuel, turns);
  draft.function().loops.push_back({.turns = turns, .allows_break = false, .allows_continue = false});
  if (random.percent(60))
    draft.line("{}goto {}_{};", guard(draft, 100), label, random.between(1, blocks - 1));
  for (int block = 0; block < blocks; ++block) {
    draft.block(fmt::format("{}_{}:", label, block), [&] { statement(draft); });
    const int target = random.between(0, blocks);
    if (target > block) draft.line("{}goto {}_{};", guard(draft, 100), label, target);
    if (target <= block)
      draft.line("if ({}{}-- > 0) goto {}_{};", random.percent(70) ? condition(draft, 0).text + " && " : "",
                 fuel, label, target);
  }
  const std::string exit_label = draft.function().loops.back().exit_label;
  draft.function().loops.pop_back();
  draft.line("{}_{}:{};", label, blocks, exit_label.empty() ? "" : " " + exit_label + ":");
}

/// Leaves a turn, a loop, a nest of loops or the function early.
void leave(Draft& draft) {
  Random& random = draft.random;
  std::vector<Loop>& loops = draft.function().loops;
  const std::string head =
      loops.empty() || random.percent(40)
          ? guard(draft, 100)
          : fmt::format(
                "if ({}) ",
                form(draft, random.one_of({"x == y", "x == y", "x != y", "x > y", "x < y", "x == k", "!x"}),
                     {{'x', varying(draft)}})
                    .bare());
  if (loops.empty() || random.percent(15))
    return draft.line("{}return {};", head,
                      draft.arithmetic().cast(draft.function().result, operand(draft)).bare());
  if (loops.back().allows_continue && random.percent(35)) return draft.line("{}continue;", head);
  if (loops.back().allows_break && random.percent(80)) return draft.line("{}break;", head);
  Loop& left = random.pick(loops);
  if (left.exit_label.empty()) left.exit_label = draft.local_name('l');
  draft.line("{}goto {};", head, left.exit_label);
}

/// Promises that a branch is never taken, from which an optimiser learns ranges and bits. It must not apply
/// them before, or beside, the place where they hold. The inputs that break a promise are dropped.
void promise(Draft& draft) {
  Random& random = draft.random;
  for (int count = random.between(1, 3); count > 0; --count) {
    if (random.percent(60)) define_value(draft, expression(draft, 1));
    if (random.percent(35)) {
      const Term seen = condition(draft);
      draft.line(
          "{};",
          assignment(draft,
                     any_place(draft, new_object(draft, {.is_writable = true, .storage = Storage::global})),
                     seen));
    }
    if (random.percent(35)) leave(draft);
    draft.line("if ({}) __builtin_unreachable();",
               form(draft, random.percent(40) ? "d && c" : "c", {}, 2).bare());
  }
  define_local(draft);
}

}  // namespace emifuzz::mutators::c::generator
