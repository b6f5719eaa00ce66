#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <set>
#include <span>

#include "mutators/c/suite.h"

namespace emifuzz::mutators::c {
namespace {

/// The calls of one unit get about this many words in all, but there are never fewer calls than the next.
constexpr std::size_t kWordsPerUnit = 4096;
constexpr std::size_t kFewestCalls = 20;

enum class Style : std::uint8_t { tiny, small, constant, power, limit, any, repeat };

std::vector<std::uint64_t> constants_of(const Program& program, const Unit& unit) {
  std::vector<std::uint64_t> constants = {0};
  for (const NodeId function : unit.functions)
    for (const NodeId id : program.subtree(function))
      if (program[id].kind == Kind::literal && program[id].type.is_integer())
        constants.push_back(std::strtoull(std::string(program.text_of(id)).c_str(), nullptr, 0));
  return constants;
}

/// An `InputDrawer` draws the values of one call.
struct InputDrawer {
  [[nodiscard]] Style draw_style() const {
    constexpr std::array kWeights = {3, 4, 4, 3, 2, 4, 1};
    return static_cast<Style>(is_small ? random.below(2) : random.weighted(kWeights));
  }

  [[nodiscard]] std::uint64_t draw_word(Style style, int bits, bool is_signed) const {
    const auto nudge = static_cast<std::uint64_t>(random.one_of({-1, 0, 0, 1}));
    const auto width = static_cast<std::size_t>(bits);
    // Without a sign, a small negative number would be a large one.
    const int sign = is_small && !is_signed ? 0 : -1;
    switch (style) {
      case Style::tiny: return static_cast<std::uint64_t>(random.between(2 * sign, 4));
      case Style::small: return static_cast<std::uint64_t>(random.between(8 * sign, 66));
      case Style::constant: {
        std::uint64_t value = random.pick(constants);
        if (random.percent(20)) value += random.pick(constants);
        return (random.percent(20) ? 0 - value : value) + nudge;
      }
      case Style::power: {
        const std::uint64_t power = std::uint64_t{1} << random.below(width);
        return (random.percent(25) ? 0 - power : power) + nudge;
      }
      case Style::limit: return (random.percent(70) ? std::uint64_t{1} << (width - 1) : 0) + nudge;
      case Style::any: return random.percent(50) ? random.next() : random.next() >> random.below(64);
      case Style::repeat: return (input.empty() ? 0 : random.pick(input)) + nudge;
    }
    return 0;
  }

  void add_integer(Style style, int bits, bool is_signed) {
    const std::uint64_t word = draw_word(style, bits, is_signed);
    const std::uint64_t top = std::uint64_t{1} << (bits - 1);
    const std::uint64_t low = word & (top | (top - 1));
    input.push_back(is_signed ? (low ^ top) - top : low);
  }

  void add_field(Style style, const Field& field) {
    if (field.is_floating) {
      const auto whole = static_cast<std::int8_t>(draw_word(style, 8, true));
      input.push_back(std::bit_cast<std::uint64_t>(style == Style::any ? whole / 4.0 : whole * 1.0));
      return;
    }
    add_integer(style, std::min(field.bits, 64), field.is_signed);
    // Carries run far only through words of all zeros or all ones.
    for (int left = field.bits - 64; left > 0; left -= 64) {
      const int bits = std::min(left, 64);
      if (style > Style::constant && random.percent(60)) {
        add_integer(style, bits, field.is_signed);
      } else {
        const bool is_negative =
            static_cast<std::int64_t>(input.back()) < 0 && (field.is_signed || !is_small);
        input.push_back(is_negative ? ~std::uint64_t{0} >> (field.is_signed ? 0 : 64 - bits) : 0);
      }
    }
  }

  /// A search ends late only if the elements come in long runs, and a mask is sparse only then.
  void add_variable(const Layout& layout) {
    const int change_chance = random.one_of({100, 100, 100, 50, 8});
    const bool is_mixed = random.percent(30);
    const Style style = draw_style();
    const std::size_t first = input.size();
    std::size_t words = 0;
    for (std::size_t element = 0; element < layout.elements; ++element) {
      if (element > 0 && !random.percent(change_chance)) {
        for (std::size_t word = 0; word < words; ++word) input.push_back(std::uint64_t{input[first + word]});
        continue;
      }
      for (const Field& field : layout.fields) add_field(is_mixed ? draw_style() : style, field);
      if (element == 0) words = input.size() - first;
    }
  }

  Random& random;
  std::span<const std::uint64_t> constants;
  /// Small values seldom overflow, and make a report easy to follow.
  bool is_small;
  Input input;
};

}  // namespace

std::vector<Input> draw_inputs(const Program& program, const Unit& unit, std::size_t count, Random& random) {
  const std::vector<std::uint64_t> constants = constants_of(program, unit);
  const std::vector<NodeId> parameters = program.parameters_of(unit.entry);
  if (unit.has_hidden_state) count = std::min(count, kFewestCalls);
  std::vector<Input> inputs;
  std::set<Input> seen;
  for (std::size_t attempt = 0; attempt < count; ++attempt) {
    InputDrawer drawer{random, constants, attempt < std::max(count / 8, std::min<std::size_t>(count / 3, 6))};
    for (const NodeId parameter : parameters) {
      const Type& type = program[parameter].type;
      drawer.input.push_back(convert(drawer.draw_word(drawer.draw_style(), type.bits, type.is_signed), type));
    }
    for (const SymbolId id : unit.refilled) drawer.add_variable(program.symbols[id].layout);
    if (attempt == 0) {
      // One call finds the variables as the program leaves them.
      std::ranges::fill(std::span(drawer.input).subspan(parameters.size()), 0);
      count = std::min(count, std::max(kFewestCalls, kWordsPerUnit / (drawer.input.size() + 1)));
    }
    if (seen.insert(drawer.input).second) inputs.push_back(std::move(drawer.input));
  }
  return inputs;
}

}  // namespace emifuzz::mutators::c
