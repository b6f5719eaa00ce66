#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// No bit-field is so wide that compilers would differ on its promotion.
std::string field(Terms& terms, Random& random, int number, int bit_field_chance) {
  if (!random.percent(bit_field_chance)) return fmt::format("{} f{};", terms.type(), number);
  return fmt::format("{} f{} : {};", random.one_of({"signed", "unsigned"}), number,
                     random.percent(35) ? random.one_of({1, 1, 2, 8, 16}) : random.between(1, 31));
}

/// Writes structures and bit-fields: set, compared, copied whole, and passed by value.
std::string write_record_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(1, 2);
  const std::string type = "struct " + draft.file_scope_name();
  const int count = random.between(2, 4);
  const int bit_field_chance = random.one_of({0, 60, 100});
  std::string fields;
  for (int number = 0; number < count; ++number)
    fields += field(terms, random, number, bit_field_chance) + " ";
  draft.declare(
      fmt::format("{} {{ {}}}{};", type, fields, random.percent(10) ? " __attribute__((packed))" : ""));
  const auto member = [&](const std::string& object) {
    return fmt::format("{}.f{}", object, random.between(0, count - 1));
  };

  std::vector<std::string> objects = {"s"};
  draft.line("{} s;", type);
  for (int number = 0; number < count; ++number) draft.line("s.f{} = {};", number, terms.operand());
  if (random.percent(60)) {
    objects.push_back(random.percent(50) ? "u" : draft.file_scope_name());
    if (objects[1] == "u") draft.line("{} u = {{.f1 = {}}};", type, terms.operand());
    if (objects[1] != "u")
      draft.declare(fmt::format("{} {} = {{{}, {}}};", type, objects[1], terms.constant(), terms.constant()));
  }
  for (int turn = random.between(1, 4); turn > 0; --turn) {
    terms.add_variable(member(random.pick(objects)));
    const std::string guard = terms.guard(30);
    const std::size_t one = random.below(objects.size());
    const std::string& other = objects[objects.size() - 1 - one];
    const int form = random.between(0, 5);
    if (form == 0) {
      Terms inner = draft.terms_over({member("x"), member("x")});
      const std::string body = fmt::format("{} = {}; return x;", member("x"), inner.expression(1));
      draft.line("{}{} = {}({});", guard, objects[one], draft.helper(type, type + " x", body), other);
    } else if (form == 1 && objects.size() > 1) {
      draft.line("{}{} = {};", guard, objects[one], other);
    } else {
      draft.line("{}{}", guard, draft.update(member(objects[one])));
    }
  }
  const std::string& last = objects.back();
  if (random.percent(30))
    return fmt::format("{0}.f0 {1} {2} {3} {0}.f1 {1} {4}", last, random.one_of({"==", "!="}),
                       random.one_of<std::string>({"s.f0", terms.constant()}), random.one_of({"&&", "||"}),
                       random.one_of<std::string>({"s.f1", terms.constant()}));
  return fmt::format("{} ^ {} ^ {}", member("s"), member(last), terms.expression(1));
}

}  // namespace

extern const Family kRecordFamily = {"record", 9, write_record_function};

}  // namespace emifuzz::mutators::c
