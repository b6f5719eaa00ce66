#include "mutators/c/generator/draft.h"

namespace emifuzz::mutators::c {
namespace {

/// Writes nests that walk a matrix the wrong way round, with a sum in the inner loop, to be interchanged or
/// jammed.
std::string write_matrix_function(Draft& draft, Terms& terms, Random& random) {
  terms.use_operators({"+", "-", "*", "&", "^", "|", "min", "max", "cast"});
  draft.parameters(1, 1);
  // With fewer turns the loops are unrolled before anything else sees them.
  const int size = random.one_of({18, 20});
  const std::string type =
      random.one_of({"unsigned", "unsigned short", "unsigned char", "unsigned long long"});
  const std::string matrix = draft.file_scope_name();
  draft.declare(fmt::format("{0} {1}[{2}][{2}];", type, matrix, size + 1));
  const std::string sums = draft.array(type, size);
  draft.line("for (int i = 0; i <= {0}; i++) for (int j = 0; j <= {0}; j++) {1}[i][j] = i * {2}u + j + a;",
             size, matrix, random.between(2, 40));
  const auto cell = [&] {
    return fmt::format("{}[j{}][i{}]", matrix, random.one_of({"", "", " + 1"}),
                       random.one_of({"", "", " + 1"}));
  };
  const bool has_local = random.percent(60);
  const std::string sum = has_local ? "sum" : random.one_of({sums + "[i]", sums + "[j]", cell()});
  draft.line("for (int i = 0; i < {}; i++) {{", size);
  if (has_local) draft.line("{} sum = {};", type, random.percent(50) ? sums + "[i]" : terms.constant());
  draft.line("for (int j = 0; j < {}; j++) {{", size);
  terms = draft.terms_over({cell(), random.one_of({cell(), std::string("j"), std::string("i")})});
  draft.line("{} {}= {};", sum, random.one_of({"+", "+", "^", "-", "|"}),
             terms.expression(random.between(0, 1)));
  if (random.percent(30)) draft.line("{} = {};", cell(), random.one_of({sum, terms.expression(1)}));
  draft.line("}}");
  if (has_local) draft.line("{}[i] = sum;", sums);
  draft.line("}}");
  return "0";
}

}  // namespace

extern const Family kMatrixFamily = {"matrix", 4, write_matrix_function};

}  // namespace emifuzz::mutators::c
