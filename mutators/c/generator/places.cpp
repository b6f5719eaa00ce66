#include <algorithm>
#include <bit>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/expressions.h"
#include "mutators/c/generator/storage.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// An array grows up to about this many words, which the harness still refills.
constexpr int kMostWords = 560;

std::vector<Term> counters_of(Draft& draft) {
  std::vector<Term> counters;
  for (const Loop& loop : draft.function().loops)
    if (loop.counter) counters.push_back(*loop.counter);
  return counters;
}

/// Returns a subscript by one of the policy's patterns. In them, i and j are the counters of two loops, e is
/// the last value of i, and w is one more. The constant s is a stride and o an offset, v is a small value
/// that the compiler cannot know, and x is computed from the data.
Term subscript(Draft& draft, const Term& own, const Term& other) {
  Random& random = draft.random;
  const std::string_view pattern = random.pick(draft.policy.subscripts);
  if (own.text == other.text && mentions(pattern, "j")) return own;
  if (pattern == "x") {
    const std::vector<std::string_view> kept = std::exchange(draft.policy.subscripts, {"i"});
    const Term value = draft.arithmetic().cast(random.percent(70) ? kInt : kLongLong, variable(draft));
    draft.policy.subscripts = kept;
    return form(draft, "x & k", {{'x', value}, {'k', literal(random.one_of({3, 7, 15, 31}))}});
  }
  // The stride is the same throughout a unit, so that neighbouring accesses form a group.
  const int stride = std::array{2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 8}.at(
      static_cast<std::size_t>(std::abs(draft.policy.constants.front() % 11)));
  // No array is longer than this, so a subscript by a greater counter is wrapped around anyway.
  const auto last = static_cast<std::int64_t>(std::min<long double>(own.possible.high, kMostWords));
  Bindings parts = {{'i', own},
                    {'j', other},
                    {'e', literal(last)},
                    {'w', literal(last + 1)},
                    {'s', literal(stride)},
                    {'o', literal(random.between(0, stride - (random.percent(85) ? 1 : 0)))}};
  if (mentions(pattern, "v")) parts.emplace('v', global_constant(draft, random.one_of({0, 1, 1, 1, 2, 3})));
  const bool has_no_offset = pattern.ends_with(" + o") && parts.at('o').text == "0";
  return form(draft, has_no_offset ? pattern.substr(0, pattern.size() - 4) : pattern, parts);
}

Term wrapped(Draft& draft, const Term& index, int length) {
  const Bindings parts = {{'x', index}, {'k', literal(length - 1)}, {'m', literal(length)}};
  if (index.is_constant()) return literal(static_cast<std::int64_t>(index.possible.magnitude()) % length);
  return form(draft, std::has_single_bit(static_cast<unsigned>(length)) ? "(i32)x & k" : "(u32)x % m", parts);
}

/// Grows an array to hold an index, or else makes the index fit. Returns it in brackets.
std::string fitted(Draft& draft, Object& array, std::size_t dimension, Term index) {
  int words = 0;
  for (const Member& member : array.element.members)
    words += std::max(array.element.lanes, 1) * ((member.type.bits + 63) / 64);
  for (std::size_t other = 0; other < array.dimensions.size(); ++other)
    if (other != dimension) words *= std::max(array.dimensions[other], 4);
  const int most = std::max({kMostWords / words, array.dimensions[dimension], 4});
  if (index.possible.low < 0 && index.possible.low > -most)
    index = draft.arithmetic().binary("+", index, literal(static_cast<std::int64_t>(-index.possible.low)));
  if (index.type.is_floating() || !index.possible.is_within({0, most - 1.0L}))
    index = wrapped(draft, index, std::min(most, draft.random.one_of({4, 5, 8, 16})));
  array.require(dimension, static_cast<int>(index.possible.high) + 1);
  return "[" + index.bare() + "]";
}

