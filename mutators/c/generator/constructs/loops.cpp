#include <algorithm>
#include <utility>

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// The loops around a statement run it at most about this often, which the reference's fuel allows for.
constexpr int kMostTurnsInAll = 900;

int draw_turns(Draft& draft) {
  Random& random = draft.random;
  const int turns = random.percent(25)   ? random.between(2, 8)
                    : random.percent(50) ? random.one_of({8, 16, 17, 18, 32, 33, 64, 65, 67, 128})
                                         : random.between(9, 67);
  const int most = std::min(turns == 128 && draft.policy.most_turns == 67 ? 128 : draft.policy.most_turns,
                            kMostTurnsInAll / draft.turns());
  return turns <= most ? turns : random.between(2, std::max(most, 2));
}

/// Writes the block of a loop, and what must follow it.
void write_loop(Draft& draft, const Loop& loop, const std::string& head, const Body& body,
                const std::string& step = "", const std::string& tail = "") {
  Function& function = draft.function();
  function.loops.push_back(loop);
  draft.block(
      head,
      [&] {
        if (loop.counter) function.values.push_back({*loop.counter, true});
        const std::size_t first = function.values.size();
        body();
        use_values(draft, first);
        if (!step.empty()) draft.line("{};", step);
      },
      tail);
  const std::string exit_label = function.loops.back().exit_label;
  function.loops.pop_back();
  if (!exit_label.empty()) draft.line("{}:;", exit_label);
  // A later loop may read what this one has stored.
  if (function.loops.empty())
    for (Object& object : draft.objects) object.is_hidden &= !object.is_writable;
}

Type counter_type(Draft& draft, const Interval& values) {
  Type type = draft.random.percent(50)   ? kInt
              : draft.random.percent(80) ? any_plain_type(draft.random)
                                         : palette_type(draft);
  return !type.is_floating() && values.is_within(type.limits()) ? type : kInt;
}

/// Returns a counter that outlives its loop, and may be global. It may have counted for an earlier loop.
Object& outer_counter(Draft& draft, const Type& type) {
  const std::vector<Object*> idle = objects_in_scope(draft, [&](const Object& object) {
    const auto counts = [&](const Loop& loop) { return loop.counter && loop.counter->object == &object; };
    return object.is_written && !object.is_writable && !object.is_pointer && object.is_scalar() &&
           object.element.type() == type && !draft.is_in_helper() &&
           std::ranges::none_of(draft.function().loops, counts);
  });
  if (!idle.empty() && draft.random.percent(60)) return *draft.random.pick(idle);
  const Storage storage = draft.policy.write_storage.draw(draft.random);
  Object& counter = new_object(
      draft, {element_of(type), 0, false,
              storage == Storage::pointer || storage == Storage::parameter ? Storage::global : storage});
  counter.is_written = true;
  counter.usual = unknown("", type).usual;
  return counter;
}

/// Returns a bound of at most `most` that stays the same throughout the loop.
Term computed_bound(Draft& draft, int most) {
  Random& random = draft.random;
  const std::vector<Loop>& loops = draft.function().loops;
  if (!loops.empty() && loops.back().counter && loops.back().counter->possible.is_within({0, most * 1.0L}) &&
      random.percent(30))
    return draft.arithmetic().cast(kInt, *loops.back().counter);
  if (random.percent(25)) return global_constant(draft, most);
  const Term bound = bounded(draft, most);
  return random.percent(35) ? opaque(draft, bound) : name_value(draft, bound, kInt);
}

