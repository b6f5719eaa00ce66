#include <fmt/ranges.h>

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// Returns an argument of which the compiler knows all, something or nothing.
Term scalar_argument(Draft& draft, const Type& type) {
  const Choices<std::string_view> forms = {{"x", 12},    {"k", 5},     {"x + k", 2}, {"x - k", 1},
                                           {"x & k", 1}, {"x | k", 1}, {"d + k", 1}, {"d * k", 1}};
  Term value = draft.random.percent(6) ? expression(draft, 1) : form(draft, forms.draw(draft.random));
  if (value.is_constant() && draft.random.percent(25)) {
    // Only propagation reveals this constant.
    const Term known = name_value(draft, literal(draft.random.between(-1, 1)), kInt);
    value = draft.arithmetic().binary("+", known, value);
  }
  return value.type.is_floating() || type.is_floating() ? draft.arithmetic().cast(type, value) : value;
}

std::string argument_for(Draft& draft, Object& parameter) {
  if (parameter.is_pointer) {
    const Object::Target target = target_for(draft, parameter);
    parameter.point_at(target);
    return address_of(target, parameter);
  }
  if (parameter.is_scalar()) return scalar_argument(draft, parameter.element.type()).bare();
  const std::vector<Object*> fitting = objects_in_scope(
      draft, [&](const Object& object) { return object.element.spelling == parameter.element.spelling; });
  return any_element(draft,
                     fitting.empty() ? new_object(draft, {parameter.element}) : *draft.random.pick(fitting));
}

std::string_view any_specifiers(Draft& draft) {
  if (!draft.policy.has(Extension::gnu)) return draft.random.percent(70) ? "static " : "";
  const Choices<std::string_view> specifiers = {{"static ", 9},
                                                {"static inline ", 2},
                                                {"", 2},
                                                {"__attribute__((noinline)) static ", 5},
                                                {"__attribute__((noinline)) ", 2}};
  return specifiers.draw(draft.random);
}

/// Ends a helper and calls it. With several calls, what is known of their arguments must be merged.
void end_and_call(Draft& draft, const Term& returned, int calls) {
  const Function helper = draft.end_function(any_specifiers(draft));
  std::vector<std::string> arguments;
  for (; calls > 0; --calls) {
    std::size_t position = 0;
    for (Object* parameter : helper.own) {
      if (parameter->storage != Storage::parameter) continue;
      if (position == arguments.size()) {
        arguments.push_back(argument_for(draft, *parameter));
      } else if (draft.random.percent(70)) {
        arguments[position] = argument_for(draft, *parameter);
      }
      ++position;
    }
    const std::string text = fmt::format("{}({})", helper.name, fmt::join(arguments, ", "));
    if (returned.possible.magnitude() == 0 && helper.body.find("return") == helper.body.rfind("return")) {
      draft.line("{};", text);
      continue;
    }
    define_value(draft, text, helper.result);
    draft.function().values.back().term.usual = returned.usual;
  }
}

}  // namespace

void call_around(Draft& draft, const Body& body) {
  draft.begin_helper();
  body();
  end_and_call(
      draft, write_return(draft),
      draft.policy.has_arrays() ? draft.random.one_of({1, 1, 1, 1, 2}) : draft.random.one_of({1, 1, 2, 3}));
}

void call(Draft& draft) {
  call_around(draft, [&] {
    if (draft.random.percent(30)) leave(draft);
    statements(draft, 0, 2);
    define_value(draft, expression(draft, draft.random.between(0, 2)));
  });
}

