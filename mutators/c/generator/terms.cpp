#include "mutators/c/generator/terms.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

struct IntegerType {
  std::string_view name;
  int bits;
};
constexpr std::array<IntegerType, 9> kTypes = {{{"int", 32},
                                                {"unsigned", 32},
                                                {"signed char", 8},
                                                {"unsigned char", 8},
                                                {"short", 16},
                                                {"unsigned short", 16},
                                                {"long long", 64},
                                                {"unsigned long long", 64},
                                                {"_Bool", 1}}};
constexpr std::array kTypeWeights = {10, 8, 4, 4, 6, 4, 3, 3, 1};
constexpr std::array<std::string_view, 6> kComparisons = {"<", "<=", ">", ">=", "==", "!="};

std::int64_t draw_constant(Random& random) {
  constexpr std::array kWeights = {8, 5, 4, 4, 2, 2};
  switch (random.weighted(kWeights)) {
    case 0: return random.between(1, 8);
    case 1: return random.between(9, 130);
    case 2: return std::int64_t{1} << random.one_of({1, 2, 3, 4, 5, 7, 8, 15, 16, 30, 31, 32});
    case 3: return (std::int64_t{1} << random.one_of({2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 62})) - 1;
    case 4: return -random.between(1, 130);
    default: return static_cast<std::int64_t>(random.next() >> random.between(33, 54));
  }
}

std::string spell(std::int64_t value) {
  if (value < 0) return fmt::format("({})", value);
  // In hexadecimal these are unsigned, not long.
  return value > 0x7fffffff ? fmt::format("{:#x}", value) : fmt::format("{}", value);
}

}  // namespace

Terms::Terms(Random& random) : random_(&random), constant_chance_(random.one_of({15, 40, 40, 85})) {
  use_operators({"+", "-",  "*",   "/", "%", "&",  "|",   "^",   "<<",  ">>",
                 "<", "&&", "neg", "~", "!", "?:", "min", "max", "abs", "cast"});
  for (int count = random.one_of({1, 1, 2, 3}); count > 0; --count)
    types_.push_back(kTypes.at(random.weighted(kTypeWeights)).name);
  for (int count = random.between(1, 3); count > 0; --count) constants_.push_back(draw_constant(random));
}

void Terms::use_operators(std::vector<std::string_view> choices) {
  random_->shuffle(choices);
  choices.resize(std::min(choices.size(), 2 + random_->below(3)));
  operators_ = std::move(choices);
}

void Terms::add_variable(std::string name) {
  unused_.push_back(name);
  variables_.push_back(std::move(name));
}

void Terms::remove_variable(std::string_view name) {
  std::erase(variables_, name);
  std::erase(unused_, name);
  recent_.clear();
  conditions_.clear();
}

Terms Terms::without_variables() const {
  Terms copy = *this;
  for (const std::string& name : variables_) copy.remove_variable(name);
  return copy;
}

std::string Terms::variable() {
  if (unused_.empty() || random_->percent(10))
    return random_->percent(25) ? variables_.back() : random_->pick(variables_);
  std::string name = std::move(unused_.back());
  unused_.pop_back();
  return name;
}

std::string Terms::other_than(const std::string& text) {
  std::string other = operand();
  for (int attempt = 0; attempt < 3 && other == text; ++attempt) other = operand();
  return other;
}

std::string Terms::constant() {
  if (random_->percent(18)) return spell(random_->one_of({0, 0, 1, 1, 2, -1}));
  if (random_->percent(8)) return spell(draw_constant(*random_));
  const std::int64_t value =
      random_->pick(constants_) + (random_->percent(25) ? random_->one_of({-1, 1}) : 0);
  return spell(random_->percent(6) ? -value : value);
}

std::string Terms::positive_constant() {
  return spell(std::max<std::int64_t>(2, std::abs(random_->pick(constants_))));
}

std::string Terms::operand() {
  return variables_.empty() || random_->percent(constant_chance_) ? constant() : variable();
}

std::string Terms::shift_count() {
  if (random_->percent(55)) return spell(random_->one_of({1, 1, 2, 3, 4, 7, 8, 15, 16, 24, 30, 31}));
  return random_->percent(60) ? variable()
                              : fmt::format("({} & {})", variable(), random_->one_of({1, 7, 15, 31}));
}

std::string Terms::comparison() { return std::string(random_->pick(kComparisons)); }

std::string Terms::type() { return std::string(random_->pick(types_)); }

std::string Terms::any_type() { return std::string(kTypes.at(random_->weighted(kTypeWeights)).name); }

