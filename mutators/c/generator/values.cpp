#include <algorithm>
#include <ranges>

#include "mutators/c/generator/expressions.h"
#include "mutators/c/generator/storage.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// Stores a value in a global of its own, which the harness compares.
void publish(Draft& draft, const Term& value) {
  const Type type = value.type == kLongDouble ? kDouble : value.type;
  Object& copy = new_object(draft, {element_of(type), 0, false, Storage::input});
  copy.is_hidden = true;
  draft.line("{} = {};", copy.name, value.bare());
}

/// Copies a variable to where the harness sees it. Returns the value of a scalar instead.
std::optional<Term> observe(Draft& draft, Object& object) {
  if (object.is_scalar()) return any_place(draft, object).value;
  if (object.is_array() && draft.random.percent(40))
    return place_at(draft, object, bounded(draft, object.dimensions[0] - 1)).value;
  // A structure that is never copied whole can be split into scalars.
  if (object.element.is_record() && !object.is_array() && draft.random.percent(60)) {
    Term sum = literal(0);
    for (std::size_t member = 0; member < object.element.members.size(); ++member)
      sum = form(draft, member == 0 ? "(u64)y" : "x * 3 + (u64)y",
                 {{'x', sum}, {'y', place_of(object, object.name, member).value}});
    return sum;
  }
  Object& copy = new_object(draft, {object.element, object.dimensions.size(), false, Storage::input});
  copy.is_hidden = true;
  copy.dimensions = object.dimensions;
  if (object.is_array()) {
    draft.line("for (int i = 0; i < {}; i++) {}[i] = {}[i];", object.dimensions[0], copy.name, object.name);
  } else {
    draft.line("{} = {};", copy.name, object.name);
  }
  return std::nullopt;
}

}  // namespace

Term define_value(Draft& draft, const std::string& text, Type type) {
  const Term value = unknown(draft.local_name('t'), type);
  draft.line("{} {} = {};", type.spelling(), value.text, text);
  draft.function().values.push_back({value});
  return value;
}

Term name_value(Draft& draft, const Term& value, Type type) {
  const Term held = draft.arithmetic().cast(type, value);
  define_value(draft, (held.type == value.type ? value : held.operands().front()).bare(), held.type);
  Term& name = draft.function().values.back().term;
  name.possible = held.possible;
  name.usual = held.usual;
  name.fraction_bits = held.fraction_bits;
  draft.function().values.back().is_used = true;
  return name;
}

Term define_value(Draft& draft, const Term& value, std::optional<Type> type) {
  const Term result = name_value(draft, value, type ? *type : palette_type(draft));
  draft.function().values.back().is_used = false;
  if (!value.is_leaf() && draft.function().loops.empty() && draft.random.percent(draft.policy.escape_chance))
    publish(draft, result);
  return result;
}

Term opaque(Draft& draft, const Term& value) {
  Term copy = value;
  copy.parts = nullptr;
  copy.operation.clear();
  copy.text = draft.local_name('n');
  const std::string hidden = draft.local_name('v');
  draft.line("volatile {} {} = {};", value.type.spelling(), hidden, value.bare());
  draft.line("{} {} = {};", value.type.spelling(), copy.text, hidden);
  return copy;
}

Term global_constant(Draft& draft, int value) {
  Object& global = new_object(draft, {element_of(kInt), 0, false, Storage::global});
  global.initializer = std::to_string(value);
  global.possible = global.usual = literal(value).possible;
  global.is_hidden = true;
  return any_place(draft, global).value;
}

void use_values(Draft& draft, std::size_t first) {
  std::vector<Function::Value>& values = draft.function().values;
  for (std::size_t index = values.size(); index-- > first;) {
    if (std::exchange(values[index].is_used, true)) continue;
    const Term value = values[index].term;
    const Place place = any_place(draft, any_target(draft));
    // A scalar would forget all turns of a loop but the last.
    const bool keeps_all = place.object->is_array() || draft.random.percent(draft.turns() > 1 ? 15 : 60);
    draft.line("{};", assignment(draft, place,
                                 keeps_all ? value
                                           : draft.arithmetic().binary(
                                                 draft.random.one_of({"+", "+", "^", "|", "-"}), place.value,
                                                 value)));
  }
}

Term write_return(Draft& draft) {
  Function& function = draft.function();
  std::vector<Term> results;
  std::vector<Object*> unseen = function.own;
  for (Object& object : draft.objects)
    if (!draft.is_in_helper() &&
        (object.storage == Storage::file_static ||
         (object.storage == Storage::global && object.element.type() == kLongDouble)))
      unseen.push_back(&object);
  for (Object* object : unseen)
    if (object->is_written && !object->is_pointer)
      if (const std::optional<Term> value = observe(draft, *object)) results.push_back(*value);
  for (Function::Value& value : function.values)
    if (!std::exchange(value.is_used, true)) results.push_back(value.term);

  if (!results.empty() && (results.back().type.is_plain() || draft.is_in_helper()) &&
      results.back().type.bits > function.result.bits && draft.random.percent(70))
    function.result = results.back().type;
  std::optional<Term> result;
  for (const Term& value : results | std::views::reverse) {
    const bool fits =
        value.type == function.result ||
        (value.type.is_plain() && (value.type.bits <= function.result.bits || &value == &results.back()));
    if (!fits || (result && (value.type.is_floating() || draft.random.percent(60)))) {
      publish(draft, value);
    } else {
      result = result ? draft.arithmetic().binary(
                            draft.random.percent(70) ? "+" : "^",
                            draft.arithmetic().cast(result->type.promoted().with_sign(false), *result), value)
                      : value;
    }
  }
  draft.line("return {};", result.value_or(literal(0)).bare());
  return draft.arithmetic().cast(function.result, result.value_or(literal(0)));
}

}  // namespace emifuzz::mutators::c::generator
