#include "mutators/c/generator/families.h"

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

void few_statements(Draft& draft) { statements(draft, 2, 4); }

void nested_loops(Draft& draft) {
  loop_around(draft, [&] {
    if (draft.random.percent(25)) statement(draft);
    loop(draft);
    if (draft.random.percent(25)) statement(draft);
  });
}

void loops_in_a_row(Draft& draft) {
  if (draft.random.percent(20)) return twin_loops(draft);
  for (int count = draft.random.one_of({1, 1, 1, 1, 1, 2, 2, 3}); count > 0; --count) loop(draft);
}

void induction(Draft& draft) {
  const auto body = [&] { accumulate(draft); };
  draft.random.percent(60) ? irregular_loop(draft, body) : loop_around(draft, body);
}

void built_in(Draft& draft) { (draft.random.percent(55) ? count_bits : checked_arithmetic)(draft); }

void scan(Draft& draft) { (draft.random.percent(25) ? over_bits : search)(draft); }

void nested_calls(Draft& draft) {
  draft.policy.nesting_constructs = {{call, 3}, {branch, 1}};
  call(draft);
  if (draft.random.percent(60)) define_local(draft);
}

void over_arrays(Policy& policy, Random& random) {
  policy.add_arrays(random);
  policy.cold_chance /= 2;
  policy.helper_chance = 15;
  policy.loop_chance = 0;
}

void in_a_loop(Policy& policy, Random& random) {
  over_arrays(policy, random);
  policy.loop_chance = 100;
}

void in_short_loops(Policy& policy, Random& random) {
  if (random.percent(60))
    policy.constants = {1, random.between(-9, 9), random.one_of({2, 127, 255, 65535, 2147483647})};
  policy.most_turns = 6;
  policy.outer_counter_chance = 70;
  policy.step_chance = 35;
  policy.feedback_chance = 100;
  policy.array_chance = random.one_of({0, 0, 25});
  policy.constructs = {{update, 4}, {guarded_update, 2}, {leave, 1}};
  policy.nesting_constructs.add(loop, 1);
}

/// Programs that people reduce often have just globals, whose initial values the compiler may know.
void among_globals(Policy& policy, Random& random) {
  in_short_loops(policy, random);
  policy.read_storage = {{Storage::global, 3},
                         {Storage::input, 3},
                         {Storage::local, 2},
                         {Storage::pointer, 1},
                         {Storage::parameter, 1}};
  policy.write_storage = {{Storage::global, 4},
                          {Storage::local, 4},
                          {Storage::pointer, 2},
                          {Storage::file_static, random.one_of({0, 0, 5})}};
  policy.constructs.add(side_effect, 2);
  policy.constructs.add(pointer_change, 1);
  policy.nesting_constructs.add(random.one_of({call, jumps, loop}), 1);
  policy.variables = random.between(2, 5);
  policy.statements = 8;
}

void side_by_side(Policy& policy, Random& random) {
  const int array_chance = policy.array_chance;
  over_arrays(policy, random);
  policy.array_chance = array_chance;
  policy.most_turns = 20;
  policy.loop_chance = 25;
}

void on_bits(Policy& policy, Random& random) {
  using enum Operators;
  policy.use_operators({bitwise, shift, sum, conversion}, random.between(2, 4), random);
  if (random.percent(60)) policy.types = {{random.one_of({8, 8, 16, 32, 64}), false}, policy.types.back()};
}

void with_large_constants(Policy& policy, Random& random) {
  const auto large = static_cast<std::int64_t>(random.next() >> random.between(33, 48));
  if (random.percent(50)) policy.constants = {large, -large};
  if (random.percent(65)) policy.types = {random.one_of({kInt, kInt, kLongLong})};
}

void through_pointers(Policy& policy, Random& random) {
  policy.types.resize(1);
  policy.read_storage.add(Storage::pointer, 1);
  policy.write_storage.add(Storage::pointer, 8);
  policy.feedback_chance = 100;
  policy.array_chance = random.one_of({0, 0, 60});
  policy.most_turns = 4;
  policy.constructs = {{update, 4}, {pointer_change, 2}, {guarded_update, 1}};
  policy.nesting_constructs = {{call, 2}, {loop, 1}, {branch, 1}};
}

void walking(Policy& policy, Random& random) {
  over_arrays(policy, random);
  policy.walk_chance = 100;
  policy.helper_chance = 50;
  policy.constructs.add(accumulate, 1);
}

void in_records(Policy& policy, Random& random) {
  policy.record_chance = 70;
  if (random.percent(60)) {
    policy.read_storage.add(Storage::input, 1);
  } else {
    policy.read_storage = policy.write_storage = {{Storage::local, 1}};
  }
  policy.constructs.add(record_operation, 2);
  if (random.percent(25)) in_a_loop(policy, random);
}

void in_vectors(Policy& policy, Random& random) {
  policy.vector_chance = 30;
  policy.most_turns = 5;
  policy.read_storage.add(Storage::input, 1);
  policy.constructs.add(vector_operation, 5);
  policy.statements = random.between(1, 4);
}

void in_floats(Policy& policy, Random& random) {
  using enum Operators;
  policy.types = {random.one_of({kFloat, kDouble}), {random.one_of({8, 16, 32}), random.percent(50)}};
  if (policy.has(Extension::same_machine) && random.percent(20)) policy.types.push_back(kLongDouble);
  policy.use_operators({sum, product, comparison, choice, conversion}, random.between(2, 5), random);
  policy.constructs.add(define_local, 2);
  policy.constructs.add(guarded_update, 1);
  policy.most_turns = 8;
}