std::string Terms::expression(int depth) {
  if (depth <= 0) return variable();
  if (!recent_.empty() && random_->percent(unused_.empty() ? 30 : 10))
    return random_->percent(40) ? random_->pick(recent_) : near_copy(random_->pick(recent_));
  std::string text = operation(random_->pick(operators_), depth);
  if (text.size() < 48) recent_.push_back(text);
  return text;
}

std::string Terms::second_operand(const std::string& first, int depth) {
  if (random_->percent(constant_chance_)) return constant();
  const bool copies = first.starts_with('(') && random_->percent(50);
  const std::string second = copies ? near_copy(first) : expression(random_->between(0, depth - 1));
  return second == first && random_->percent(85) ? other_than(first) : second;
}

std::string Terms::operation(std::string_view name, int depth) {
  if (name == "<") return condition(depth);
  if (name == "&&")
    return fmt::format("({} {} {})", condition(depth - 1), random_->one_of({"&&", "||", "&", "|"}),
                       condition(0));
  std::string left = expression(random_->percent(70) ? depth - 1 : 0);
  if (name == "neg" || name == "~" || name == "!")
    return fmt::format("({}{})", name == "neg" ? "-" : name, left);
  if (name == "cast") return fmt::format("(({}){})", random_->percent(50) ? type() : any_type(), left);
  if (name == "abs")
    return fmt::format("({0} {1} 0 ? -{0} : {0})", left, random_->one_of({"<", "<", "<=", ">"}));
  if (name == "<<" || name == ">>") {
    if (random_->percent(15)) return fmt::format("({} {} {})", positive_constant(), name, left);
    return fmt::format("({} {} {})", left, name, shift_count());
  }
  if (name == "/" || name == "%")
    return fmt::format("({} {} {})", left, name, random_->percent(70) ? positive_constant() : variable());

  std::string right = second_operand(left, depth);
  if (name == "min" || name == "max")
    return fmt::format("({0} {2}{3} {1} ? {0} : {1})", left, right, name == "min" ? '<' : '>',
                       random_->percent(25) ? "=" : "");
  if (random_->percent(20)) std::swap(left, right);
  if (name == "?:") return fmt::format("({} ? {} : {})", condition(depth - 1), left, right);
  return fmt::format("({} {} {})", left, name, right);
}

std::string Terms::condition(int depth) {
  if (!conditions_.empty() && random_->percent(35)) return near_copy(random_->pick(conditions_));
  const std::string left =
      expression(random_->between(0, std::max(depth, 0)) - (random_->percent(50) ? 1 : 0));
  if (random_->percent(15)) return fmt::format("({}{})", random_->one_of({"", "!"}), left);
  if (random_->percent(10)) {
    const std::string bit = shift_count();
    return random_->percent(50) ? fmt::format("({} & (1u << {}))", left, bit)
                                : fmt::format("(({} >> {}) & 1)", left, bit);
  }
  conditions_.push_back(fmt::format("({} {} {})", left, comparison(), second_operand(left, 1)));
  return conditions_.back();
}

std::string Terms::near_copy(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::size_t index = random_->below(tokens.size());
    const Token& token = tokens[index];
    const std::string_view before = index == 0 ? "(" : tokens[index - 1].text;
    std::string other;
    if (token.kind == TokenKind::number) {
      // A subscript must stay within its array.
      if (text.find('[') != std::string::npos) continue;
      const bool is_count = before == "<<" || before == ">>";
      const std::int64_t next =
          std::strtoll(std::string(token.text).c_str(), nullptr, 0) + random_->one_of({-1, 1});
      other = is_count ? spell(std::clamp<std::int64_t>(next, 1, 31))
                       : (random_->percent(60) && next > 0 ? spell(next) : positive_constant());
    } else if (token.kind == TokenKind::word) {
      const bool is_plain = is_among(token.text, variables_) && before != "[" && before != ".";
      if (is_plain) other = variable();
    } else if (before == ")" || (index > 0 && tokens[index - 1].kind != TokenKind::punctuation)) {
      other = sibling_operator(token.text, *random_);
    }
    if (!other.empty() && other != token.text) return apply_edits(text, {{token.range, other}});
  }
  return text;
}

std::string_view sibling_operator(std::string_view name, Random& random) {
  if (is_among(name, kComparisons)) return random.pick(kComparisons);
  if (name == "+" || name == "-") return name == "+" ? "-" : "+";
  if (name == "&" || name == "|" || name == "^") return random.one_of({"&", "|", "^"});
  if (name == "<<" || name == ">>") return name == "<<" ? ">>" : "<<";
  if (name == "/" || name == "%") return name == "/" ? "%" : "/";
  if (name == "&&" || name == "||") return name == "&&" ? "||" : "&&";
  return name;
}

int width_of(std::string_view type) { return std::ranges::find(kTypes, type, &IntegerType::name)->bits; }

}  // namespace emifuzz::mutators::c
