#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Each loop takes a few turns, whether its counter wraps around or not. Returns the counter.
std::string open_loop(Draft& draft, const std::string& counter, bool is_byte, const std::string& outer) {
  Random& random = draft.random;
  const int step = random.one_of({1, 1, 1, 2, 3, 9});
  const int turns = random.between(1, 6);
  const std::string start =
      outer.empty() || random.percent(50) ? std::to_string(random.between(0, 3)) : outer + " & 3";
  const int form = random.between(0, is_byte ? 4 : 3);
  if (form == 0)
    draft.line("for ({0} = {1}; {0} {2} {3}; {0} += {4}) {{", counter, start, random.one_of({"<", "<="}),
               turns * step, step);
  if (form == 1)
    draft.line("for ({0} = {1}; {0}{2}; {0} -= {3}) {{", counter, turns * step,
               random.one_of({"", " > 0", " != 0"}), step);
  if (form == 2) draft.line("for ({0} = 0; {0} < ({1} & 7); {0}++) {{", counter, outer.empty() ? "a" : outer);
  if (form == 3) draft.line("for ({0} = {1}; {0} != {2}; {0}++) {{", counter, start, turns + 3);
  if (form == 4)
    draft.line("for ({0} = -{1}; {0} > {2}; {0} += {3}) {{", counter, turns * step, step + 10, step);
  return counter;
}

/// Writes nested short loops over constants, whose counters are narrow, may be global, and live on
/// afterwards. An optimiser works out part of it, and has to get the rest right.
std::string write_counters_function(Draft& draft, Terms& terms, Random& random) {
  if (random.percent(60))
    terms.use_constants({1, random.between(-9, 9), random.one_of({127, 255, 65535, 2147483647})});
  draft.parameters(1, 1);
  std::vector<std::string> targets = {draft.local(terms.type(), terms.constant())};
  targets.push_back(random.percent(50) ? draft.global(terms.any_type())
                                       : draft.local(terms.any_type(), terms.operand()));
  const auto statement = [&] {
    const int form = random.between(0, 5);
    const std::string update = draft.update(random.pick(targets), random.between(1, 2));
    if (form < 3) draft.line("{}", update);
    if (form == 3 || form == 4) draft.line("if {} {}", terms.condition(), update);
    if (form == 5)
      draft.line("if {} {};", terms.condition(), random.one_of({"break", "continue", "return 1"}));
  };

  std::vector<std::pair<std::string, bool>> counters;
  for (int depth = random.one_of({1, 2, 2, 3}); depth > 0; --depth) {
    const std::string type =
        random.one_of({"int", "int", "unsigned", "short", "signed char", "unsigned char", "long long"});
    counters.emplace_back(
        random.percent(35) ? draft.global(type, /*may_be_volatile=*/false) : draft.local(type, "0"),
        type == "unsigned char");
  }
  std::string outer;
  for (const auto& [counter, is_byte] : counters) {
    outer = open_loop(draft, counter, is_byte, outer);
    if (counter == counters.back().first || random.percent(50)) statement();
  }
  for (std::size_t depth = counters.size(); depth > 0; --depth) {
    if (random.percent(50)) statement();
    draft.line("}}");
  }
  return fmt::format("{} ^ {} ^ {}", targets[0], targets[1], random.pick(counters).first);
}

}  // namespace

extern const Family kCountersFamily = {"counters", 8, write_counters_function};

}  // namespace emifuzz::mutators::c
