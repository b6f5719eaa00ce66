#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "mutators/c/frontend/tokens.h"
#include "tests/bench/tools.h"

namespace emifuzz::bench {
namespace {

namespace c = mutators::c;

constexpr std::array<std::string_view, 5> kFiles = {"expr.c", "select.c", "wherecode.c", "whereexpr.c",
                                                    "where.c"};

/// `emifuzz_hit` is called only where the fault would make a difference. EMIFUZZ_FAULTS lists the faults that
/// are on from the start.
constexpr std::string_view kSwitchboard = R"c(
char *getenv(const char *);
long strtol(const char *, char **, int);
unsigned char emifuzz_on[20000], emifuzz_fired[20000];
static int emifuzz_hit(int fault) { emifuzz_fired[fault] = 1; return emifuzz_on[fault]; }
__attribute__((constructor)) static void emifuzz_switch_on(void) {
  for (char *rest = getenv("EMIFUZZ_FAULTS"); rest && *rest; rest += *rest != 0) emifuzz_on[strtol(rest, &rest, 10)] = 1;
}
)c";

class Planter {
 public:
  explicit Planter(const std::string& text) : text_(text), tokens_(c::tokenize(text)) {}

  std::string run() {
    for (const std::string_view file : kFiles) {
      file_ = file;
      begin_ = text_.find(fmt::format("* Begin file {} *", file));
      const std::size_t end = text_.find(fmt::format("* End of {} *", file));
      if (begin_ == std::string::npos || end == std::string::npos)
        throw std::runtime_error("this is no amalgamation of SQLite");
      for (std::size_t at = 1; at + 1 < tokens_.size(); ++at) {
        if (tokens_[at].range.begin < begin_ || tokens_[at].range.begin > end || tokens_[at + 1].text != "(")
          continue;
        if (tokens_[at].text == "if" || emits_code(tokens_[at].text)) visit(at);
      }
    }
    return fmt::format("{}{}\nconst char *const emifuzz_faults[] = {{\n{}0}};\n", kSwitchboard,
                       c::apply_edits(text_, edits_), table_);
  }

 private:
  static bool emits_code(std::string_view name) {
    return name.starts_with("sqlite3VdbeAddOp") || name == "sqlite3VdbeChangeP5" ||
           name == "codeApplyAffinity";
  }

  void visit(std::size_t head) {
    const std::size_t close = c::closing_bracket(tokens_, head + 1);
    const auto is_code = [](const c::Token& token) { return token.directive == c::kNone; };
    if (close == c::kNone || !std::all_of(&tokens_[head], &tokens_[close + 1], is_code)) return;
    if (tokens_[head].text == "if") return visit_condition(head + 2, close);
    const std::string_view before = tokens_[head - 1].text;
    if (tokens_[close + 1].text == ";" && (before == ";" || before == "{" || before == "}" || before == ")"))
      plant(head, close + 1, "leave out", "(emifuzz_hit({0}) ? (void)0 : (void){1})");
  }

  /// Each part of a conjunction may be forgotten, and so may each alternative. A plain test counts as one
  /// alternative: its branch is never taken.
  void visit_condition(std::size_t first, std::size_t end) {
    std::vector<std::size_t> ands;
    std::vector<std::size_t> ors;
    for (std::size_t at = first; at < end; ++at) {
      const std::string_view token = tokens_[at].text;
      if (token == "?" || token == "," || token == "=") return;
      if (token == "&&") ands.push_back(at);
      if (token == "||") ors.push_back(at);
      if (token == "(" || token == "[") at = c::closing_bracket(tokens_, at);
    }
    const bool is_conjunction = ors.empty() && !ands.empty();
    std::vector<std::size_t>& ends = is_conjunction ? ands : ors;
    ends.push_back(end);
    for (const std::size_t part_end : ends) {
      if (is_conjunction) plant(first, part_end, "take as true", "(({1}) || emifuzz_hit({0}))");
      if (!is_conjunction) plant(first, part_end, "take as false", "(({1}) && !emifuzz_hit({0}))");
      first = part_end + 1;
    }
  }

  void plant(std::size_t first, std::size_t end, std::string_view change, std::string_view form) {
    const c::Range range{tokens_[first].range.begin, tokens_[end - 1].range.end};
    const std::string original = text_.substr(range.begin, range.size());
    edits_.push_back({range, fmt::format(fmt::runtime(form), edits_.size(), original)});
    std::string words = c::on_one_line(original).substr(0, 100);
    std::erase_if(words, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; });
    const auto line = std::ranges::count(std::string_view(text_).substr(begin_, range.begin - begin_), '\n');
    table_ += fmt::format("\"{}, near line {}: {} {}\",\n", file_, line, change, words);
  }

  const std::string& text_;
  std::vector<c::Token> tokens_;
  std::string_view file_;
  std::size_t begin_ = 0;
  std::vector<c::Edit> edits_;
  std::string table_;
};

}  // namespace

std::string plant_faults(const std::string& amalgamation) { return Planter(amalgamation).run(); }

}  // namespace emifuzz::bench
