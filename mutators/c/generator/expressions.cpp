#include "mutators/c/generator/expressions.h"

#include <algorithm>
#include <array>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/generator/pattern.h"
#include "mutators/c/generator/storage.h"

namespace emifuzz::mutators::c::generator {
namespace {

constexpr std::array<std::string_view, 6> kComparisons = {"<", "<=", ">", ">=", "==", "!="};
/// A longer term is not used again, which keeps the text from doubling at each level.
constexpr std::size_t kLongestRepeated = 70;

Term positive_constant(Draft& draft) {
  return literal(std::max<std::int64_t>(2, std::abs(draft.random.pick(draft.policy.constants))));
}

Term constant_count(Draft& draft, int bits) {
  const int count =
      draft.random.one_of({1, 1, 2, 3, 4, 7, 8, 15, 16, 24, 31, 32, 63, 64, 65, 128, bits / 2, bits - 1});
  return literal(count < bits && draft.random.percent(80)
                     ? count
                     : draft.random.between(std::min(1, bits - 1), bits - 1));
}

Term shift_count(Draft& draft, const Type& shifted) {
  const int bits = draft.random.percent(50) ? shifted.promoted().bits : shifted.with_sign(false).bits;
  if (draft.random.percent(60)) return constant_count(draft, bits);
  return draft.random.percent(50) ? variable(draft)
                                  : bounded(draft, draft.random.one_of({1, 7, bits - 1, bits - 1}));
}

Term second_operand(Draft& draft, const Term& first, int depth) {
  Random& random = draft.random;
  if (random.percent(draft.policy.constant_chance)) return constant_for(draft, first.type);
  const bool copies = !first.is_leaf() && first.text.size() < kLongestRepeated && random.percent(35);
  const Term second =
      copies ? near_copy(draft, first) : expression(draft, random.between(0, std::max(depth - 1, 0)));
  return second.text == first.text && random.percent(85) ? other_than(draft, first) : second;
}

std::optional<Term> other_part(Draft& draft, const Term& part) {
  Random& random = draft.random;
  const Arithmetic arithmetic = draft.arithmetic();
  if (part.is_constant()) {
    const bool is_small = !part.type.is_floating() && part.possible.magnitude() < 1e18L;
    return is_small && random.percent(60)
               ? literal(static_cast<std::int64_t>(part.possible.low) + random.one_of({-1, 1}))
               : constant_for(draft, part.type);
  }
  if (part.is_leaf()) return variable(draft);
  const std::span<const Term> operands = part.operands();
  if (part.operation == "cast")
    return arithmetic.cast(
        random.percent(50) ? part.type.with_sign(!part.type.is_signed) : any_plain_type(random), operands[0]);
  if (operands.size() == 3) return arithmetic.select(operands[0], operands[2], operands[1]);
  if (operands.size() == 1) return operands[0];
  if (random.percent(15)) return arithmetic.binary(part.operation, operands[1], operands[0]);
  return arithmetic.binary(sibling_operator(part.operation, random), operands[0], operands[1]);
}

int count_parts(const Term& term) {
  int count = 1;
  for (const Term& operand : term.operands()) count += count_parts(operand);
  return count;
}

/// A `Letters` object draws what the letters of one pattern stand for.
struct Letters {
  Type type(char letter) {
    if (letter == 'T' || letter == 'A') {
      if (!types.contains(letter))
        types[letter] = letter == 'T' ? palette_type(draft) : any_plain_type(draft.random);
      return types[letter];
    }
    const Type own = term('x').type;
    switch (letter) {
      case 'U': return own.with_sign(false);
      case 'I': return own.with_sign(true);
      case 'N': return own.halved();
      case 'W': {
        const Type wide = own.doubled();
        const Extension needed =
            wide.sort == Type::Sort::standard ? Extension::int128 : Extension::wide_bit_int;
        return wide.bits <= (wide.sort == Type::Sort::standard ? 64 : 128) || draft.policy.has(needed) ? wide
                                                                                                       : own;
      }
      default: return own.with_sign(own.is_signed);
    }
  }

