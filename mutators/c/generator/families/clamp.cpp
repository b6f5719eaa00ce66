#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes minima and maxima of minima and maxima, whose limits are close, equal or crossed.
std::string write_clamp_function(Draft& draft, Terms& terms, Random& random) {
  const bool has_constant_limits = random.percent(70);
  draft.parameters(has_constant_limits ? 1 : 3, has_constant_limits ? 1 : 3);
  const std::string base = terms.constant();
  const auto limit = [&] {
    return has_constant_limits ? fmt::format("({} + {})", base, random.one_of({-1, 0, 0, 1, 1, 9}))
                               : std::string(random.one_of({"b", "c"}));
  };
  std::string value = "a";
  for (int count = random.one_of({2, 2, 3}); count > 0; --count) {
    const std::string bound = limit();
    // Testing the first value in place of the latest is the same thing only if the limits are in order.
    const std::string test = fmt::format("{} {} {}", value == "a" || random.percent(65) ? "a" : value,
                                         random.one_of({"<", "<=", ">", ">="}), bound);
    const std::string other = random.percent(80) ? bound : limit();
    value = random.percent(60) ? fmt::format("({} ? {} : {})", test, other, value)
                               : fmt::format("({} ? {} : {})", test, value, other);
    if (random.percent(30)) value = draft.local(terms.type(), value);
  }
  return value;
}

}  // namespace

extern const Family kClampFamily = {"clamp", 7, write_clamp_function};

}  // namespace emifuzz::mutators::c