Term any_index(Draft& draft, std::size_t loops_out) {
  const std::vector<Term> counters = counters_of(draft);
  if (counters.empty())
    return draft.random.percent(70) || !draft.only.empty() ? literal(draft.random.between(0, 3))
                                                           : bounded(draft, 3);
  const auto counter = [&](std::size_t out) {
    return counters[counters.size() - 1 - (out % counters.size())];
  };
  return subscript(draft, counter(loops_out), counter(loops_out + 1));
}

std::string lane_at(Draft& draft, const Object& vector, const Term& index) {
  const bool fits = index.possible.is_within({0, vector.element.lanes - 1.0L}) && index.type.is_plain();
  return "[" + (fits ? index : wrapped(draft, index, vector.element.lanes)).bare() + "]";
}

/// Says how a term grows if it is assigned to the object again and again.
enum class Growth : std::uint8_t { none, linear, explosive };

Growth growth_of(const Term& term, const Object* object) {
  if (term.is_leaf()) return term.object == object ? Growth::linear : Growth::none;
  if (term.possible.magnitude() <= 1) return Growth::none;
  Growth most = Growth::none;
  int growing = 0;
  for (const Term& operand : term.operands()) {
    const Growth growth = growth_of(operand, object);
    most = std::max(most, growth);
    growing += growth == Growth::none ? 0 : 1;
  }
  const bool compounds =
      is_among(term.operation, {"*", "<<"}) || (growing > 1 && is_among(term.operation, {"+", "-"}));
  return growing > 0 && compounds ? Growth::explosive : most;
}

/// Returns the value as it must be written, given that the next turns see what it has stored.
Term for_all_turns(Draft& draft, const Place& place, const Term& value) {
  Object& object = *place.object;
  const Growth growth = draft.turns() > 1 ? growth_of(value, &object) : Growth::none;
  if (growth == Growth::none || place.type.is_floating()) return value;
  const long double reach = growth == Growth::linear
                                ? value.usual.magnitude() * draft.turns()
                                : std::pow(value.usual.magnitude(), std::min(draft.turns(), 16));
  object.usual = object.usual.with(Interval{-reach, reach}.clipped_to(place.type.limits()));
  return draft.arithmetic().rebuilt(value, [&](const Term& part) -> std::optional<Term> {
    if (part.object != &object) return std::nullopt;
    Term grown = part;
    grown.usual = object.usual.clipped_to(part.possible);
    return grown;
  });
}

/// Returns an object of the kind that suits this statement. Once there are `enough`, it is one of them.
Object& any_object(Draft& draft, bool is_writable) {
  Random& random = draft.random;
  const Policy& policy = draft.policy;
  const bool is_in_loop = !counters_of(draft).empty();
  const std::vector<Object*>& walkers = draft.function().walkers;
  if (!walkers.empty() && random.percent(55)) return *random.pick(walkers);
  const bool wants_array = random.percent(is_in_loop ? policy.array_chance : policy.array_chance / 5);
  const std::vector<Object*> known = objects_in_scope(draft, [&](const Object& object) {
    return object.is_array() == wants_array && (object.is_writable || !is_writable);
  });
  const int enough = is_writable ? 2 : wants_array ? policy.arrays : policy.variables;
  // A unit that read only constants would have nothing left to optimise.
  const auto counted = std::ranges::count_if(known, [&](const Object* object) {
    return is_writable || object->is_pointer || object->storage == Storage::parameter ||
           object->storage == Storage::input || object->element.is_record();
  });
  const bool is_full = std::ssize(known) >= enough + 2;
  const bool must_be_new =
      counted == 0 || (is_writable && is_in_loop && wants_array && !random.percent(policy.feedback_chance));
  if (!must_be_new && (counted >= enough || is_full || random.percent(is_writable || wants_array ? 20 : 8)))
    return *random.pick(known);
  const std::size_t dimensions = !wants_array                                                            ? 0
                                 : counters_of(draft).size() > 1 && random.percent(policy.matrix_chance) ? 2
                                                                                                         : 1;
  Object& object = new_object(
      draft, {.dimensions = dimensions,
              .is_writable = is_writable || (wants_array && random.percent(policy.feedback_chance))});
  object.is_hidden = is_writable && is_in_loop && !random.percent(policy.feedback_chance);
  return object;
}

}  // namespace

