#include <cstdint>

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// This pairs an expression with its value on the one input that the function is written for.
struct Known {
  std::string text;
  std::int64_t value;
};

bool fits_int(std::int64_t value) { return value > INT32_MIN && value <= INT32_MAX; }

class AnchoredWriter {
 public:
  explicit AnchoredWriter(Draft& draft)
      : draft_(draft),
        random_(draft.random),
        scale_(static_cast<std::int64_t>(random_.next() >> random_.between(34, 48)) + 2) {
    const Object& input = new_object(draft, {element_of(kInt), 0, true, Storage::parameter});
    variables_.push_back({input.lvalue(), random_.between(-2, 4)});
    if (random_.percent(40)) {
      variables_.push_back({draft.file_scope_name(), random_.between(-2, 4)});
      draft.declare(fmt::format("int {} = {};", variables_.back().text, variables_.back().value));
    }
  }

  std::string write() {
    for (int count = random_.between(2, 6); count > 0; --count) {
      const int form = random_.between(0, 9);
      if (form < 6) {
        const Known value = balanced();
        variables_.push_back({draft_.local_name('t'), value.value});
        draft_.line("int {} = {};", variables_.back().text, value.text);
      }
      if (form == 4 || form == 6) draft_.line("if ({}) return {};", test(false), count + 1);
      if (form == 5 || form == 7 || form == 8) bound_by_loop();
      if (form == 9) {
        const bool is_taken = random_.percent(50);
        const std::string condition = test(is_taken);
        const Known value = balanced();
        Known& target = random_.pick(variables_);
        draft_.line("if ({}) {} = {};", condition, target.text, value.text);
        if (is_taken) target.value = value.value;
      }
    }
    return test(random_.percent(50));
  }

 private:
  const Known& variable() { return random_.percent(65) ? variables_.back() : random_.pick(variables_); }
  std::int64_t large() { return random_.one_of({-1, 1}) * (scale_ + random_.between(-1, 1)); }

  Known product() {
    const Known& factor = variable();
    for (const std::int64_t by :
         {random_.percent(70) ? large() : 1, std::int64_t{random_.one_of({-3, -1, 2, 5})}})
      if (by != 1 && fits_int(by * factor.value))
        return {fmt::format("{} * {}", by, factor.text), by * factor.value};
    return factor;
  }

  Known sum() {
    Known total = product();
    const int form = random_.between(0, 9);
    if (const Known more = product(); form < 3 && fits_int(total.value + more.value))
      return {fmt::format("{} + {}", total.text, more.text), total.value + more.value};
    if (const std::int64_t by = large(); form == 3) {
      const bool divides = random_.percent(50);
      return {fmt::format("{} {} {}", total.text, divides ? '/' : '%', by),
              divides ? total.value / by : total.value % by};
    }
    return total;
  }

  /// Adds a constant that brings the value back near zero, so that it can be multiplied again.
  Known balanced() {
    Known total = sum();
    const std::int64_t goal = random_.percent(85) ? random_.between(-3, 3) : large();
    if (!fits_int(goal - total.value)) return total;
    return {fmt::format("{} + {}", total.text, goal - total.value), goal};
  }

  /// On the input in mind the loop takes no turn. After it the optimiser knows a bound, and nothing else.
  void bound_by_loop() {
    const Known& subject = variable();
    const std::int64_t bound = random_.percent(70) ? large() : subject.value + random_.one_of({-2, -1, 1, 2});
    if (bound == subject.value || !fits_int(bound)) return;
    const bool is_upper = bound > subject.value;
    const std::string step =
        random_.percent(50) ? std::to_string(scale_ + 65536)
                            : fmt::format("({} & 255) + {}", random_.pick(variables_).text, scale_ + 65536);
    draft_.line("while ({0} {1}{2} {3}) {0} {4}= {5};", subject.text, is_upper ? '>' : '<',
                random_.one_of({"", "="}), bound, is_upper ? '-' : '+', step);
  }

  /// Returns a comparison that comes out as `outcome`.
  std::string test(bool outcome) {
    const Known left = random_.percent(45) ? variable() : sum();
    const std::int64_t bound = random_.percent(50) ? large() : random_.between(-2, 2);
    const Known right = random_.percent(50) ? random_.pick(variables_) : Known{std::to_string(bound), bound};
    const bool is_less = left.value < right.value;
    const char* sign = left.value == right.value
                           ? (outcome ? random_.one_of({"<=", ">="}) : random_.one_of({"<", ">"}))
                       : is_less == outcome ? random_.one_of({"<", "<="})
                                            : random_.one_of({">", ">="});
    return fmt::format("{} {} {}", left.text, sign, right.text);
  }

  Draft& draft_;
  Random& random_;
  std::int64_t scale_;
  std::vector<Known> variables_;
};

}  // namespace

/// Deep arithmetic with large constants overflows on nearly every input, and is then never compared. So this
/// follows the values for one small input, and chooses its constants to keep them in range.
void anchored(Draft& draft) { define_value(draft, AnchoredWriter(draft).write(), kInt); }

}  // namespace emifuzz::mutators::c::generator
