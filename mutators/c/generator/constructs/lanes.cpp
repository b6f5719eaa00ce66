#include <algorithm>

#include "mutators/c/generator/constructs.h"

namespace emifuzz::mutators::c::generator {
namespace {

/// A `LaneWriter` writes nearly the same computation for each of a few neighbouring elements, on operands of
/// mixed widths and sorts. A vectoriser gathers the lanes, fills in the operations that some lack, and
/// computes in the narrowest type that it thinks safe.
class LaneWriter {
 public:
  explicit LaneWriter(Draft& draft) : draft_(draft) {
    const std::vector<Loop>& loops = draft.function().loops;
    if (!loops.empty() && loops.back().counter) counter_ = loops.back().counter;
    count_ = counter_ ? random_.one_of({2, 2, 3, 4, 4, 8}) : random_.one_of({2, 3, 4, 4, 4, 4, 6, 8, 8, 16});
    twist_ = random_.one_of({0, 0, 0, 1, count_ - 1});
    gap_ = random_.percent(15) ? 1 : 0;
    for (int number = random_.between(1, 2); number > 0; --number) {
      rows_.push_back(&new_row(random_.percent(30)));
      stand_ins_.push_back(unknown(fmt::format("@{}", rows_.size() - 1), rows_.back()->element.type()));
    }
    std::vector<Term> variables = stand_ins_;
    if (random_.percent(50)) variables.push_back(variable(draft));
    shape_ = expression_over(draft, variables, random_.between(1, count_ > 4 ? 2 : 3));
  }

  [[nodiscard]] int count() const { return count_; }

  Object& new_row(bool is_writable) {
    const Type type = random_.percent(70) ? palette_type(draft_) : any_plain_type(random_);
    return new_object(draft_, {element_of(type == kLongDouble ? kDouble : type), 1, is_writable});
  }

  Object& target_row() {
    Object& row = rows_.front()->is_writable ? *rows_.front() : new_row(true);
    row.is_hidden = counter_.has_value();
    return row;
  }

  Place element(Object& row, int lane) {
    const Bindings parts = {
        {'i', counter_.value_or(literal(0))}, {'s', literal(count_ + gap_)}, {'o', literal(lane)}};
    return place_at(draft_, row, counter_ ? form(draft_, "i * s + o", parts) : literal(lane));
  }

  Term value(int lane) {
    const Arithmetic arithmetic = draft_.arithmetic();
    const std::function<std::optional<Term>(const Term&)> replace =
        [&](const Term& part) -> std::optional<Term> {
      const bool strays = random_.percent(stray_chance_);
      if (part.text.starts_with('@')) {
        if (strays && random_.percent(50)) return operand(draft_);
        return element(*rows_[static_cast<std::size_t>(part.text[1] - '0')],
                       strays ? random_.between(0, count_ - 1) : (lane ^ twist_) % count_)
            .value;
      }
      if (part.is_constant() && (strays || varies_constants_))
        return random_.percent(50) ? literal(random_.between(0, 9)) : constant(draft_);
      if (!strays || part.operands().size() != 2) return std::nullopt;
      const Term left = arithmetic.rebuilt(part.operands()[0], replace);
      if (random_.percent(50)) return left;
      const Term right = arithmetic.rebuilt(part.operands()[1], replace);
      return random_.percent(30) ? arithmetic.binary(part.operation, right, left)
                                 : arithmetic.binary(sibling_operator(part.operation, random_), left, right);
    };
    return arithmetic.rebuilt(shape_, replace);
  }

  /// A lane that is used once more has to be taken out of the vector, and widened again.
  std::vector<Term> named_values() {
    const Type type = random_.percent(50) ? shape_.type : any_plain_type(random_);
    const std::size_t first = draft_.function().values.size();
    std::vector<Term> values;
    for (int lane = 0; lane < count_; ++lane) values.push_back(name_value(draft_, value(lane), type));
    if (random_.percent(35)) draft_.function().values[first + random_.below(values.size())].is_used = false;
    return values;
  }

 private:
  Draft& draft_;
  Random& random_ = draft_.random;
  int stray_chance_ = random_.one_of({0, 5, 12, 25});
  bool varies_constants_ = random_.percent(35);
  std::optional<Term> counter_;
  int count_;
  int twist_;
  int gap_;
  std::vector<Object*> rows_;
  std::vector<Term> stand_ins_;
  Term shape_;
};

}  // namespace

void lanes(Draft& draft) {
  Random& random = draft.random;
  LaneWriter writer(draft);
  const std::vector<Term> named = random.percent(50) ? writer.named_values() : std::vector<Term>();
  const bool has_accumulators = !draft.function().loops.empty() && random.percent(35);
  const char* update = random.one_of({"+", "+", "-", "^", "|", "&", "*"});
  const bool updates = has_accumulators || random.percent(20);
  const Type type = palette_type(draft);
  Object* row = has_accumulators ? nullptr : &writer.target_row();
  for (int lane = 0; lane < writer.count(); ++lane) {
    const Term value = named.empty() ? writer.value(lane) : named[static_cast<std::size_t>(lane)];
    const Place place = has_accumulators ? new_accumulator(draft, type) : writer.element(*row, lane);
    draft.line("{};", assignment(draft, place,
                                 updates ? draft.arithmetic().binary(update, place.value, value) : value));
  }
}

/// Joins the lanes into one value.
void horizontal(Draft& draft) {
  Random& random = draft.random;
  std::vector<Term> values = LaneWriter(draft).named_values();
  const std::string_view join =
      random.one_of({"x + y", "x + y", "x + y", "x | y", "x & y", "x ^ y", "x * y", "x - y", "x < y ? x : y",
                     "x > y ? x : y", "x && y", "x || y", "x | (u64)y << k"});
  for (int repeats = random.one_of({0, 0, 0, 1, 2}); repeats > 0; --repeats)
    values.push_back(random.percent(70) ? Term(random.pick(values)) : operand(draft));
  Term total = values.front();
  for (std::size_t lane = 1; lane < values.size(); ++lane) {
    Bindings parts = {
        {'x', total}, {'y', values[lane]}, {'k', literal(static_cast<std::int64_t>(lane) * 8 % 64)}};
    total = form(draft, join, parts);
    if (total.operation == "?:") total = name_value(draft, total, values[lane].type);
  }
  define_value(draft, total, random.percent(50) ? total.type : any_plain_type(random));
}

}  // namespace emifuzz::mutators::c::generator