/// Moves pointers through arrays, and either counts the turns or compares with an end.
void pointer_walk(Draft& draft, const Body& body) {
  Random& random = draft.random;
  const int turns = std::min(draw_turns(draft), 67);
  const Term count =
      random.percent(draft.policy.computed_bound_chance) ? computed_bound(draft, turns) : literal(turns);
  std::vector<Object*>& walkers = draft.function().walkers;
  const std::size_t outer_walkers = walkers.size();
  std::string steps;
  std::string first_start;
  std::string end;
  for (int number = random.between(1, 2); number > 0; --number) {
    const int stride = random.percent(draft.policy.step_chance) ? random.between(2, 4) : 1;
    const bool descends = random.percent(15);
    Object& array = new_object(draft, {.dimensions = 1, .is_writable = true});
    Object& walker = draft.objects.emplace_back(Object{.name = draft.local_name('p'),
                                                       .element = array.element,
                                                       .dimensions = {stride},
                                                       .possible = array.possible,
                                                       .usual = array.usual,
                                                       .is_pointer = true,
                                                       .is_writable = true});
    walker.point_at({&array, turns * stride});
    std::string start = descends ? fmt::format("({} + {})", array.name, turns * stride) : array.name;
    // The body may point a pointer at another array, and the end must stay in the one that is walked.
    if (array.is_pointer && end.empty()) {
      const std::string copy = draft.local_name('s');
      draft.line("{} *{} = {};", array.element.spelling, copy, std::exchange(start, copy));
    }
    draft.line("{} *{} = {};", array.element.spelling, walker.name, start);
    steps += fmt::format("{}{} {}= {}", steps.empty() ? "" : ", ", walker.name, descends ? '-' : '+', stride);
    if (end.empty()) {
      first_start = start;
      end = fmt::format("{} {} {}", start, descends ? '-' : '+',
                        draft.arithmetic().binary("*", count, literal(stride)).text);
    }
    walkers.push_back(&walker);
  }
  const std::string first = walkers[outer_walkers]->name;
  Loop loop{.turns = turns};
  std::string head = fmt::format("for (; {} != {}; {})", first, end, steps);
  if (random.percent(40)) {
    loop.counter = unknown(draft.local_name('i'), kInt);
    loop.counter->possible = loop.counter->usual = {0, turns - 1.0L};
    head = fmt::format("for (int {0} = 0; {0} < {1}; {0}++, {2})", loop.counter->text, count.text, steps);
  }
  write_loop(draft, loop, head, body);
  walkers.resize(outer_walkers);
  if (random.percent(35))
    define_value(draft,
                 random.percent(50) ? fmt::format("{} == {}", first, end)
                                    : fmt::format("(int)({} - {})", first, first_start),
                 kInt);
}

}  // namespace

void counted_loop(Draft& draft, int turns, const Body& body) {
  Random& random = draft.random;
  const Policy& policy = draft.policy;
  const int step = turns < 68 && random.percent(policy.step_chance) ? random.one_of({2, 2, 3, 4}) : 1;
  const int first = random.percent(75)   ? 0
                    : random.percent(80) ? random.between(1, 3)
                                         : -random.between(1, 9);
  const int last = first + (turns * step);
  const bool descends = random.percent(18);
  const bool is_inclusive = random.percent(15);
  const bool passes_first = descends && (is_inclusive || step > 1);
  const Term start =
      last > 7 && random.percent(10) ? bounded(draft, random.one_of({1, 3, 7})) : literal(first);
  const Type type = counter_type(draft, {start.possible.low - (passes_first ? step : 0), last + step * 1.0L});
  const bool is_computed = last > 0 && random.percent(policy.computed_bound_chance);
  const Term end = is_computed ? computed_bound(draft, last) : literal(last);

  Object* outer = random.percent(policy.outer_counter_chance) ? &outer_counter(draft, type) : nullptr;
  Term counter = unknown(outer != nullptr ? outer->name : draft.local_name('i'), type);
  counter.object = outer;
  const std::string& name = counter.text;
  const bool meets_end = step == 1 && start.is_constant() && start.possible.high <= end.possible.low;
  const bool steps_in_test = descends && step == 1 && !is_inclusive && first == 0 && random.percent(50);
  const std::string test = fmt::format("{}{} {} {}", name, steps_in_test ? "--" : "",
                                       is_inclusive                      ? (descends ? ">=" : "<=")
                                       : meets_end && random.percent(20) ? "!="
                                       : descends                        ? ">"
                                                                         : "<",
                                       (descends ? start : end).text);
  const std::string advance = steps_in_test ? ""
                              : step == 1   ? name + (descends ? "--" : "++")
                                            : fmt::format("{} {}= {}", name, descends ? '-' : '+', step);
  const std::string begin = fmt::format("{}{} = {}", outer != nullptr ? "" : type.spelling() + " ", name,
                                        (descends ? end : start).bare());
  const bool reaches_last = is_inclusive || (descends && !steps_in_test);
  counter.possible =
      counter.usual = {start.possible.low, std::max(start.possible.high, last - (reaches_last          ? 0.0L
                                                                                 : start.is_constant() ? step
                                                                                                       : 1))};

  Loop loop{counter, turns + 1};
  if (steps_in_test || random.percent(82))
    return write_loop(draft, loop, fmt::format("for ({}; {}; {})", begin, test, advance), body);
  draft.line("{};", begin);
  loop.allows_continue = false;
  if (descends || random.percent(40)) return write_loop(draft, loop, "while (" + test + ")", body, advance);
  // A loop that tests last takes one turn in any case, and so could miss an end that it compares with.
  const std::string again = fmt::format("{} {} {}", name, is_inclusive ? "<=" : "<", end.text);
  if (random.percent(65)) return write_loop(draft, loop, "do", body, advance, " while (" + again + ");");
  loop.allows_break = false;
  const std::string label = draft.local_name('l');
  write_loop(draft, loop, label + ":", body, advance, fmt::format(" if ({}) goto {};", again, label));
}

