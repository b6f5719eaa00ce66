#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

struct Wide {
  /// The name has no sign.
  std::string name;
  int bits;
};

/// This writes integers that a machine has no register for, which a compiler splits into words or masks.
class WideWriter {
 public:
  WideWriter(Draft& draft, std::vector<Wide> types) : draft_(draft), types_(std::move(types)) {}

  std::string write() {
    draft_.parameters(2, 3);
    for (int count = random_.between(2, 4); count > 0; --count) {
      const Wide& type = random_.pick(types_);
      const std::string spelling = spell(type);
      const std::string name = fmt::format("w{}", values_.size());
      draft_.line("{} {} = {};", spelling, name,
                  values_.size() < 2 ? spread(type, spelling) : operation(type));
      values_.push_back(name);
      if (random_.percent(25)) draft_.line("if {} {} = {};", condition(), name, operation(type));
      if (random_.percent(12))
        draft_.line("for (int i = 0; i < (a & 3); i++) {} ^= {};", name, operation(type));
    }
    const Wide& last = random_.pick(types_);
    if (random_.percent(20)) return condition();
    // Every word of the result counts.
    draft_.line("unsigned {} all = {};", last.name, operation(last));
    std::string digest = "(unsigned long long)all";
    for (int shift = 64; shift < last.bits; shift += 64)
      digest = fmt::format("({}) * 3 + (unsigned long long)(all >> {})", digest, shift);
    draft_.line("unsigned long long digest = {};", digest);
    return "digest % 4294967291u";
  }

 private:
  std::string spell(const Wide& type) { return (random_.percent(50) ? "unsigned " : "") + type.name; }

  int shift_count(const Wide& type) {
    const int count = random_.one_of({1, 31, 32, 63, 64, 65, 128, type.bits - 1, type.bits / 2});
    return count < type.bits && random_.percent(75) ? count : random_.between(0, type.bits - 1);
  }

  /// Returns a plain integer, moved to where it straddles words or fills the top.
  std::string spread(const Wide& type, const std::string& spelling) {
    const std::string value = draft_.terms.variable();
    if (random_.percent(35)) return value;
    const int count = shift_count(type);
    const char* sign = random_.one_of({"+", "-", "^", "|"});
    return fmt::format("({})(((unsigned {}){} << {}) {} {})", spelling, type.name, value, count, sign,
                       draft_.terms.operand());
  }

  std::string operand(const Wide& type) {
    switch (random_.between(0, 6)) {
      case 0: return draft_.terms.operand();
      case 1: {
        const std::string spelling = spell(type);
        const int count = shift_count(type);
        return fmt::format("({})(((unsigned {})1 << {}) - {})", spelling, type.name, count,
                           random_.between(0, 1));
      }
      case 2: {
        const std::string spelling = random_.percent(60) ? spell(random_.pick(types_)) : draft_.terms.type();
        return fmt::format("({}){}", spelling, random_.pick(values_));
      }
      default: return random_.pick(values_);
    }
  }

  std::string condition() {
    const std::string left = random_.pick(values_);
    const std::string sign = draft_.terms.comparison();
    return fmt::format("({} {} {})", left, sign, operand(types_.front()));
  }

  std::string operation(const Wide& type) {
    const std::string spelling = spell(type);
    const std::string left = fmt::format("({}){}", spelling, random_.pick(values_));
    const std::string right = operand(type);
    switch (random_.between(0, 7)) {
      case 0: return fmt::format("({} >> {})", left, shift_count(type));
      case 1: return fmt::format("((unsigned {}){} << {})", type.name, left, shift_count(type));
      case 2: return fmt::format("({} >> ((unsigned)b % {}))", left, type.bits);
      case 3:
        return fmt::format("({} ? {}{} : {})", condition(), random_.one_of({"", "-", "~"}), left, right);
      case 4: return fmt::format("({} {} {})", left, random_.one_of({"/", "%"}), right);
      default: return fmt::format("({} {} {})", left, random_.one_of({"+", "-", "*", "&", "|", "^"}), right);
    }
  }

  Draft& draft_;
  Random& random_ = draft_.random;
  std::vector<Wide> types_;
  std::vector<std::string> values_;
};

std::string write_int128(Draft& draft, Terms& /*terms*/, Random& /*random*/) {
  return WideWriter(draft, {{"__int128", 128}}).write();
}

std::string write_bitint(Draft& draft, Terms& /*terms*/, Random& random) {
  std::vector<Wide> types;
  for (int count = random.between(1, 2); count > 0; --count) {
    const int bits =
        random.one_of({2, 7, 9, 17, 31, 33, 63, 65, 127, 128, 129, 135, 192, 255, 256, 257, 385});
    types.push_back({fmt::format("_BitInt({})", bits), bits});
  }
  return WideWriter(draft, std::move(types)).write();
}

}  // namespace

extern const Family kInt128Family = {"int128", 4, write_int128,
                                     "__int128 x; int main(void) { return x / 3; }"};
extern const Family kBitintFamily = {"bitint", 7, write_bitint,
                                     "_BitInt(385) x; int main(void) { return x / 3; }"};

}  // namespace emifuzz::mutators::c