std::string any_element(Draft& draft, Object& object) {
  std::string text = object.lvalue();
  // A walking pointer has a fixed few elements ahead of it.
  if (is_among(&object, draft.function().walkers))
    return fmt::format("{}[{}]", text, draft.random.between(0, object.dimensions[0] - 1));
  const bool is_transposed = object.dimensions.size() > 1 && draft.policy.constants.front() % 3 == 0;
  for (std::size_t dimension = 0; dimension < object.dimensions.size(); ++dimension) {
    const std::size_t loops_out = is_transposed ? dimension : object.dimensions.size() - 1 - dimension;
    text +=
        fitted(draft, object, dimension, any_index(draft, loops_out + (draft.random.percent(12) ? 1 : 0)));
  }
  return text;
}

Place place_of(Object& object, const std::string& element, std::size_t member) {
  const auto& [path, type, width] = object.element.members[member];
  Place place{&object, element + path, type, unknown(element + path, type)};
  Term& value = place.value;
  const Interval limits =
      width == 0 ? type.limits() : Type{width, type.is_signed, Type::Sort::bit_precise}.limits();
  value.possible = object.possible.clipped_to(limits);
  value.usual = object.usual.clipped_to(value.possible);
  value.object = &object;
  if (type.is_floating() && !object.is_writable && object.storage == Storage::input) value.fraction_bits = 2;
  // Compilers differ on the type of a bit-field, unless it is narrow and declared `int`.
  if (width != 0 && type.bits == 32 && type.is_plain()) {
    value.type = kInt;
  } else if (width != 0) {
    value.text = fmt::format("(({}){})", type.spelling(), value.text);
  }
  return place;
}

Place any_place(Draft& draft, Object& object) {
  Random& random = draft.random;
  std::string element = any_element(draft, object);
  if (const int lanes = object.element.lanes; lanes > 0)
    element += lane_at(draft, object,
                       !counters_of(draft).empty() && random.percent(50) ? counters_of(draft).back()
                       : random.percent(85) ? literal(random.between(0, lanes - 1))
                                            : bounded(draft, lanes - 1));
  return place_of(object, element, random.below(object.element.members.size()));
}

Place place_at(Draft& draft, Object& object, const Term& index, std::size_t member) {
  return place_of(
      object,
      object.lvalue() + (object.is_array() ? fitted(draft, object, 0, index) : lane_at(draft, object, index)),
      member);
}

Object& any_source(Draft& draft) { return any_object(draft, false); }

Object& any_target(Draft& draft) { return any_object(draft, true); }

Place new_accumulator(Draft& draft, std::optional<Type> type) {
  Object& object =
      new_object(draft, {.element = element_of(type ? *type : palette_type(draft)), .is_writable = true});
  object.is_hidden =
      !draft.function().loops.empty() && !draft.random.percent(draft.policy.feedback_chance / 2);
  return any_place(draft, object);
}

std::string assignment(Draft& draft, const Place& place, const Term& value) {
  const Term grown = for_all_turns(draft, place, value);
  const Term held = draft.arithmetic().cast(place.type, grown);
  place.object->mark_written();
  place.object->usual = place.object->usual.with(held.usual);
  // The assignment itself makes the last conversion, but no sanitizer sees a float overflow a bit-field.
  const bool needs_cast = grown.type.is_floating() && place.object->element.is_record();
  const Term& right = grown.type == place.type || needs_cast ? held : held.operands().front();
  const bool is_compound = right.operands().size() == 2 && right.operands()[0].text == place.lvalue &&
                           is_among(right.operation, {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"});
  if (is_compound) return fmt::format("{} {}= {}", place.lvalue, right.operation, right.operands()[1].bare());
  return fmt::format("{} = {}", place.lvalue, right.bare());
}

}  // namespace emifuzz::mutators::c::generator
