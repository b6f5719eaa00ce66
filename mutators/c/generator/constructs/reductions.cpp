#include <algorithm>
#include <ranges>

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

Term innermost_counter(Draft& draft) {
  const std::vector<Loop>& loops = draft.function().loops;
  return !loops.empty() && loops.back().counter ? *loops.back().counter : variable(draft);
}

/// Writes the assignment of a choice between a new value and the old one as an `if`, with some chance.
void store_step(Draft& draft, const Place& place, const Term& next) {
  if (next.operation == "?:" && next.operands()[2].text == place.value.text && draft.random.percent(70))
    return draft.line("if ({}) {};", next.operands()[0].bare(), assignment(draft, place, next.operands()[1]));
  draft.line("{};", assignment(draft, place, next));
}

/// Keeps the best value so far and the turn that had it.
void keep_best(Draft& draft) {
  const Term computed = expression(draft, draft.random.between(0, 1));
  const Term value = name_value(draft, computed, palette_type(draft));
  const Place best = new_accumulator(draft, value.type);
  const Place where =
      new_accumulator(draft, draft.random.percent(60) ? innermost_counter(draft).type : palette_type(draft));
  draft.block(
      fmt::format("if ({} {} {})", value.text, draft.random.one_of({"<", "<=", ">", ">="}), best.value.text),
      [&] {
        draft.line("{};", assignment(draft, best, value));
        draft.line("{};", assignment(draft, where,
                                     draft.random.percent(80) ? innermost_counter(draft) : variable(draft)));
      });
}

void count_turns_over_bits(Draft& draft, const Place& bits) {
  Random& random = draft.random;
  const Place turns = new_accumulator(draft);
  const Bindings parts = {{'x', bits.value}, {'s', turns.value}};
  const Term test = form(
      draft, random.one_of({"x", "x", "x > 1", "x & 1", "x && !(x & 1)", "x && !(x >> (B - 1))"}), parts);
  draft.function().loops.push_back({.turns = 64});
  const std::string count =
      assignment(draft, turns, form(draft, random.one_of({"s + 1", "s + 1", "s - 1", "s + k"}), parts));
  draft.line("for (; {}; {}) {};", test.bare(), count,
             assignment(draft, bits,
                        form(draft, random.one_of({"x >> 1", "x >> 1", "x << 1", "x & (x - 1)"}), parts)));
  draft.function().loops.pop_back();
}

}  // namespace

/// Writes a few statements that feed one scalar at each turn, as vectorisers like them. Some only look like
/// a reduction: the value feeds back twice, or the order of the turns matters.
void accumulate(Draft& draft) {
  Random& random = draft.random;
  if (random.percent(7)) return keep_best(draft);
  // Here s is the accumulator, and i the counter.
  const Choices<std::string_view> steps = {{"s + x", 16},
                                           {"s - x", 5},
                                           {"x - s", 1},
                                           {"s * x", 4},
                                           {"s ^ x", 5},
                                           {"s | x", 5},
                                           {"s & x", 5},
                                           {"s + x * y", 7},
                                           {"s + (W)x * y", 3},
                                           {"s + (x > y ? x - y : y - x)", 2},
                                           {"s + (x - y < 0 ? y - x : x - y)", 2},
                                           {"s + c", 4},
                                           {"x < s ? x : s", 5},
                                           {"x > s ? x : s", 5},
                                           {"c ? x : s", 7},
                                           {"c ? k : s", 6},
                                           {"c ? i : s", 6},
                                           {"c ? j : s", 4},
                                           {"c ? s + x : s", 6},
                                           {"c ? s & x : s", 2},
                                           {"c ? s + x : s - y", 2},
                                           {"s && c", 2},
                                           {"s || c", 2},
                                           {"s & c", 2},
                                           {"s | c", 2},
                                           {"s ^ c", 2},
                                           {"s + x + y", 3},
                                           {"(s + x) * k", 2},
                                           {"(T)(s + x)", 3},
                                           {"x", 3},
                                           {"s + k", 3},
                                           {"s * k", 2},
                                           {"s * s", 1},
                                           {"s + s", 1},
                                           {"s ^ s >> r", 1},
                                           {"s * (s + k)", 1},
                                           {"-s", 2},
                                           {"~s", 1},
                                           {"!s", 1},
                                           {"s >> 1", 1},
                                           {"s << 1", 1},
                                           {"s / p", 1},
                                           {"s << 1 | c", 1}};
  // A vectoriser takes few reductions that convert their value at each turn.
  const Type type = palette_type(draft);
  const Place place = new_accumulator(draft, random.percent(40)   ? type
                                             : random.percent(75) ? common_type(type, palette_type(draft))
                                                                  : Type{64, type.is_signed});
  const Term counter = innermost_counter(draft);
  std::string_view step = steps.draw(random);
  for (int count = random.one_of({1, 1, 1, 2, 2, 3, 4}); count > 0; --count) {
    Bindings parts = {{'s', place.value}, {'i', counter}};
    if (step.find('j') != std::string_view::npos)
      parts.emplace('j', expression_over(draft, {counter, counter, operand(draft)}, 1));
    Term next = form(draft, step, parts, random.between(1, draft.policy.term_depth));
    if (random.percent(6)) next = near_copy(draft, next);
    store_step(draft, place, next);
    if (random.percent(15)) step = steps.draw(random);
    cold_code(draft);
  }
}

