#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes a bitwise CRC, or a loop that counts bits: optimisers replace either as a whole.
std::string over_bits(Draft& draft) {
  Random& random = draft.random;
  const std::string type =
      random.one_of({"unsigned char", "unsigned short", "unsigned", "unsigned long long"});
  const int width = width_of(type);
  draft.line("{} bits = a;", type);
  if (random.percent(40)) {
    draft.line("{} turns = {};", draft.terms.type(), draft.terms.operand());
    const char* test = random.one_of({"bits", "bits > 1", "bits & 1", "bits && !(bits & 1)"});
    draft.line("for (; {}; turns++) bits {};", test,
               random.one_of({">>= 1", ">>= 1", "<<= 1", "&= bits - 1"}));
    return random.percent(50) ? "turns" : "turns ^ bits";
  }
  const std::string polynomial = fmt::format("{:#x}u", (random.next() >> (64 - width)) | 1);
  const bool is_reflected = random.percent(50);
  const std::string data = random.one_of<std::string>({"unsigned char", type});
  draft.line("{} data = b;", data);
  const bool mixes_first = random.percent(50);
  if (mixes_first) draft.line("bits ^= data;");
  draft.line("for (int i = 0; i < {}; i++) {{", random.one_of({8, 8, width, width_of(data), 7}));
  const std::string mixed = mixes_first ? "bits" : "(bits ^ data)";
  draft.line("if ({} & {:#x}u) bits = (bits {} 1) ^ {}; else bits {}= 1;", mixed,
             is_reflected ? 1 : std::uint64_t{1} << (width - 1), is_reflected ? ">>" : "<<", polynomial,
             is_reflected ? ">>" : "<<");
  if (!mixes_first) draft.line("data {}= 1;", is_reflected ? ">>" : "<<");
  draft.line("}}");
  return random.percent(80) ? "bits" : "bits ^ data";
}

/// Writes a search through arrays that may leave early, after which its counters and stores are looked at.
std::string write_scan_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(2, 2);
  if (random.percent(20)) return over_bits(draft);
  const int length = random.one_of({16, 19, 32, 33, 48});
  const std::string data = draft.array(terms.type(), length + 8);
  const std::string copy = draft.array(terms.type(), length + 8);
  // Somewhere, the search finds what it looks for.
  if (random.percent(60)) draft.line("{}[(unsigned)b % {}] = a;", data, length);
  const std::string carried = draft.local(terms.type(), terms.operand());
  const std::string first = random.one_of({"0", "0", "1", "3", "(b & 7)"});
  const std::string last =
      random.percent(60) ? std::to_string(length) : fmt::format("(int)((unsigned)a % {})", length);
  const bool goes_down = random.percent(20);
  draft.line("{} i;", goes_down ? "int" : random.one_of({"int", "int", "unsigned", "long", "unsigned char"}));
  if (goes_down) {
    draft.line("for (i = {}; i >= {}; i--) {{", last, first);
  } else {
    draft.line("for (i = {}; i < {}; i += {}) {{", first, last, random.one_of({1, 1, 1, 2}));
  }
  const std::string element = fmt::format("{}[i + {}]", data, random.one_of({0, 0, 0, 1, 2}));
  const auto work = [&] {
    switch (random.between(0, 5)) {
      case 0: draft.line("{} {}= {};", carried, random.one_of({"+", "-", "*", "^"}), terms.constant()); break;
      case 1: draft.line("{} {}= {};", carried, random.one_of({"", "+", "|"}), element); break;
      case 2:
        draft.line("{}[i + {}] = {};", random.one_of({copy, copy, data}), random.one_of({0, 0, 1}),
                   random.one_of<std::string>({element, "i", carried, "a"}));
        break;
      default: break;
    }
  };
  for (int exits = random.one_of({1, 1, 2}); exits > 0; --exits) {
    work();
    const std::string sign = random.percent(50) ? "==" : terms.comparison();
    const std::string sought =
        random.one_of<std::string>({"a", "a", "0", copy + "[i]", "i", terms.constant()});
    draft.line("if ({} {} {}) {};", element, sign, sought,
               random.one_of<std::string>({"break", "break", "return i", "return " + carried}));
  }
  work();
  draft.line("}}");
  return random.one_of<std::string>({"i", carried, "i ^ " + carried});
}

}  // namespace

extern const Family kScanFamily = {"scan", 10, write_scan_function};

}  // namespace emifuzz::mutators::c
