#include "oracles/sql/reduce/thinning.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql {
namespace {

namespace m = mutators::sql;

constexpr std::size_t kBulkyBytes = 16 << 10;
/// Up to this size, each row gets a statement of its own.
constexpr std::size_t kSplittableBytes = 512 << 10;
constexpr std::size_t kMostWorkBytes = 100 << 20;
/// What a try costs besides its set-up.
constexpr std::size_t kWorkPerTry = 50 << 10;

std::size_t bytes_of(const SetUp& set_up) {
  return std::accumulate(
      set_up.begin(), set_up.end(), std::size_t{0},
      [](std::size_t sum, const std::string& statement) { return sum + statement.size(); });
}

bool inserts(const std::string& statement) { return m::Lexer(statement).next().is("INSERT"); }

bool defines(const std::string& statement) {
  m::Lexer lexer(statement);
  return lexer.next().is("CREATE") && !lexer.next().is("TRIGGER") && !lexer.next().is("TRIGGER");
}

SetUp row_by_row(const SetUp& set_up) {
  SetUp split;
  for (const std::string& statement : set_up) {
    m::Node tree = inserts(statement) ? m::parse_statement(statement).tree : m::Node();
    if (!tree.is(m::Kind::insert) || !tree[m::slot::kRows].is(m::Kind::select) ||
        !tree[m::slot::kRows][m::slot::kBody].is(m::Kind::values)) {
      split.push_back(statement);
      continue;
    }
    std::vector<m::Node>& rows = tree[m::slot::kRows][m::slot::kBody].kids;
    for (m::Node& row : std::exchange(rows, std::vector<m::Node>(1))) {
      rows.front() = std::move(row);
      split.push_back(m::print(tree));
    }
  }
  return split;
}

class Thinner {
 public:
  Thinner(SetUp set_up, const std::function<bool(const SetUp&)>& still_fails)
      : best_(std::move(set_up)), still_fails_(still_fails) {}

  SetUp run() && {
    drop(inserts);
    if (bytes_of(best_) <= kSplittableBytes && take(row_by_row(best_))) drop(inserts);
    drop(defines);
    return std::move(best_);
  }

 private:
  bool take(SetUp candidate) {
    work_ += bytes_of(candidate) + kWorkPerTry;
    if (!still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    return true;
  }

  /// Runs of such statements, ever shorter, and the last first.
  void drop(bool (*may_go)(const std::string&)) {
    const auto count = [&] { return static_cast<std::size_t>(std::ranges::count_if(best_, may_go)); };
    for (std::size_t length = count(); length > 0;
         length = length == 1 ? 0 : std::min((length + 1) / 2, count())) {
      for (std::size_t end = count(); end > 0 && work_ < kMostWorkBytes; end -= std::min(end, length)) {
        SetUp fewer;
        std::size_t index = 0;
        for (const std::string& statement : best_)
          if (!may_go(statement) || index++ >= end || index + length <= end) fewer.push_back(statement);
        take(std::move(fewer));
      }
    }
  }

  SetUp best_;
  const std::function<bool(const SetUp&)>& still_fails_;
  std::size_t work_ = 0;
};

}  // namespace

bool is_bulky(const SetUp& set_up) { return bytes_of(set_up) > kBulkyBytes; }

SetUp thinned(SetUp set_up, const std::function<bool(const SetUp&)>& still_fails) {
  return Thinner(std::move(set_up), still_fails).run();
}

}  // namespace emifuzz::oracles::sql
