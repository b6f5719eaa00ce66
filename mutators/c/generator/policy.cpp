#include "mutators/c/generator/policy.h"

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// Adds some of the entries, each with this chance. A unit that lacks most features has more of the rest.
template <typename Item>
void add_some(Choices<Item>& choices, std::initializer_list<std::pair<Item, int>> entries, int chance,
              Random& random) {
  for (const auto& [item, weight] : entries)
    if (random.percent(chance)) choices.add(item, weight);
}

}  // namespace

Type any_plain_type(Random& random) {
  constexpr std::array<Type, 9> kTypes = {
      {kInt, kUnsigned, {8, true}, {8, false}, {16, true}, {16, false}, kLongLong, {64, false}, kBool}};
  constexpr std::array kWeights = {10, 8, 5, 5, 6, 5, 4, 4, 2};
  return kTypes.at(random.weighted(kWeights));
}

std::int64_t any_constant(Random& random) {
  constexpr std::array kWeights = {16, 10, 8, 8, 4, 4, 1, 1};
  switch (random.weighted(kWeights)) {
    case 0: return random.between(1, 8);
    case 1: return random.between(9, 130);
    case 2: return std::int64_t{1} << random.one_of({1, 2, 3, 4, 5, 7, 8, 15, 16, 30, 31, 32});
    case 3: return (std::int64_t{1} << random.one_of({2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 62})) - 1;
    case 4: return -random.between(1, 130);
    case 5: return static_cast<std::int64_t>(random.next() >> random.between(33, 54));
    case 6: return -(std::int64_t{1} << random.one_of({7, 8, 15, 16, 31, 32}));
    default: return static_cast<std::int64_t>(random.next()) / 2;
  }
}

Policy::Policy(Extensions available, Random& random)
    : extensions(std::move(available)),
      constructs{{update, 1}},
      nesting_constructs{{branch, 1}},
      variables(random.one_of({1, 2, 2, 2, 3, 3})),
      constant_chance(random.one_of({15, 40, 40, 85})),
      cold_chance(random.one_of({0, 0, 0, 0, 0, 25, 50})),
      escape_chance(random.one_of({0, 0, 0, 0, 0, 30, 70})) {
  using enum Operators;
  use_operators({sum, product, bitwise, shift, comparison, choice, conversion}, random.between(2, 4), random);
  for (int count = random.one_of({1, 1, 2, 3}); count > 0; --count) types.push_back(any_plain_type(random));
  for (int count = random.between(1, 3); count > 0; --count) constants.push_back(any_constant(random));
}

void Policy::use_operators(std::initializer_list<Operators> groups, int count, Random& random) {
  operators.clear();
  for (; count > 0; --count) operators.push_back(any_operator(groups, *this, random));
}

void Policy::add_storage(Random& random) {
  using enum Storage;
  add_some(read_storage, {{input, 2}, {global, 1}, {local, 1}, {pointer, 1}}, 30, random);
  add_some(write_storage, {{input, 4}, {global, 4}, {pointer, 3}, {parameter, 2}}, 30, random);
  add_some(read_storage, {{file_static, 1}}, 15, random);
  add_some(write_storage, {{file_static, 3}, {local_static, 1}}, 6, random);
  record_chance = random.percent(14) ? random.one_of({30, 80}) : 0;
  vector_chance = has(Extension::vectors) && random.percent(5) ? 40 : 0;
  volatile_chance = random.percent(6) ? 20 : 0;
  outer_counter_chance = random.one_of({0, 0, 30, 90});
}

void Policy::add_bit_int(Random& random) {
  int bits = random.percent(25) ? random.between(1, 64)
                                : random.one_of({1, 2, 7, 9, 17, 31, 33, 63, 64, 65, 127, 128});
  if (has(Extension::wide_bit_int) && random.percent(60))
    bits = random.percent(20)
               ? random.between(65, 400)
               : random.one_of({129, 135, 191, 192, 193, 255, 256, 256, 257, 320, 385, 511, 512, 512, 575});
  // Machines round other widths up to different sizes.
  if (!has(Extension::same_machine) && bits > 64 && (bits - 1) % 128 < 96)
    bits = ((bits / 128) * 128) + random.one_of({97, 127, 128});
  types.push_back({bits, bits > 1 && random.percent(50), Type::Sort::bit_precise});
}

