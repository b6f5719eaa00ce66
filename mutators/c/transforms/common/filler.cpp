#include "mutators/c/generator/expressions.h"
#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

std::string jump(const Program& program, NodeId statement, generator::Draft& draft) {
  Random& random = draft.random;
  if (may_leave_loop_at(program, statement) && random.percent(60))
    return random.one_of({"break;", "continue;"});
  const Type& result = program[program.root_of(statement)].type;
  if (result.category == TypeClass::none) return "return;";
  return result.is_integer()
             ? fmt::format("return {};", (draft.only.empty() ? constant(draft) : operand(draft)).bare())
             : ";";
}

}  // namespace

std::string filler(const Facts& facts, NodeId statement, Random& random) {
  generator::Draft draft("", {{}, random}, random);
  std::vector<std::string> targets;
  for (const SymbolId id : facts.flow.integers_at(statement)) {
    const Symbol& symbol = facts.program.symbols[id];
    draft.only.push_back(generator::unknown(symbol.name, {symbol.type.bits, symbol.type.is_signed}));
    if (!symbol.type.is_const) targets.push_back(symbol.name);
  }
  if (targets.empty()) return jump(facts.program, statement, draft);

  std::string code;
  for (int count = random.between(1, 2); count > 0; --count) {
    const std::string& target = random.pick(targets);
    const generator::Term value = random.percent(30) ? constant(draft) : expression(draft);
    if (random.percent(25)) code += fmt::format("if ({}) ", condition(draft).bare());
    code += fmt::format("{} {} {}; ", target, random.one_of({"=", "=", "+=", "^=", "&="}), value.bare());
  }
  if (random.percent(30)) return code + jump(facts.program, statement, draft);
  code.pop_back();
  return code;
}

}  // namespace emifuzz::mutators::c
