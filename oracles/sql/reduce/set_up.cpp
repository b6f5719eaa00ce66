#include "oracles/sql/reduce/set_up.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql {
namespace {

namespace m = mutators::sql;

constexpr std::size_t kLargeBytes = 16 << 10;
/// Up to this size, each row gets a statement of its own.
constexpr std::size_t kSplittableBytes = 512 << 10;
constexpr std::size_t kMostWorkBytes = 100 << 20;
/// Each try is charged this much besides its set-up.
constexpr std::size_t kWorkPerTry = 50 << 10;

std::size_t bytes_of(const SetUp& set_up) {
  return std::accumulate(
      set_up.begin(), set_up.end(), std::size_t{0},
      [](std::size_t sum, const std::string& statement) { return sum + statement.size(); });
}

bool inserts(m::Lexer lexer) { return lexer.next().is("INSERT"); }

bool defines(m::Lexer lexer) {
  return lexer.next().is("CREATE") && !lexer.next().is("TRIGGER") && !lexer.next().is("TRIGGER");
}

}  // namespace

SetUp row_by_row(const SetUp& set_up, const m::Syntax& syntax) {
  SetUp split;
  for (const std::string& statement : set_up) {
    m::Node tree =
        inserts(m::Lexer(statement, syntax)) ? m::parse_statement(statement, syntax).tree : m::Node();
    if (!tree.is(m::Kind::insert) || !tree[m::slot::kRows].is(m::Kind::select) ||
        !tree[m::slot::kRows][m::slot::kBody].is(m::Kind::values)) {
      split.push_back(statement);
      continue;
    }
    std::vector<m::Node>& rows = tree[m::slot::kRows][m::slot::kBody].kids;
    for (m::Node& row : std::exchange(rows, std::vector<m::Node>(1))) {
      rows.front() = std::move(row);
      split.push_back(m::print(tree, syntax));
    }
  }
  return split;
}
bool is_large(const SetUp& set_up) { return bytes_of(set_up) > kLargeBytes; }

SetUp reduce_set_up(SetUp set_up, const m::Syntax& syntax,
                    const std::function<bool(const SetUp&)>& still_fails) {
  std::size_t work = 0;
  const auto take = [&](SetUp candidate) {
    work += bytes_of(candidate) + kWorkPerTry;
    if (!still_fails(candidate)) return false;
    set_up = std::move(candidate);
    return true;
  };
  // Tries to drop ever shorter runs of one kind of statement, the last run first.
  const auto drop = [&](auto is_of_kind) {
    const auto may_go = [&](const std::string& statement) { return is_of_kind(m::Lexer(statement, syntax)); };
    const auto count = [&] { return static_cast<std::size_t>(std::ranges::count_if(set_up, may_go)); };
    for (std::size_t length = count(); length > 0;
         length = length == 1 ? 0 : std::min((length + 1) / 2, count())) {
      for (std::size_t end = count(); end > 0 && work < kMostWorkBytes; end -= std::min(end, length)) {
        SetUp fewer;
        std::size_t index = 0;
        for (const std::string& statement : set_up)
          if (!may_go(statement) || index++ >= end || index + length <= end) fewer.push_back(statement);
        take(std::move(fewer));
      }
    }
  };
  // A dump adds its keys after its rows, and they would refuse some of the rows without the others.
  drop([](m::Lexer lexer) { return !inserts(lexer) && !defines(lexer); });
  drop(inserts);
  if (bytes_of(set_up) <= kSplittableBytes && take(row_by_row(set_up, syntax))) drop(inserts);
  drop(defines);
  return set_up;
}

}  // namespace emifuzz::oracles::sql
