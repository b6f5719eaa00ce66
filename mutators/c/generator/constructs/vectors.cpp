#include <algorithm>
#include <bit>

#include <fmt/ranges.h>

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// A `VectorWriter` writes expressions on whole vectors. No sanitizer watches their lanes, so each is defined
/// for all values: signed lanes are added as unsigned ones, and counts and divisors are in range.
class VectorWriter {
 public:
  explicit VectorWriter(Draft& draft) : draft_(draft) {
    for (int count = random_.between(2, 4); count > 0; --count)
      operations_.push_back(random_.one_of(
          {&VectorWriter::arithmetic, &VectorWriter::arithmetic, &VectorWriter::bitwise, &VectorWriter::shift,
           &VectorWriter::division, &VectorWriter::mask, &VectorWriter::blend, &VectorWriter::shuffle,
           &VectorWriter::shuffle, &VectorWriter::conversion, &VectorWriter::gather}));
  }

  /// The text has exactly this type, and is one operand as it stands.
  std::string expression(const Element& type, int depth) {
    if (depth <= 0) return leaf(type);
    const Operation operation = random_.pick(operations_);
    const bool takes_floats = operation == &VectorWriter::shuffle || operation == &VectorWriter::conversion ||
                              operation == &VectorWriter::gather || operation == &VectorWriter::blend;
    return (this->*(takes_floats || !type.type().is_floating() ? operation : &VectorWriter::arithmetic))(
        type, depth);
  }

  Object& object(const Element& type, bool is_writable) {
    const std::vector<Object*> known = objects_in_scope(draft_, [&](const Object& other) {
      return other.element.spelling == type.spelling && (other.is_writable || !is_writable);
    });
    if (!known.empty() && random_.percent(known.size() > 2 ? 95 : 55)) return *random_.pick(known);
    const bool is_array =
        draft_.policy.has_arrays() && !draft_.function().loops.empty() && random_.percent(50);
    return new_object(draft_, {type, is_array ? 1U : 0U, is_writable,
                               is_array ? std::optional(Storage::input) : std::nullopt});
  }

 private:
  using Operation = std::string (VectorWriter::*)(const Element&, int);

  Element like(const Element& type, const Type& lane) { return vector_of(draft_, lane, type.lanes); }
  static std::string as(const Element& type, const std::string& text) {
    return fmt::format("(({}){})", type.spelling, text);
  }

  template <typename Lane>
  std::string made_of(const Element& type, Lane lane) {
    std::vector<std::string> lanes;
    for (int place = 0; place < type.lanes; ++place)
      lanes.push_back(draft_.arithmetic().cast(type.type(), lane(place)).bare());
    return fmt::format("(({}){{{}}})", type.spelling, fmt::join(lanes, ", "));
  }

  /// Returns constants that are all alike, nearly so, or repeat.
  template <typename Draw>
  std::string constants(const Element& type, Draw draw) {
    const std::array<Term, 2> pair = {draw(), draw()};
    const int style = random_.between(0, 4);
    return made_of(type, [&](int place) {
      return style < 2                           ? pair[0]
             : style == 2                        ? pair.at(static_cast<std::size_t>(place % 2))
             : style == 3 && random_.percent(80) ? pair[0]
                                                 : draw();
    });
  }

  std::string leaf(const Element& type) { return any_element(draft_, object(type, false)); }

  std::string second(const Element& type, int depth) {
    if (!random_.percent(draft_.policy.constant_chance))
      return expression(type, random_.between(0, depth - 1));
    return constants(type, [&] {
      return random_.percent(25) ? literal(random_.one_of({0, -1})) : constant_for(draft_, type.type());
    });
  }

  std::string arithmetic(const Element& type, int depth) {
    const Type lane = type.type();
    const Element wrapping = lane.is_floating() ? type : like(type, lane.with_sign(false));
    const std::string left = as(wrapping, expression(type, depth - 1));
    if (random_.percent(12)) return as(type, "-" + left);
    const char* name = lane.is_floating() ? random_.one_of({"+", "-"}) : random_.one_of({"+", "-", "*"});
    const std::string right = random_.percent(20)
                                  ? draft_.arithmetic().cast(wrapping.type(), variable(draft_)).text
                                  : as(wrapping, second(type, depth));
    return as(type, fmt::format("({} {} {})", left, name, right));
  }

  std::string bitwise(const Element& type, int depth) {
    const std::string left = expression(type, depth - 1);
    if (random_.percent(15)) return "(~" + left + ")";
    const std::string right = second(type, depth);
    return fmt::format("({} {} {})", left, random_.one_of({"&", "|", "^", "& ~"}), right);
  }

  std::string shift(const Element& type, int depth) {
    const int bits = type.type().bits;
    const Element plain = like(type, type.type().with_sign(false));
    const int count =
        random_.percent(40) ? random_.one_of({1, bits / 2, bits - 1}) : random_.between(1, bits - 1);
    const int kind = random_.between(0, 6);
    if (kind == 0)
      return as(type, fmt::format("({0} << {1} | {0} >> {2})",
                                  as(plain, expression(type, std::min(depth - 1, 1))), count, bits - count));
    const Element& own = kind < 4 ? plain : type;
    const std::string value = as(own, expression(type, depth - 1));
    const std::string by =
        random_.percent(55)
            ? std::to_string(count)
            : fmt::format("({} & {})",
                          random_.percent(35) ? draft_.arithmetic().cast(own.type(), variable(draft_)).text
                                              : as(own, second(type, 1)),
                          bits - 1);
    return as(type, fmt::format("({} {} {})", value, kind < 3 ? "<<" : ">>", by));
  }

