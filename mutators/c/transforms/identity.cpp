#include <array>

#include "mutators/c/transforms/common/profiled.h"

namespace emifuzz::mutators::c {
namespace {

// {x} is the value, {u} an unsigned type at least as wide, {k} a constant, {s} a shift count, {z} an opaque
// zero. All that could overflow is unsigned, and {x} stands once.
constexpr std::array<std::string_view, 8> kTransparent = {
    "~~{x}",
    "{x} ^ {k} ^ {k}",
    "({u}){x} + {k} - {k}",
    "-(-({u}){x})",
    "~(({u}){x} * -1 - 1)",
    "{k} - ({k} - ({u}){x})",
    "({u}){x} * 3 * ({u})0xaaaaaaaaaaaaaaab",
    "-~({u}){x} - 1",
};
constexpr std::array<std::string_view, 10> kOpaque = {
    "{x} + {z}",       "{x} - {z}",  "{x} | {z}",       "{x} ^ ({z} & {k})",       "{x} * ({z} + 1)",
    "{x} / ({z} + 1)", "{x} >> {z}", "{z} ? {k} : {x}", "({u}){x} << ({z} & {s})", "{x} & ~({u}){z}",
};

Rewrite rewrite_identity(const Facts& facts, NodeId id, Random& random) {
  const Type& type = facts.program[id].type;
  const bool is_opaque = random.percent(55);
  const Rewrite zero = opaque_zero(random);
  const std::string form =
      fmt::format(fmt::runtime(is_opaque ? random.pick(kOpaque) : random.pick(kTransparent)),
                  fmt::arg("x", "(@0)"), fmt::arg("u", unsigned_for(type)), fmt::arg("z", zero.pattern),
                  fmt::arg("k", random.one_of({1, 2, 7, 100, 255, 256, 65535, 0x7fffffff})),
                  fmt::arg("s", random.one_of({1, 7, 31})));
  return {fmt::format("(({})({}))", type.spelling, form), is_opaque ? zero.support : ""};
}

}  // namespace

extern const Mutator kIdentity = {
    .name = "identity",
    .category = category::kInclude,
    .rule = "wrapping a live expression in an identity, such as (x ^ k) ^ k, changes nothing",
    .precondition = "an integer value, no bit-field, where neither a constant nor an lvalue is needed",
    .applies = is_live_integer,
    .rewrite = rewrite_identity,
    .is_structural = false,
};

}  // namespace emifuzz::mutators::c