  Term draw(char letter) {
    Random& random = draft.random;
    switch (letter) {
      case 'x': return expression(draft, random.percent(70) ? depth - 1 : 0);
      case 'y': return second_operand(draft, term('x'), depth);
      case 'z': return operand(draft);
      case 'c': return condition(draft, depth - 1);
      case 'd': return condition(draft, 0);
      case 'k': return constant(draft);
      case 'm': return random.percent(40) ? term('k') : constant(draft);
      case 'p': return positive_constant(draft);
      case 'n': return shift_count(draft, type('S'));
      case 'r': return constant_count(draft, type('S').bits);
      case 'B': return literal(type('S').bits);
      case 'M': return draft.arithmetic().limit(type('S'), true);
      default: return draft.arithmetic().limit(type('N'), letter == 'H');
    }
  }

  Term term(char letter) {
    if (!bindings.contains(letter)) bindings.emplace(letter, draw(letter));
    return bindings.at(letter);
  }

  Draft& draft;
  Bindings bindings;
  int depth;
  std::map<char, Type> types;
};

}  // namespace

Type palette_type(Draft& draft) { return draft.random.pick(draft.policy.types); }

Term constant(Draft& draft) {
  Random& random = draft.random;
  if (random.percent(16)) return literal(random.one_of({0, 1, 1, 2, 2, -1}));
  if (random.percent(8)) return literal(any_constant(random));
  const std::int64_t value =
      random.pick(draft.policy.constants) + (random.percent(25) ? random.one_of({-1, 1}) : 0);
  return literal(random.percent(6) ? -value : value);
}

Term constant_for(Draft& draft, const Type& type) {
  Random& random = draft.random;
  const Arithmetic arithmetic = draft.arithmetic();
  if (type.is_floating())
    return real_literal(random.percent(70) ? random.one_of({0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -2.0, 4.0, 100.0})
                                           : random.between(-999, 999) / 4.0,
                        type);
  if (type.bits > 64 && random.percent(40)) {
    const Term shifted = arithmetic.binary(
        "<<", arithmetic.cast(type.with_sign(false), random.percent(50) ? literal(1) : constant(draft)),
        constant_count(draft, type.bits));
    return arithmetic.cast(
        type, random.percent(50)
                  ? shifted
                  : arithmetic.binary("-", shifted, random.percent(70) ? literal(1) : constant(draft)));
  }
  if (random.percent(6)) return arithmetic.limit(type, random.percent(60));
  // A narrow `_BitInt` would otherwise be promoted by nearly every constant.
  return type.sort == Type::Sort::bit_precise && random.percent(50) ? arithmetic.cast(type, constant(draft))
                                                                    : constant(draft);
}

Term variable(Draft& draft) {
  Random& random = draft.random;
  if (!draft.only.empty()) return random.pick(draft.only);
  std::vector<Function::Value>& values = draft.function().values;
  const auto unused = std::ranges::find(values.rbegin(), values.rend(), false, &Function::Value::is_used);
  if (unused != values.rend() && random.percent(92)) {
    unused->is_used = true;
    return unused->term;
  }
  if (!values.empty() && random.percent(draft.policy.has_arrays() ? 16 : 35))
    return (random.percent(35) ? values.back() : random.pick(values)).term;
  return any_place(draft, any_source(draft)).value;
}

Term varying(Draft& draft) {
  const int kept = std::exchange(draft.policy.array_chance, draft.policy.has_arrays() ? 100 : 0);
  Term value = any_place(draft, any_source(draft)).value;
  draft.policy.array_chance = kept;
  return value;
}

Term operand(Draft& draft) {
  return draft.random.percent(draft.policy.constant_chance) ? constant(draft) : variable(draft);
}

Term other_than(Draft& draft, const Term& term) {
  Term other = operand(draft);
  for (int attempt = 0; attempt < 3 && other.text == term.text; ++attempt) other = operand(draft);
  return other;
}

std::string_view any_comparison(Draft& draft) { return draft.random.pick(kComparisons); }

Term expression(Draft& draft, int depth) {
  Random& random = draft.random;
  if (depth <= 0) return variable(draft);
  std::vector<Term>& recent = draft.function().recent_terms;
  const bool has_unused = !std::ranges::all_of(draft.function().values, &Function::Value::is_used);
  if (draft.only.empty() && !recent.empty() && random.percent(has_unused ? 6 : 22)) {
    const Term earlier = random.pick(recent);
    return random.percent(40) ? earlier : near_copy(draft, earlier);
  }
  const std::string_view pattern = random.pick(draft.policy.operators);
  Term term = form(draft, pattern, {},
                   std::ranges::count(pattern, 'x') > 2 ? std::min(depth, random.between(1, 2)) : depth);
  if (term.operands().size() == 2 && term.operation.size() == 1 && random.percent(12))
    term = draft.arithmetic().binary(term.operation, term.operands()[1], term.operands()[0]);
  if (draft.only.empty() && term.text.size() < kLongestRepeated) recent.push_back(term);
  return term;
}

Term expression(Draft& draft) { return expression(draft, draft.random.between(1, draft.policy.term_depth)); }

Term expression_over(Draft& draft, std::vector<Term> variables, int depth) {
  std::swap(draft.only, variables);
  Term term = expression(draft, depth);
  std::swap(draft.only, variables);
  return term;
}

Term condition(Draft& draft, int depth) {
  Random& random = draft.random;
  std::vector<Term>& recent = draft.function().recent_conditions;
  if (draft.only.empty() && !recent.empty() && random.percent(30)) {
    const Term earlier = random.pick(recent);
    return random.percent(25) ? earlier : near_copy(draft, earlier);
  }
  const Term left = expression(draft, random.between(0, std::max(depth, 0)) - (random.percent(50) ? 1 : 0));
  if (random.percent(left.type.is_boolean() ? 70 : 15))
    return left.type.is_boolean() && random.percent(60)
               ? left
               : form(draft, random.one_of({"x != 0", "!x"}), {{'x', left}});
  if (random.percent(10))
    return form(draft, random.one_of({"(x & (U)1 << n) != 0", "x >> n & 1", "(x & k) == 0"}), {{'x', left}});
  const Term right = random.percent(10) ? literal(0) : second_operand(draft, left, 1);
  Term test = draft.arithmetic().binary(any_comparison(draft), left, right);
  if (draft.only.empty() && test.text.size() < kLongestRepeated) recent.push_back(test);
  return test;
}

Term bounded(Draft& draft, int most) {
  Random& random = draft.random;
  if (most == 0) return literal(0);
  const auto mask = static_cast<int>(std::bit_floor(static_cast<unsigned>(most) + 1)) - 1;
  const std::vector<Object*> scalars =
      objects_in_scope(draft, [](const Object& object) { return object.is_scalar() && !object.is_written; });
  const Term value =
      !draft.only.empty() || (random.percent(15) && !draft.function().values.empty())
          ? variable(draft)
          : any_place(draft, scalars.empty() ? new_object(draft, {element_of(kInt)}) : *random.pick(scalars))
                .value;
  const char* pattern = mask == most || random.percent(30) ? "(i32)x & k"
                        : most > 8 && random.percent(40)   ? "e - ((i32)x & 7)"
                                                           : "(i32)((u32)x % m)";
  return form(draft, pattern,
              {{'x', value}, {'k', literal(mask)}, {'m', literal(most + 1)}, {'e', literal(most)}});
}

Term near_copy(Draft& draft, const Term& term) {
  int chosen = draft.random.between(0, count_parts(term) - 1);
  return draft.arithmetic().rebuilt(
      term, [&](const Term& part) { return chosen-- == 0 ? other_part(draft, part) : std::nullopt; });
}

std::string_view sibling_operator(std::string_view name, Random& random) {
  if (is_among(name, kComparisons)) return random.pick(kComparisons);
  if (name == "&&" || name == "||") return name == "&&" ? "||" : "&&";
  if (name == "*" || random.percent(15)) return random.one_of({"+", "-", "*", "&", "|", "^"});
  if (name == "+" || name == "-") return name == "+" ? "-" : "+";
  if (name == "<<" || name == ">>") return name == "<<" ? ">>" : "<<";
  if (name == "/" || name == "%") return name == "/" ? "%" : "/";
  return random.one_of({"&", "|", "^"});
}

Term form(Draft& draft, std::string_view pattern, Bindings bindings, int depth) {
  Letters letters{draft, std::move(bindings), depth};
  return instantiate(
      pattern, draft.arithmetic(),
      {[&](char letter) { return letters.term(letter); }, [&](char letter) { return letters.type(letter); }});
}

}  // namespace emifuzz::mutators::c::generator