  std::string division(const Element& type, int depth) {
    const std::string value = expression(type, depth - 1);
    const std::string divisors =
        constants(type, [&] { return literal(random_.one_of({1, 2, 3, 4, 7, 8, 10, 64, 127})); });
    return fmt::format("({} {} {})", value, random_.one_of({"/", "%"}), divisors);
  }

  std::string mask(const Element& type, int depth) {
    const Element compared =
        random_.percent(80) ? type : like(type, type.type().with_sign(!type.type().is_signed));
    const std::string left = expression(compared, depth - 1);
    const std::string right = second(compared, depth);
    return as(type, fmt::format("({} {} {})", left, any_comparison(draft_), right));
  }

  /// Chooses lane by lane, often between the two vectors that it compares.
  std::string blend(const Element& type, int depth) {
    const Element bits = like(type, {type.type().bits, true});
    const std::string yes = expression(type, std::min(depth - 1, 1));
    const std::string no = second(type, 1);
    const std::string test = random_.percent(60)
                                 ? as(bits, fmt::format("({} {} {})", yes, any_comparison(draft_), no))
                                 : mask(bits, 1);
    return as(type, fmt::format("(({0} & {2}) | ({1} & ~{2}))", as(bits, yes), as(bits, no), test));
  }

  std::string shuffle(const Element& type, int depth) {
    if (!draft_.policy.has(Extension::shuffles)) return gather(type, depth);
    const int wanted =
        random_.one_of({type.lanes, type.lanes, type.lanes, type.lanes, type.lanes / 2, type.lanes * 2});
    const Element from =
        wanted < 2 || wanted * type.type().bits > 512 ? type : vector_of(draft_, type.type(), wanted);
    const int size = from.lanes;
    const int style = random_.between(0, 8);
    const int turn = random_.between(1, size);
    const int stray_chance = random_.one_of({0, 0, 10});
    std::vector<int> indices;
    for (int place = 0; place < type.lanes; ++place) {
      const std::array regular = {size - 1 - (place % size),
                                  place ^ turn,
                                  place + turn,
                                  (place / 2) + (place % 2 * size) + (turn % 2 * size / 2),
                                  (2 * place) + (turn % 2),
                                  turn,
                                  place + (random_.percent(50) ? size : 0),
                                  random_.between(0, size - 1),
                                  random_.between(0, (2 * size) - 1)};
      indices.push_back(regular.at(static_cast<std::size_t>(random_.percent(stray_chance) ? 8 : style)) %
                        (2 * size));
    }
    const std::string first = expression(from, depth - 1);
    return as(type, fmt::format("__builtin_shufflevector({}, {}, {})", first, second(from, depth),
                                fmt::join(indices, ", ")));
  }

  /// Converts from other integer lanes, or reads their bytes in another width.
  std::string conversion(const Element& type, int depth) {
    const Type lane = any_plain_type(random_).with_sign(random_.percent(50));
    const int lanes = type.lanes * type.type().bits / lane.bits;
    if (lanes > 1 && !type.type().is_floating() && draft_.policy.has(Extension::same_machine) &&
        random_.percent(35))
      return as(type, expression(vector_of(draft_, lane, lanes), depth - 1));
    if (lane.bits * type.lanes > 1024) return leaf(type);
    return fmt::format("__builtin_convertvector({}, {})", expression(like(type, lane), depth - 1),
                       type.spelling);
  }

  /// Builds a vector from scalars, which are mostly the lanes of others.
  std::string gather(const Element& type, int depth) {
    if (type.lanes > 16) return leaf(type);
    Object& source = object(random_.percent(70) ? type : any_vector(draft_), false);
    const std::string element = any_element(draft_, source);
    const int twist = random_.between(0, type.lanes - 1);
    const int scalar_chance = random_.one_of({0, 25, 100});
    const Term shape = expression_over(draft_, {unknown("@", source.element.type())},
                                       type.lanes <= 8 && random_.percent(40) ? std::min(depth, 1) : 0);
    return made_of(type, [&](int place) {
      if (random_.percent(scalar_chance)) return random_.percent(30) ? literal(0) : operand(draft_);
      const Term lane =
          place_of(source, fmt::format("{}[{}]", element, (place ^ twist) % source.element.lanes), 0).value;
      return draft_.arithmetic().rebuilt(
          shape, [&](const Term& part) { return part.text == "@" ? std::optional(lane) : std::nullopt; });
    });
  }

  Draft& draft_;
  Random& random_ = draft_.random;
  std::vector<Operation> operations_;
};

}  // namespace

void vector_operation(Draft& draft) {
  Random& random = draft.random;
  VectorWriter writer(draft);
  const Element type = any_vector(draft);
  const std::string value = writer.expression(type, random.between(1, 3));
  Object& target = writer.object(type, true);
  const std::string element = any_element(draft, target);
  draft.line("{}{} = {};", guard(draft, 10), element, value);
  target.mark_written();
  target.usual = target.possible;
  if (type.lanes > 16 || type.type().is_floating() || random.percent(80)) return;
  const std::string_view join = random.one_of({"+", "+", "|", "&", "^"});
  Term total = place_of(target, element + "[0]", 0).value;
  for (int lane = 1; lane < type.lanes; ++lane)
    total = draft.arithmetic().binary(join, total,
                                      place_of(target, fmt::format("{}[{}]", element, lane), 0).value);
  define_value(draft, total);
}

}  // namespace emifuzz::mutators::c::generator
