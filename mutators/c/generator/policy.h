#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "mutators/c/generator/extensions.h"
#include "mutators/c/generator/term.h"
#include "mutators/random.h"

namespace emifuzz::mutators::c::generator {

class Draft;

/// A `Construct` writes one statement, or a few that belong together, at the end of a draft.
using Construct = void (*)(Draft&);

/// `Storage` says where an object lies. An input is a global that the harness refills for each call.
enum class Storage : std::uint8_t { parameter, local, input, global, file_static, local_static, pointer };

enum class Operators : std::uint8_t {
  sum,
  product,
  bitwise,
  shift,
  comparison,
  choice,
  conversion,
  widening,
  identity,
  bit_count
};

/// `Choices` are things to draw from, each with its weight.
template <typename Item>
class Choices {
 public:
  Choices() = default;
  Choices(std::initializer_list<std::pair<Item, int>> entries) {
    for (const auto& [item, weight] : entries) add(item, weight);
  }

  void add(Item item, int weight) {
    items_.push_back(item);
    weights_.push_back(weight);
  }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  Item draw(Random& random) const { return items_[random.weighted(weights_)]; }

 private:
  std::vector<Item> items_;
  std::vector<int> weights_;
};

/// A `Policy` holds the weights by which one unit is written. Each unit draws its own, with a small palette
/// of types, operators and constants: optimisers look for parts that repeat or nearly repeat, which a broad
/// distribution hardly ever gives them. A chance is in percent.
struct Policy {
  /// The first policy is for a short function of integer parameters.
  Policy(Extensions available, Random& random);

  [[nodiscard]] bool has(Extension extension) const { return extensions.contains(extension); }
  [[nodiscard]] bool has_arrays() const { return array_chance > 0; }

  /// Draws about `count` operators from these groups, in place of the palette.
  void use_operators(std::initializer_list<Operators> groups, int count, Random& random);
  /// These three each draw some more of what a unit may use. A family calls any of them.
  void add_storage(Random& random);
  void add_types(Random& random);
  void add_constructs(Random& random);
  /// Makes the unit one of loops over arrays.
  void add_arrays(Random& random);
  void add_bit_int(Random& random);

  Extensions extensions;
  Arithmetic::Caution caution = Arithmetic::Caution::if_usually_undefined;
  std::vector<Type> types;
  std::vector<std::int64_t> constants;
  /// These are patterns, as `form` takes them.
  std::vector<std::string_view> operators;
  std::vector<std::string_view> subscripts = {"i"};
  Choices<Storage> read_storage = {{Storage::parameter, 1}};
  Choices<Storage> write_storage = {{Storage::local, 4}, {Storage::global, 1}};
  /// A statement that may hold others comes from the second of these.
  Choices<Construct> constructs;
  Choices<Construct> nesting_constructs;

  /// A function reads about this many scalars, and its loops about this many arrays.
  int variables;
  int arrays = 2;
  /// Once a unit has this many statements, no more are nested.
  int statements = 6;
  int term_depth = 2;
  int most_turns = 67;
  /// Patterns want all their operands to be constants, or none; an even mix seldom gives either.
  int constant_chance;
  int array_chance = 0;
  int matrix_chance = 0;
  int record_chance = 0;
  int vector_chance = 0;
  int volatile_chance = 0;
  /// This is the chance that a loop may read what it writes, which mostly keeps it from being vectorised.
  int feedback_chance = 30;
  int computed_bound_chance = 45;
  int step_chance = 15;
  int outer_counter_chance = 10;
  int walk_chance = 0;
  /// Two things get in the optimiser's way, as in real programs: statements that never run, until a variant
  /// prunes them, and second uses of a local, which keep it from being folded away.
  int cold_chance;
  int escape_chance;
  /// These are the chances that the family's own construct stands in a loop, in a helper, and beside others.
  int loop_chance = 0;
  int helper_chance = 25;
  int neighbour_chance = 0;
};

Type any_plain_type(Random& random);
std::int64_t any_constant(Random& random);
/// Returns a pattern from one of these groups.
std::string_view any_operator(std::initializer_list<Operators> groups, const Policy& policy, Random& random);

}  // namespace emifuzz::mutators::c::generator