/// Writes a helper that calls itself. An optimiser may make a loop of it, with an accumulator.
void recursion(Draft& draft) {
  Random& random = draft.random;
  draft.begin_helper();
  Function& function = draft.function();
  const int most = random.between(2, 6);
  Object& depth = new_object(draft, {element_of(kInt), 0, false, Storage::parameter});
  depth.is_pointer = depth.is_restrict = false;
  const Term level = any_place(draft, depth).value;
  draft.line("if ({} {} || {} > {}) return {};", level.text, random.one_of({"<= 0", "< 1", "< 0"}),
             level.text, most, draft.arithmetic().cast(function.result, operand(draft)).bare());
  statements(draft, 0, 2);

  // The calls must know every parameter, so their terms come first.
  struct Way {
    std::string guard;
    Term other;
    std::string_view operation;
  };
  std::vector<Way> ways;
  const std::string_view operation = random.one_of({"+", "+", "+", "-", "*", "^", "|", ""});
  for (int count = random.between(1, 3); count > 0; --count)
    ways.push_back(
        {count == 1
             ? ""
             : fmt::format("if ({}) ",
                           (random.percent(50) ? form(draft, "x == k",
                                                      {{'x', level}, {'k', literal(random.between(1, most))}})
                                               : condition(draft))
                               .bare()),
         random.percent(60) ? operand(draft) : expression(draft, 1),
         random.percent(70) ? operation : sibling_operator("+", random)});
  function.is_sealed = true;
  for (const Way& way : ways) {
    draft.block(way.guard.substr(0, way.guard.size() - 1), [&] {
      std::vector<std::string> arguments;
      for (Object* parameter : std::vector(function.own)) {
        if (parameter->storage != Storage::parameter) continue;
        const bool changes = parameter->is_scalar() && !parameter->is_pointer && random.percent(50);
        arguments.push_back(
            parameter == &depth ? level.text + random.one_of({" - 1", " - 1", " - 2"})
            : changes           ? draft.arithmetic()
                            .cast(parameter->element.type(), expression(draft, random.between(0, 1)))
                            .bare()
                      : parameter->name);
      }
      const Term inner = define_value(draft, fmt::format("{}({})", function.name, fmt::join(arguments, ", ")),
                                      function.result);
      function.values.back().is_used = true;
      const Term result =
          way.operation.empty() ? inner : draft.arithmetic().binary(way.operation, inner, way.other);
      draft.line("return {};", draft.arithmetic().cast(function.result, result).bare());
    });
  }
  draft.line("return 0;");
  end_and_call(draft, unknown("", function.result), 1);
}

/// Writes calls through pointers and structures, whose targets an optimiser may come to know.
void dispatch(Draft& draft) {
  Random& random = draft.random;
  const Type own = palette_type(draft);
  const std::string type = own.spelling();
  const auto helper = [&](const std::string& parameters, const std::string& body) {
    const std::string name = draft.file_scope_name();
    draft.define(fmt::format("{}{} {}({}) {{ {} }}", any_specifiers(draft), type, name, parameters, body));
    return name;
  };
  std::string body;
  const auto callee = [&] {
    const auto value = [&] {
      return draft.arithmetic()
          .cast(own, expression_over(draft, {unknown("x", own), unknown("(*p)", own)}, 1))
          .bare();
    };
    // Equal functions invite merging.
    if (body.empty() || random.percent(70)) {
      body = random.percent(50) ? fmt::format("*p = {}; ", value()) : "";
      body += fmt::format("return {};", value());
    }
    return helper(fmt::format("{0} x, {0} *p", type), body);
  };
  const std::string first = callee();
  const std::string second = callee();
  const std::string record = "struct " + draft.file_scope_name();
  draft.declare(fmt::format("{0} {{ {1} (*run)({1}, {1} *); {1} value; }};", record, type));
  const bool by_value = random.percent(35);
  const char* dot = by_value ? "." : "->";
  const std::string twice =
      random.percent(40) ? fmt::format("if (x > 0) j{0}run = {1}; x = j{0}run(x, &j{0}value); ", dot, second)
                         : "";
  const std::string apply = helper(fmt::format("{} {}j, {} x", record, by_value ? "" : "*", type),
                                   fmt::format("{1}return j{0}run(x, &j{0}value);", dot, twice));
  const auto target = [&] {
    return random.percent(30) ? fmt::format("{} ? {} : {}", condition(draft, 0).text, first, second)
                              : random.one_of({first, second});
  };
  const auto argument = [&] { return draft.arithmetic().cast(own, operand(draft)).bare(); };
  const std::string job = draft.local_name('j');
  const std::string start = target();
  draft.line("{} {} = {{{}, {}}};", record, job, start, argument());
  for (int count = random.between(1, 3); count > 0; --count) {
    if (random.percent(30)) draft.line("{}.run = {};", job, target());
    define_value(draft, fmt::format("{}({}{}, {})", apply, by_value ? "" : "&", job, argument()), own);
  }
  define_value(draft, job + ".value", own);
}

}  // namespace emifuzz::mutators::c::generator