/// A compiler splits an integer that fits no register into words, and masks one that fills none.
void in_odd_widths(Policy& policy, Random& random) {
  using enum Operators;
  policy.use_operators({sum, product, bitwise, shift, comparison, choice, conversion}, random.between(2, 5),
                       random);
  if (random.percent(40)) policy.operators.push_back(any_operator({bit_count, identity}, policy, random));
  if (random.percent(30)) policy.constructs.add(checked_arithmetic, 1);
  policy.constructs.add(define_local, 1);
  policy.nesting_constructs.add(loop, 2);
  policy.write_storage.add(Storage::input, 2);
  policy.caution = Arithmetic::Caution::if_undefined_on_small_inputs;
  policy.most_turns = 4;
  policy.statements = 4;
}

void in_int128(Policy& policy, Random& random) {
  policy.types = {{128, true}, {128, false}, policy.types.front()};
  in_odd_widths(policy, random);
}

void in_bit_ints(Policy& policy, Random& random) {
  policy.types.resize(random.percent(60) ? 1 : 0);
  for (int count = random.between(1, 3); count > 0; --count) policy.add_bit_int(random);
  in_odd_widths(policy, random);
}

void mix(Policy& policy, Random& random) {
  policy.add_storage(random);
  policy.add_types(random);
  policy.add_constructs(random);
  policy.neighbour_chance = 14;
}

}  // namespace

std::span<const Family> families() {
  using enum Extension;
  static const std::vector<Family> kFamilies = {
      {"chain", 22, chain, 22},
      {"factor", 16, factor, 12},
      {"clamp", 9, clamp, 18},
      {"select", 12, selection, 18},
      {"bits", 14, bit_idiom, 16, on_bits},
      {"builtin", 9, built_in, 25, nullptr, {gnu}},
      {"idiom", 20, identity_form, 22},
      {"range", 6, range_test, 18},
      {"linear", 9, inequalities, 12, with_large_constants},
      {"anchored", 7, anchored, 0},
      {"promise", 4, promise, 12, nullptr, {gnu}},
      {"loops", 20, loops_in_a_row, 90, over_arrays},
      {"nest", 6, nested_loops, 70, over_arrays},
      {"reduction", 18, accumulate, 35, in_a_loop},
      {"recurrence", 5, carry, 45, in_a_loop},
      {"scan", 9, scan, 45, over_arrays},
      {"walk", 3, loop, 60, walking},
      {"matrix", 2, inner_sum, 30,
       [](Policy& policy, Random& random) { over_arrays(policy, random), policy.matrix_chance = 80; }},
      {"induction", 12, induction, 22},
      {"counters", 5, nested_loops, 50, in_short_loops},
      {"lanes", 12, lanes, 25, side_by_side},
      {"horizontal", 11, horizontal, 25, side_by_side},
      {"tangle", 5, few_statements, 70, in_short_loops},
      {"globals", 7, few_statements, 50, among_globals},
      {"switch", 3, multiway_branch, 50},
      {"jumps", 3, jumps, 60},
      {"calls", 6, nested_calls, 50},
      {"recursion", 3, recursion, 40},
      {"dispatch", 2, dispatch, 30},
      {"alias", 3, few_statements, 40, through_pointers},
      {"record", 7, few_statements, 40, in_records},
      {"heap", 1, heap_object, 20, nullptr, {gnu}},
      {"bytes", 4, bytes, 20, nullptr, {gnu, same_machine}},
      {"strings", 3, strings, 10, nullptr, {gnu}},
      {"atomics", 1, atomic_operation, 15, nullptr, {atomics}},
      {"float", 3, few_statements, 30, in_floats},
      {"classify", 3, classify, 20, nullptr, {gnu}},
      {"vectors",
       11,
       [](Draft& draft) { vector_operation(draft), statements(draft, 0, 2); },
       25,
       in_vectors,
       {vectors}},
      {"int128", 4, few_statements, 35, in_int128, {int128}},
      {"bitint", 14, few_statements, 35, in_bit_ints, {bit_int}},
  };
  return kFamilies;
}

std::string write_unit(const Family& family, const std::string& name, const Extensions& extensions,
                       Random& random) {
  Policy policy(extensions, random);
  const bool is_mixed = random.percent(family.mixing_chance);
  if (is_mixed) mix(policy, random);
  if (is_mixed && family.adjust == nullptr && random.percent(30)) in_a_loop(policy, random);
  if (family.adjust != nullptr) family.adjust(policy, random);

  Draft draft(name, std::move(policy), random);
  const Body among_neighbours = [&] {
    if (random.percent(draft.policy.neighbour_chance)) statement(draft);
    family.construct(draft);
    if (random.percent(draft.policy.neighbour_chance)) statement(draft);
  };
  const Body body = [&] {
    random.percent(draft.policy.loop_chance) ? loop_around(draft, among_neighbours) : among_neighbours();
  };
  if (random.percent(draft.policy.helper_chance)) {
    // Constants and known bits then reach the body through inlining, and its result meets more arithmetic.
    call_around(draft, body);
    if (random.percent(45)) define_local(draft);
  } else {
    body();
  }
  write_return(draft);
  draft.end_function("");
  return draft.text();
}

}  // namespace emifuzz::mutators::c::generator
