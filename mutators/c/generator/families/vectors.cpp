#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes vectors whose lanes are unsigned and never shifted or divided by, as no sanitizer watches them.
std::string write_vectors_function(Draft& draft, Terms& terms, Random& random) {
  draft.parameters(2, 2);
  const std::string lane =
      random.one_of({"unsigned char", "unsigned short", "unsigned", "unsigned long long"});
  const int lanes = random.one_of({2, 4, 4, 8});
  const std::string type = draft.file_scope_name();
  draft.declare(
      fmt::format("typedef {0} {1} __attribute__((vector_size({2} * sizeof({0}))));", lane, type, lanes));
  const auto made_of = [&](const auto& element) {
    std::string elements;
    for (int place = 0; place < lanes; ++place) elements += (place == 0 ? "" : ", ") + element(place);
    return fmt::format("({}){{{}}}", type, elements);
  };
  const auto operand = [&]() -> std::string {
    const int twist = random.between(0, lanes - 1);
    const std::string constant = terms.constant();
    switch (random.between(0, 5)) {
      case 0:
        return made_of(
            [&](int place) { return fmt::format("{}[{}]", random.one_of({"v", "v", "w"}), place ^ twist); });
      case 1:
        return made_of([&](int place) {
          return random.percent(25) ? "0" : fmt::format("v[{}]", (place + twist) % lanes);
        });
      case 2: return made_of([&](int) { return random.percent(80) ? constant : terms.constant(); });
      default: return random.one_of({"v", "w", "~v", "-w"});
    }
  };
  for (const char* name : {"v", "w"})
    draft.line("{} {} = {};", type, name, made_of([&](int) { return terms.operand(); }));
  for (int count = random.between(1, 4); count > 0; --count) {
    const char* to = random.one_of({"v", "v", "w"});
    const std::string left = operand();
    const std::string right = operand();
    switch (random.between(0, 4)) {
      case 0:
        draft.line("{}[{}] = {};", to, random.percent(50) ? fmt::format("a & {}", lanes - 1) : "1",
                   terms.operand());
        break;
      case 1: draft.line("{} = ({})({} {} {});", to, type, left, terms.comparison(), right); break;
      case 2:
        draft.line("{0} = ({1} & ({3})(v {4} w)) | ({2} & ~({3})(v {4} w));", to, left, right, type,
                   terms.comparison());
        break;
      default: draft.line("{} = {} {} {};", to, left, random.one_of({"+", "-", "*", "&", "|", "^"}), right);
    }
  }
  std::string total = fmt::format("w[b & {}]", lanes - 1);
  for (int place = 0; place < lanes; ++place) total = fmt::format("({}) * 3ull + v[{}]", total, place);
  return random.percent(30) ? fmt::format("v[{}]", random.between(0, lanes - 1)) : total;
}

}  // namespace

extern const Family kVectorsFamily = {"vectors", 6, write_vectors_function, kBuiltins};

}  // namespace emifuzz::mutators::c
