#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

constexpr std::size_t kDeepestBlock = 4;

std::string any_assignment(Draft& draft) {
  Random& random = draft.random;
  const Term value = random.percent(15) ? operand(draft) : expression(draft);
  const Place place = any_place(draft, any_target(draft));
  if (random.percent(place.object->is_array() ? 70 : 45)) return assignment(draft, place, value);
  const char* name = random.one_of({"+", "+", "+", "-", "^", "|", "&", "*"});
  return assignment(draft, place, draft.arithmetic().binary(name, place.value, value));
}

}  // namespace

void statement(Draft& draft) {
  const Policy& policy = draft.policy;
  const bool may_nest = ++draft.statements < policy.statements && draft.function().depth < kDeepestBlock;
  (may_nest && draft.random.percent(policy.has_arrays() ? 18 : 35) ? policy.nesting_constructs
                                                                   : policy.constructs)
      .draw(draft.random)(draft);
  cold_code(draft);
}

void statements(Draft& draft, int least, int most) {
  for (int count = draft.random.between(least, most); count > 0; --count) statement(draft);
}

void cold_code(Draft& draft) {
  if (!draft.random.percent(draft.policy.cold_chance)) return;
  draft.policy.cold_chance /= 3;
  if (draft.never.empty()) {
    draft.never = draft.file_scope_name();
    draft.declare(fmt::format("int {} = 0;", draft.never));
  }
  // Cold code must not be the only use of a value.
  std::vector<Function::Value> values = draft.function().values;
  const int kind = draft.random.between(0, 3);
  if (kind == 0) draft.line("if ({}) return {};", draft.never, constant(draft).bare());
  if (kind == 1) draft.line("if ({0}) *(volatile int *)&{0} = 1;", draft.never);
  if (kind > 1) draft.line("if ({}) {};", draft.never, any_assignment(draft));
  draft.function().values = std::move(values);
}

std::string guard(Draft& draft, int chance) {
  return draft.random.percent(chance) ? fmt::format("if ({}) ", condition(draft).bare()) : "";
}

void define_local(Draft& draft) { define_value(draft, expression(draft)); }

void update(Draft& draft) { draft.line("{};", any_assignment(draft)); }

void guarded_update(Draft& draft) {
  const std::string head = guard(draft, 100);
  if (draft.random.percent(70)) return draft.line("{}{};", head, any_assignment(draft));
  const Term one = expression(draft, draft.random.between(0, 2));
  const Term other = draft.random.percent(50) ? near_copy(draft, one) : operand(draft);
  const Place place = any_place(draft, any_target(draft));
  draft.line("{}{};", head, assignment(draft, place, one));
  draft.line("else {};", assignment(draft, place, other));
}

/// Writes an assignment or an increment inside an expression.
void side_effect(Draft& draft) {
  Random& random = draft.random;
  const std::string test = condition(draft).text;
  if (random.percent(50))
    return draft.line("{} {} ({});", test, random.one_of({"&&", "||"}), any_assignment(draft));
  const Place place = any_place(draft, any_target(draft));
  const bool counts = place.value.text == place.lvalue && !place.type.is_boolean() && random.percent(50);
  const std::string stores = assignment(draft, place, counts ? place.value : expression(draft));
  // The value of an assignment to a wide bit-field has a type on which compilers differ.
  if (place.value.text != place.lvalue) return draft.line("{};", stores);
  const std::string step = random.one_of({"++", "--"});
  define_value(draft,
               !counts              ? stores
               : random.percent(50) ? place.lvalue + step
                                    : step + place.lvalue,
               place.type);
}

}  // namespace emifuzz::mutators::c::generator