void Policy::add_types(Random& random) {
  if (random.percent(14)) types.push_back(random.percent(50) ? kFloat : kDouble);
  if (has(Extension::same_machine) && random.percent(1)) types.push_back(kLongDouble);
  if (has(Extension::int128) && random.percent(4)) types.push_back({128, random.percent(50)});
  if (has(Extension::bit_int) && random.percent(7)) add_bit_int(random);
}

void Policy::add_constructs(Random& random) {
  using enum Operators;
  add_some<Construct>(constructs, {{define_local, 1}, {guarded_update, 1}, {accumulate, 1}}, 45, random);
  add_some<Construct>(constructs, {{leave, 1}, {carry, 1}, {side_effect, 1}}, 15, random);
  add_some<Construct>(
      constructs, {{clamp, 1}, {selection, 1}, {range_test, 1}, {pointer_change, 1}, {lanes, 1}}, 4, random);
  if (has(Extension::gnu))
    add_some<Construct>(constructs, {{checked_arithmetic, 1}, {block_move, 1}}, 5, random);
  if (record_chance > 0) add_some<Construct>(constructs, {{record_operation, 1}}, 60, random);
  if (vector_chance > 0) constructs.add(vector_operation, 2);
  add_some<Construct>(nesting_constructs, {{loop, 2}}, 50, random);
  add_some<Construct>(nesting_constructs, {{multiway_branch, 1}, {call, 1}, {jumps, 1}}, 10, random);
  if (random.percent(25)) operators.push_back(any_operator({widening, identity, bit_count}, *this, random));
  if (random.percent(50)) caution = Arithmetic::Caution::if_undefined_on_small_inputs;
}

void Policy::add_arrays(Random& random) {
  using enum Operators;
  array_chance = random.one_of({65, 80, 92});
  arrays = random.one_of({1, 2, 2, 3, 3, 4});
  matrix_chance = random.one_of({0, 0, 50});
  walk_chance = random.one_of({0, 0, 0, 0, 0, 70});
  feedback_chance = random.one_of({0, 15, 30, 90});
  step_chance = random.one_of({0, 0, 0, 25, 70});
  constant_chance = random.one_of({10, 25, 40});
  term_depth = random.one_of({1, 2, 2, 2, 3});
  if (random.percent(35)) caution = Arithmetic::Caution::if_ever_undefined;
  use_operators({sum, product, bitwise, shift, comparison, choice, conversion, widening},
                random.between(2, 6), random);
  if (random.percent(35)) operators.push_back(any_operator({widening}, *this, random));
  if (random.percent(12)) operators.push_back(any_operator({identity, bit_count}, *this, random));
  if (random.percent(50)) types.push_back(any_plain_type(random));
  // Any one of these keeps most loops from being vectorised.
  if (random.percent(70)) {
    std::erase_if(types,
                  [](const Type& type) { return type.bits > 64 || type.sort == Type::Sort::bit_precise; });
    cold_chance = volatile_chance = vector_chance = 0;
    feedback_chance = std::min(feedback_chance, 15);
    outer_counter_chance /= 4;
    nesting_constructs = {{branch, 3}, {loop, 1}};
  }
  // `subscript` explains the letters.
  const Choices<std::string_view> forms = {
      {"i + o", 14}, {"i * s + o", 16}, {"e - i", 8},     {"(e - i) * s + o", 3}, {"i / s", 3}, {"i % s", 2},
      {"i ^ 1", 1},  {"j * w + i", 5},  {"i * s + j", 4}, {"i + j", 4},           {"j", 3},     {"i * v", 2},
      {"i + v", 3},  {"x", 5},          {"o", 3}};
  subscripts.assign(static_cast<std::size_t>(random.one_of({0, 1, 2, 4})), "i");
  for (int count = random.one_of({0, 0, 1, 1, 1, 2}); count > 0; --count)
    subscripts.push_back(forms.draw(random));
  if (subscripts.empty() || subscripts.front().size() == 1) subscripts.emplace_back("i");
}

}  // namespace emifuzz::mutators::c::generator
