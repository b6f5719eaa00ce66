#include "mutators/c/transforms/common/loops.h"

namespace emifuzz::mutators::c {
namespace {

bool is_induction_site(const Facts& facts, NodeId id) {
  const auto loop = counted_loop(facts, id);
  return loop && facts.program[loop->counter].type.bits <= 32;
}

Rewrite rewrite_induction(const Facts& facts, NodeId id, Random& random) {
  const CountedLoop loop = counted_loop(facts, id).value();
  const std::string& type = facts.program[loop.counter].type.spelling;
  const std::string index = fresh_name("index", id);
  // A scaled index has bits to spare, while one that is merely shifted may wrap around.
  const bool is_scaled = random.percent(50);
  const char* wide = is_scaled ? "long long" : "unsigned";
  const int scale = is_scaled ? random.one_of({2, 3, 4, -1, -2}) : 1;
  const int shift = random.one_of({1, -1, -5, 100, 0x7ffffff0});
  const std::string counter = fmt::format("({})(({} - ({})) / {})", type, index, shift, scale);
  return {fmt::format(
      "for ({0} {1} = ({0})({2})({3}) * {4} + ({5}); {6} < ({7}); {1} += {4}) {{ {2} {8} = {6}; {9} }}", wide,
      index, type, hole(id, loop.first), scale, shift, counter, hole(id, loop.bound),
      facts.program.name_of(loop.counter), braced(id, loop.body))};
}

}  // namespace

extern const Mutator kInduction = {
    .name = "induction",
    .category = category::kLinear,
    .rule =
        "counting a loop by a shifted or scaled variable, and deriving the old one from it, changes nothing",
    .precondition = "a counted loop whose counter has at most 32 bits",
    .applies = is_induction_site,
    .rewrite = rewrite_induction,
    .weight = 15,
};

}  // namespace emifuzz::mutators::c
