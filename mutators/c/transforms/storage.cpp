#include "mutators/c/transforms/common/locals.h"

namespace emifuzz::mutators::c {
namespace {

bool is_storage_site(const Facts& facts, NodeId id) { return !integer_locals_of(facts, id).empty(); }

Rewrite rewrite_storage(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const std::vector<Local> locals = integer_locals_of(facts, id);
  const Local& local = random.pick(locals);
  const NodeId function = program.root_of(id);
  // A function that is declared pure or inline may keep no state.
  const bool may_last = !facts.effects.is_recursive(program[function].symbol) &&
                        program.symbol_of(function).purity == Purity::anything &&
                        !mentions(program.text_of(function), "inline");
  const std::string name = fresh_name("stored", local.variable);
  const std::string declaration = fmt::format("{} {};", program[local.variable].type.spelling, name);
  const bool is_global = may_last && random.percent(45);
  const char* storage =
      may_last && random.percent(40) ? "static " : random.one_of({"volatile ", "volatile ", "register "});
  std::vector<Edit> edits;
  relocate(program, local, name, is_global ? "" : storage + declaration, edits);
  return {edited(program, id, std::move(edits)), is_global ? declaration : ""};
}

}  // namespace

extern const Mutator kStorage = {
    .name = "storage",
    .category = category::kReplace,
    .rule = "making a local variable volatile, register, static or global changes nothing",
    .precondition =
        "an initialised integer whose address is not taken; static or global only outside recursion",
    .applies = is_storage_site,
    .rewrite = rewrite_storage,
    .weight = 12,
};

}  // namespace emifuzz::mutators::c
