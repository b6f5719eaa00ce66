#include "mutators/c/generator/draft.h"

#include <fmt/ranges.h>

#include "mutators/c/generator/storage.h"

namespace emifuzz::mutators::c::generator {

std::string Object::declaration() const {
  const bool is_static = storage == Storage::file_static || storage == Storage::local_static;
  // The harness must fork for each call of a unit with a static variable, unless that is constant.
  const bool is_const = is_static && !is_writable && !is_written && !is_pointer;
  std::string text = fmt::format("{}{}{}{} ", is_static ? "static " : "", is_const ? "const " : "",
                                 is_volatile ? "volatile " : "", element.spelling);
  text += is_pointer ? fmt::format("*{}{}", is_restrict ? "__restrict " : "", name) : name;
  if (!is_pointer)
    for (const int length : dimensions) text += fmt::format("[{}]", length);
  return initializer.empty() ? text : text + " = " + initializer;
}

void Object::require(std::size_t dimension, int length) {
  dimensions[dimension] = std::max(dimensions[dimension], length);
  for (const Target& target : targets) target.object->require(0, length + target.offset);
}

void Object::point_at(Target target) {
  targets.push_back(target);
  if (target.object->is_array()) target.object->require(0, (is_array() ? dimensions[0] : 1) + target.offset);
  if (is_written) target.object->mark_written();
}

void Object::mark_written() {
  is_written = true;
  for (const Target& target : targets) target.object->mark_written();
}

Draft::Draft(std::string name, Policy weights, Random& source)
    : random(source), policy(std::move(weights)), name_(std::move(name)) {
  const Type& type = random.pick(policy.types);
  functions_.push_back(
      {name_, type.is_plain() && random.percent(60) ? type : random.one_of({kInt, kUnsigned, kLongLong})});
}

int Draft::turns() const {
  int product = 1;
  for (const Function& caller : functions_)
    for (const Loop& loop : caller.loops) product *= loop.turns;
  return product;
}

Arithmetic Draft::arithmetic() const {
  using enum Arithmetic::Caution;
  return {turns() > 6 ? std::max(policy.caution, if_undefined_on_small_inputs) : policy.caution,
          policy.has(Extension::generic_builtins)};
}

std::string Draft::file_scope_name() { return fmt::format("{}_{}", name_, names_++); }

std::string Draft::local_name(char letter) { return fmt::format("{}{}", letter, names_++); }

void Draft::block(std::string_view head, const Body& body, std::string_view tail) {
  Function& own = function();
  const auto [values, terms, conditions] =
      std::tuple(own.values.size(), own.recent_terms.size(), own.recent_conditions.size());
  line("{}{}{{", head, head.empty() ? "" : " ");
  ++own.depth;
  body();
  use_values(*this, values);
  own.values.resize(values);
  own.recent_terms.resize(terms);
  own.recent_conditions.resize(conditions);
  --own.depth;
  line("}}{}", tail);
}

void Draft::begin_helper() {
  functions_.push_back({file_scope_name(), random.percent(75) ? random.pick(policy.types) : kInt});
}

Function Draft::end_function(std::string_view specifiers) {
  Function ended = std::move(function());
  functions_.pop_back();
  std::vector<std::string> parameters;
  std::string variables;
  for (const Object* object : ended.own) {
    if (object->storage == Storage::parameter) parameters.push_back(object->declaration());
    if (object->storage != Storage::parameter) variables += "  " + object->declaration() + ";\n";
  }
  if (parameters.empty()) parameters.emplace_back("void");
  define(fmt::format("{}{} {}({}) {{\n{}{}}}", specifiers, ended.result.spelling(), ended.name,
                     fmt::join(parameters, ", "), variables, ended.body));
  return ended;
}

std::string Draft::text() const {
  std::string variables;
  for (const Object& object : objects)
    if (object.is_at_file_scope()) variables += object.declaration() + ";\n";
  return declarations_ + variables + definitions_;
}

}  // namespace emifuzz::mutators::c::generator
