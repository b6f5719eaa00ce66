#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns a rotation, or something that only looks like one.
std::string rotation(Terms& terms, Random& random, const std::string& value, int width) {
  if (random.percent(20)) width = random.one_of({8, 16, 32});
  std::string count = terms.variable();
  std::string rest;
  if (random.percent(45)) {
    const int bits = random.percent(40) ? width / 2 : random.between(1, width - 1);
    count = std::to_string(bits);
    rest = std::to_string(width - bits);
  } else {
    const int mask = width - 1;
    rest = random.one_of({fmt::format("({} - {})", width, count), fmt::format("(-{} & {})", count, mask),
                          fmt::format("(({} - {}) & {})", width, count, mask)});
    if (random.percent(40)) count = fmt::format("({} & {})", count, mask);
  }
  if (random.percent(50)) std::swap(count, rest);
  return fmt::format("(({0} << {1}) {3} ({0} >> {2}))", value, count, rest,
                     random.one_of({"|", "|", "|", "^", "+"}));
}

/// Moves bytes about, as a byte swap does.
std::string shuffle(Random& random, const std::string& value, int width) {
  const int bytes = width == 16 ? 2 : 4;
  std::string text;
  for (int byte = 0; byte < bytes; ++byte) {
    const int place = random.percent(85) ? bytes - 1 - byte : random.between(0, bytes - 1);
    text += fmt::format("{}((({} >> {}){}) << {})", byte == 0 ? "" : " | ", value, 8 * byte,
                        random.percent(85) ? " & 255u" : "", 8 * place);
  }
  return "(" + text + ")";
}

std::string bit_test(Terms& terms, Random& random, const std::string& value) {
  const std::string count = terms.shift_count();
  const std::string test = random.percent(50)
                               ? fmt::format("({} & (1{} << {}))", value, count == "31" ? "u" : "", count)
                               : fmt::format("(({} >> {}) & 1)", value, count);
  return fmt::format("({} ? {} : {})", test, terms.constant(), terms.operand());
}

/// Writes the idioms that optimisers turn into single instructions, among masks and shifts.
std::string write_bits_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators({"&", "|", "^", "<<", ">>", "~", "+", "-", "neg", "cast", "<"});
  const std::string type =
      random.percent(50) ? terms.type() : random.one_of({"unsigned char", "unsigned short", "unsigned"});
  const int width = std::max(8, width_of(type));
  std::string value = draft.parameter(type);
  if (random.percent(60)) draft.parameter(random.one_of({"int", "unsigned"}));
  if (random.percent(45))
    value = draft.local(random.percent(70) ? type : terms.any_type(), terms.expression(random.between(0, 2)));

  const int idiom = random.between(0, 7);
  const std::string text = idiom < 4   ? rotation(terms, random, value, std::min(width, 32))
                           : idiom < 5 ? shuffle(random, value, width)
                           : idiom < 7 ? bit_test(terms, random, value)
                                       : terms.expression(3);
  const std::string result = draft.local(random.percent(70) ? type : terms.type(),
                                         random.percent(20) ? terms.near_copy(text) : text);
  return random.percent(60) ? result : terms.expression(random.between(1, 2));
}

}  // namespace

extern const Family kBitsFamily = {"bits", 9, write_bits_function};

}  // namespace emifuzz::mutators::c
