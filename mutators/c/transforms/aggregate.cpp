#include "mutators/c/transforms/common/locals.h"

namespace emifuzz::mutators::c {
namespace {

bool is_aggregate_site(const Facts& facts, NodeId id) {
  // The new variable goes right after the brace, which is where C wants `__label__`.
  return !integer_locals_of(facts, id).empty() && facts.program.text_of(id).starts_with('{') &&
         facts.program[id + 1].name != "__label__";
}

Rewrite rewrite_aggregate(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  std::vector<Local> locals = integer_locals_of(facts, id);
  random.shuffle(locals);
  const std::string element = program[locals.front().variable].type.spelling;
  const bool is_array = random.percent(40);
  const bool has_bit_fields = random.percent(30);
  const std::string name = fresh_name("all", id);
  std::vector<Edit> edits;
  std::string fields;
  std::size_t count = 0;
  for (const Local& local : locals) {
    const Type& type = program[local.variable].type;
    if (is_array && type.spelling != element) continue;
    relocate(program, local, fmt::format(fmt::runtime(is_array ? "{}[{}]" : "{}.emi_{}"), name, count), "",
             edits);
    // A bit-field as wide as a narrow type holds the same values, and is promoted alike.
    const bool is_bit_field = has_bit_fields && type.bits < 32 && type.spelling != "char";
    fields += fmt::format("{} emi_{}{}; ", type.spelling, count++,
                          is_bit_field ? fmt::format(" : {}", type.bits) : "");
  }
  const std::size_t inside = program[id].range.begin + 1;
  edits.push_back({{inside, inside},
                   is_array ? fmt::format(" {} {}[{}]; ", element, name, count)
                            : fmt::format(" struct {{ {}}} {}; ", fields, name)});
  return {edited(program, id, std::move(edits))};
}

}  // namespace

extern const Mutator kAggregate = {
    .name = "aggregate",
    .category = category::kDivide,
    .rule = "keeping local variables in one structure or array changes nothing",
    .precondition = "initialised integers of one block, whose addresses are not taken",
    .applies = is_aggregate_site,
    .rewrite = rewrite_aggregate,
    .weight = 5,
};

}  // namespace emifuzz::mutators::c