/// Writes a loop whose turns an optimiser must work to count: its counter wraps around, shrinks or stalls.
void irregular_loop(Draft& draft, const Body& body) {
  Random& random = draft.random;
  const int kind = random.between(0, 6);
  const int step = random.one_of({1, 1, 1, 3, 5, 7});
  const Type type = kind == 0   ? Type{8, false}
                    : kind == 1 ? Type{random.one_of({8, 16, 32, 64}), false}
                    : kind == 2 ? palette_type(draft).with_sign(false)
                                : random.one_of({kInt, kInt, Type{16, true}, kLongLong});
  Term counter = unknown(draft.local_name('i'), type);
  const Bindings parts = {{'i', counter}, {'s', literal(step)}, {'e', literal(random.between(2, 40))}};
  const auto text = [&](std::string_view pattern) { return form(draft, pattern, parts).bare(); };
  const Term x = draft.arithmetic().cast(type, variable(draft));
  std::array<std::string, 3> clauses;
  if (kind == 0) clauses = {x.bare(), text("i != (u8)k"), text(random.one_of({"i + s", "i - s"}))};
  if (kind == 1) clauses = {fmt::format("{} | -32", x.text), text("i > s + e"), text("i + s")};
  if (kind == 2)
    clauses = {
        x.bare(), text("i != 0"),
        text(type.bits > 64 ? "i >> 17" : random.one_of({"i >> 1", "i & (i - 1)", "i << 1", "i / 3"}))};
  if (kind == 3)
    clauses = {text("(i8)x"), text(random.one_of({"i < (x & 63)", "i <= (x & 63)"})), text("i + s")};
  if (kind == 4) clauses = {text("(i32)x & 63"), text(random.one_of({"i > -e", "i >= -e"})), text("i - s")};
  if (kind == 5)
    clauses = {text("((i32)x & 3) + 1"), text("i < e"),
               text(random.one_of({"i * 2", "i + i / 2 + 1", "i + ((i32)x & 3) + 1"}))};
  if (kind == 6) {
    // Nothing says that this one ends. The reference drops the calls on which it does not.
    const Term next = random.percent(60)
                          ? form(draft, random.one_of({"i + c", "i - c", "i + k", "i + z"}), parts)
                          : expression_over(draft, {counter}, 1);
    const Term subject = expression_over(draft, {counter, counter, x}, random.between(0, 1));
    clauses = {operand(draft).bare(),
               draft.arithmetic().binary(any_comparison(draft), subject, constant(draft)).bare(),
               next.bare()};
  }
  const bool outlives = random.percent(40);
  const std::string begin = fmt::format("{} {} = {}", type.spelling(), counter.text, clauses[0]);
  if (outlives) draft.line("{};", begin);
  if (kind < 3) counter.usual = type.limits();
  write_loop(
      draft, {counter, 40},
      fmt::format("for ({}; {}; {} = {})", outlives ? "" : begin, clauses[1], counter.text, clauses[2]),
      body);
  if (outlives) draft.function().values.push_back({counter});
}

/// Writes two loops with one header, which an optimiser may fuse, or may have been split from one.
void twin_loops(Draft& draft) {
  const int turns = draw_turns(draft);
  const Term end = draft.random.percent(draft.policy.computed_bound_chance) ? computed_bound(draft, turns)
                                                                            : literal(turns);
  Term counter = unknown(draft.local_name('i'), kInt);
  counter.possible = counter.usual = {0, turns - 1.0L};
  const std::string head = fmt::format("for (int {0} = 0; {0} < {1}; {0}++)", counter.text, end.text);
  for (int count = 0; count < 2; ++count)
    write_loop(draft, {counter, turns}, head, [&] { statement(draft); });
}

void loop_around(Draft& draft, const Body& body) {
  if (draft.random.percent(draft.policy.walk_chance)) return pointer_walk(draft, body);
  if (draft.turns() < 8 && draft.random.percent(draft.policy.has_arrays() ? 3 : 12))
    return irregular_loop(draft, body);
  counted_loop(draft, draw_turns(draft), body);
}

void loop(Draft& draft) {
  loop_around(draft, [&] { statements(draft, 1, draft.random.one_of({1, 2, 2, 3})); });
}

}  // namespace emifuzz::mutators::c::generator
