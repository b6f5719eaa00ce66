#include <array>

#include "mutators/c/transforms/common/profiled.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::array<std::string_view, 5> kBodies = {
    "return emi_x;",
    "{t} emi_copy, *emi_place = &emi_copy; *emi_place = emi_x; return emi_copy;",
    "struct {{ char emi_pad; {t} emi_field; }} emi_one = {{1, emi_x}}, emi_two; emi_two = emi_one; "
    "return emi_two.emi_field;",
    "if (emi_x == {k}) return {k}; return emi_x;",
    "return emi_x < {k} ? emi_x : emi_x > {k} ? emi_x : {k};",
};

Rewrite rewrite_identity_call(const Facts& facts, NodeId id, Random& random) {
  const std::string& type = facts.program[id].type.spelling;
  const std::string name = fresh_name("same", id);
  const std::string_view form = random.pick(kBodies);
  const std::string body =
      fmt::format(fmt::runtime(form), fmt::arg("t", type), fmt::arg("k", random.one_of({0, 1, 7, 127})));
  return {fmt::format("{}((@0))", name),
          fmt::format("{0}static {1} {2}({1} emi_x) {{ {3} }}",
                      random.percent(30) && facts.has_extensions ? "__attribute__((noinline)) " : "", type,
                      name, body)};
}

}  // namespace

extern const Mutator kIdentityCall = {
    .name = "identity-call",
    .category = category::kInclude,
    .rule = "passing a live value through a function that returns its argument changes nothing",
    .precondition = "an integer value, no bit-field, where neither a constant nor an lvalue is needed",
    .applies = is_live_integer,
    .rewrite = rewrite_identity_call,
    .is_structural = false,
    .is_barrier = true,
    .weight = 6,
};

}  // namespace emifuzz::mutators::c