/// Hands values on from one turn to the next, and out of the last.
void carry(Draft& draft) {
  Random& random = draft.random;
  Term fresh = random.percent(50) ? varying(draft) : expression(draft);
  if (random.percent(80))
    fresh = name_value(draft, fresh, random.percent(70) ? fresh.type : palette_type(draft));
  std::vector<std::pair<Place, Term>> stores;
  for (int count = random.one_of({1, 1, 2}); count > 0; --count) {
    const Place earlier = new_accumulator(draft, random.percent(75) ? fresh.type : any_plain_type(random));
    stores.emplace_back(earlier, std::exchange(fresh, earlier.value));
  }
  const Term latest = stores.front().second;
  define_value(draft, random.percent(50)
                          ? form(draft, random.pick(draft.policy.operators), {{'x', fresh}, {'y', latest}})
                          : expression_over(draft, {fresh, fresh, latest}, random.between(0, 2)));
  if (random.percent(25)) accumulate(draft);
  // Of the earlier values, often only their effect is wanted.
  const bool are_results = random.percent(50);
  for (const auto& [place, value] : stores | std::views::reverse) {
    const std::string head = guard(draft, 8);
    draft.line("{}{};", head, assignment(draft, place, value));
    place.object->is_written = are_results || place.object->storage != Storage::local;
  }
}

/// Writes a search that may leave its loop early, after which its counters and stores are looked at.
void search(Draft& draft) {
  Random& random = draft.random;
  draft.policy.outer_counter_chance = 60;
  if (random.percent(70)) {
    draft.policy.subscripts = {"i", "i", "i + o"};
    draft.policy.step_chance = 0;
  }
  const auto work = [&] {
    if (random.percent(40)) random.one_of({accumulate, accumulate, update, update, update, carry})(draft);
  };
  loop_around(draft, [&] {
    for (int exits = random.one_of({1, 1, 2}); exits > 0; --exits) {
      work();
      leave(draft);
    }
    work();
  });
}

/// Writes a nest with a sum in the inner loop, to be interchanged, jammed, or vectorised from the outside.
void inner_sum(Draft& draft) {
  Random& random = draft.random;
  // With fewer turns the inner loop is unrolled before anything else sees it.
  counted_loop(draft, random.one_of({4, 8, 18, 20}), [&] {
    const Term start = operand(draft);
    const Place sum = new_accumulator(draft);
    draft.line("{};", assignment(draft, sum, start));
    counted_loop(draft, random.one_of({3, 18, 20}), [&] {
      draft.line("{};", assignment(draft, sum,
                                   form(draft,
                                        random.one_of({"s + x", "s + x", "s ^ x", "s - x", "s | x",
                                                       "s + x * y", "x > s ? x : s"}),
                                        {{'s', sum.value}}, 2)));
      if (random.percent(30)) update(draft);
    });
    define_value(draft, sum.value);
  });
}

/// Writes a bitwise CRC, or a loop that counts bits, or nearly one: optimisers replace either as a whole.
void over_bits(Draft& draft) {
  Random& random = draft.random;
  const Type type{random.one_of({8, 16, 32, 64}), false};
  const auto local = [&](const Type& own) {
    const Term value = variable(draft);
    const Place place = any_place(draft, new_object(draft, {element_of(own), 0, true, Storage::local}));
    draft.line("{};", assignment(draft, place, value));
    return place;
  };
  const Place bits = local(type);
  if (random.percent(35)) return count_turns_over_bits(draft, bits);

  const Place data = local(random.percent(50) ? type : Type{8, false});
  const bool is_reflected = random.percent(50);
  const bool mixes_first = random.percent(50);
  const auto top = std::uint64_t{1} << (type.bits - 1);
  Bindings parts = {{'x', bits.value},
                    {'y', data.value},
                    {'t', literal(top, type)},
                    {'k', literal((random.next() >> (64 - type.bits)) | 1, type)}};
  if (mixes_first) draft.line("{};", assignment(draft, bits, form(draft, "x ^ y", parts)));
  parts.emplace('c', form(draft,
                          is_reflected  ? (mixes_first ? "x & 1" : "(x ^ y) & 1")
                          : mixes_first ? "(x & t) != 0"
                                        : "((x ^ y) & t) != 0",
                          parts));
  const std::string name = draft.local_name('i');
  draft.block(fmt::format("for (int {0} = 0; {0} < {1}; {0}++)", name,
                          random.one_of({8, 8, type.bits, type.bits / 2, data.type.bits, 7})),
              [&] {
                const auto store = [&](const Place& place, std::string_view pattern) {
                  const Term next = form(draft, pattern, parts);
                  store_step(draft, place, random.percent(20) ? near_copy(draft, next) : next);
                };
                parts.at('c') = name_value(draft, parts.at('c'), random.one_of({kInt, type, kBool}));
                const int style = random.between(0, 2);
                if (style == 0)
                  store(bits, is_reflected ? "c ? x >> 1 ^ k : x >> 1" : "c ? x << 1 ^ k : x << 1");
                if (style == 1) store(bits, is_reflected ? "x >> 1 ^ (-(S)c & k)" : "x << 1 ^ c * k");
                if (style == 2) {
                  store(bits, "c ? x ^ k : x");
                  store(bits, is_reflected ? "x >> 1" : "x << 1");
                  if (random.percent(60)) store(bits, is_reflected ? "c ? x | t : x" : "c ? x | 1 : x");
                }
                if (!mixes_first) store(data, is_reflected ? "y >> 1" : "y << 1");
              });
  data.object->is_written = random.percent(20);
}

}  // namespace emifuzz::mutators::c::generator
