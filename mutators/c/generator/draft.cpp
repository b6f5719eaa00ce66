#include "mutators/c/generator/draft.h"

#include <array>

namespace emifuzz::mutators::c {
namespace {

/// Returns an argument of which the compiler knows all, something or nothing.
std::string argument(Draft& caller, const std::string& parameter) {
  Terms& terms = caller.terms;
  Random& random = caller.random;
  constexpr std::array kWeights = {9, 4, 2, 2, 2, 2, 1};
  switch (random.weighted(kWeights)) {
    case 0: return parameter;
    case 1: return terms.constant();
    case 2: {
      // Only propagation reveals this constant.
      const std::string known = caller.local("int", random.one_of({"0", "1", "-1"}));
      terms.remove_variable(known);
      return fmt::format("{} + {}", known, terms.constant());
    }
    case 3: return fmt::format("{} {} {}", terms.variable(), random.one_of({"+", "-"}), terms.constant());
    case 4: return fmt::format("{} {} {}", parameter, random.one_of({"&", "|"}), terms.constant());
    case 5:
      return fmt::format("{} {} {}", terms.condition(0), random.one_of({"+", "+", "|", "*"}),
                         terms.constant());
    default: return terms.expression(1);
  }
}

}  // namespace

std::string Draft::parameter(const std::string& type) {
  const std::string name(1, static_cast<char>('a' + parameters_.size()));
  parameters_.push_back({type, name});
  terms.add_variable(name);
  return name;
}

void Draft::parameters(int least, int most) {
  for (int count = random.between(least, most); count > 0; --count) parameter(terms.type());
}

std::string Draft::local(const std::string& type, const std::string& value) {
  const std::string name = fmt::format("t{}", locals_++);
  line("{} {} = {};", type, name, value);
  if (value.find_first_of("+-*/%&|^<>") != std::string::npos && random.percent(escape_chance_)) {
    const std::string copy = file_scope_name();
    declare(fmt::format("{} {};", type, copy));
    line("{} = {};", copy, name);
  }
  terms.add_variable(name);
  return name;
}

std::string Draft::file_scope_name() { return fmt::format("{}_{}", name_, file_scope_names_++); }

void Draft::declare(const std::string& declaration) { declarations_ += declaration + "\n"; }

std::string Draft::global(const std::string& type, bool may_be_volatile) {
  const std::string name = file_scope_name();
  declare(fmt::format("{}{} {} = {};", may_be_volatile && random.percent(6) ? "volatile " : "", type, name,
                      terms.constant()));
  terms.add_variable(name);
  return name;
}

std::string Draft::array(const std::string& type, int length) {
  const std::string name = file_scope_name();
  const int noise = random.one_of({0, 30, 100});
  std::string values;
  for (int index = 0; index < length; ++index) {
    const int size = random.one_of({3, 100, 40000});
    values += index == 0 ? "" : ", ";
    values += random.percent(noise) ? fmt::format("{}", random.between(-size, size)) : terms.constant();
  }
  declare(fmt::format("{} {}[{}] = {{{}}};", type, name, length, values));
  return name;
}

std::string Draft::update(const std::string& target, int depth) {
  const char* sign = random.one_of({"=", "=", "=", "=", "+=", "+=", "-=", "^=", "|=", "&=", "*="});
  return fmt::format("{} {} {};", target, sign,
                     random.percent(20) ? terms.other_than(target) : terms.expression(depth));
}

std::string Draft::helper(const std::string& type, const std::string& parameters, const std::string& body) {
  const std::string name = file_scope_name();
  declare(fmt::format("{}static {} {}({}) {{ {} }}", random.percent(35) ? "__attribute__((noinline)) " : "",
                      type, name, parameters, body));
  return name;
}

Terms Draft::terms_over(const std::vector<std::string>& variables) const {
  Terms inner = terms.without_variables();
  for (const std::string& name : variables) inner.add_variable(name);
  return inner;
}

void Draft::add_line(std::string_view text) {
  if (text.starts_with('}')) indent_ -= 2;
  body_.append(indent_, ' ').append(text).append("\n");
  if (text.ends_with('{')) indent_ += 2;
  // Cold code matters most in a loop or a branch, and between two branches.
  const bool is_telling = indent_ > 2 || text.starts_with("if ");
  if (is_telling && !text.starts_with("switch") && random.percent(cold_chance_)) add_cold_line();
}

void Draft::add_cold_line() {
  if (never_.empty()) {
    never_ = file_scope_name();
    declare(fmt::format("int {};", never_));
  }
  cold_chance_ /= 3;
  const std::string value = parameters_.empty() ? terms.constant() : random.pick(parameters_).name;
  const std::string action = random.percent(40)   ? "return " + terms.constant()
                             : random.percent(50) ? fmt::format("{} ^= {}", never_, value)
                                                  : fmt::format("*(volatile int *)&{} = {}", never_, value);
  body_.append(indent_, ' ').append(fmt::format("if ({}) {};\n", never_, action));
}

std::string Draft::function(std::string_view head) const {
  std::string list;
  for (const auto& [type, name] : parameters_)
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", type, name);
  return fmt::format("{}({}) {{\n{}}}\n", head, list.empty() ? "void" : list, body_);
}

std::string Draft::caller_of(const std::string& helper) {
  Draft caller(name_, random);
  caller.terms = terms.without_variables();
  for (const Parameter& original : parameters_) caller.parameter(random.percent(60) ? original.type : "int");
  const auto call = [&] {
    std::string arguments;
    for (const Parameter& own : caller.parameters_)
      arguments += (arguments.empty() ? "" : ", ") + argument(caller, own.name);
    return fmt::format("{}({})", helper, arguments);
  };
  std::string result = call();
  if (random.percent(45)) {
    result = caller.local(random.percent(50) ? "int" : terms.type(), result);
    if (random.percent(20)) caller.local(terms.type(), call());
    for (int count = random.between(1, 2); count > 0; --count)
      result = fmt::format("({} {} {})", result, random.one_of({"+", "+", "-", "&", "^", "*"}),
                           caller.terms.operand());
    if (random.percent(30)) result = fmt::format("({} & {})", result, random.one_of({1, 1, 3, 128}));
    if (random.percent(50))
      result = fmt::format("{} {} {}", result, terms.comparison(), caller.terms.constant());
  }
  caller.line("return {};", result);
  return caller.function(fmt::format("{} {}", random.one_of({"int", "long long"}), name_));
}

std::string Draft::finish(const std::string& result) {
  line("return {};", result);
  const std::string type =
      random.percent(60) ? terms.type() : random.one_of({"int", "unsigned", "long long"});
  if (parameters_.empty() || random.percent(65)) return declarations_ + function(type + " " + name_);
  const std::string helper = file_scope_name();
  const char* storage = random.percent(12) ? "__attribute__((noinline)) static" : "static";
  return declarations_ + function(fmt::format("{} {} {}", storage, type, helper)) + caller_of(helper);
}

}  // namespace emifuzz::mutators::c
