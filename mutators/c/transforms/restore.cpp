#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

std::vector<SymbolId> restorable_variables(const Facts& facts, NodeId id) {
  std::vector<SymbolId> symbols = facts.flow.integers_at(id);
  std::erase_if(symbols, [&](SymbolId index) {
    const Symbol& symbol = facts.program.symbols[index];
    return symbol.is_static_storage || symbol.type.is_const || symbol.type.bits == 1;
  });
  return symbols;
}

bool is_restore_site(const Facts& facts, NodeId id) {
  return takes_code_before(facts.program[id]) && facts.profile.was_reached(id) &&
         !restorable_variables(facts, id).empty();
}

Rewrite rewrite_restore(const Facts& facts, NodeId id, Random& random) {
  const std::vector<SymbolId> symbols = restorable_variables(facts, id);
  const Symbol& symbol = facts.program.symbols[random.pick(symbols)];
  const Rewrite zero = opaque_zero(random);
  const int amount = random.one_of({1, 3, 100, 255, 0x7fffffff});
  const std::string unreached = filler(facts, id, random);
  // The changed value is used, so that the block cannot simply be deleted. An odd number is never zero.
  const char* form =
      random.percent(50)
          ? "{{ {t} emi_saved = {v}; {v} = ({u}){v} * {k} | 1; if ({v} == {z}) {{ {dead} }} {v} = emi_saved; "
            "}}"
          : "{{ int emi_turn; for (emi_turn = 0; emi_turn < {n}; emi_turn++) {v} = ({u}){v} + {k}; "
            "if ({z}) {{ {dead} }} {v} = ({u}){v} - ({u}){k} * {n}; }}";
  const std::string code = fmt::format(fmt::runtime(form), fmt::arg("t", symbol.type.spelling),
                                       fmt::arg("v", symbol.name), fmt::arg("u", unsigned_for(symbol.type)),
                                       fmt::arg("k", amount), fmt::arg("n", random.between(1, 9)),
                                       fmt::arg("z", zero.pattern), fmt::arg("dead", unreached));
  return {preceded_by(code, facts.program, id), zero.support};
}

}  // namespace

extern const Mutator kRestore = {
    .name = "restore",
    .category = category::kInclude,
    .rule = "running a block that changes a variable and then restores it changes nothing",
    .precondition = "a statement that ran, with a local integer that surely holds a value",
    .applies = is_restore_site,
    .rewrite = rewrite_restore,
    .is_structural = false,
    .is_barrier = true,
    .weight = 10,
};

}  // namespace emifuzz::mutators::c
