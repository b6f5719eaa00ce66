#include "mutators/sql/generate/values.h"

#include <algorithm>
#include <array>
#include <span>

#include "mutators/sql/meaning/forms.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::mutators::sql {
namespace {

using Family = std::span<const std::string_view>;

constexpr auto kSmall = std::to_array<std::string_view>({"0", "1", "1", "2", "3", "-1", "5", "10"});
constexpr auto kOnes =
    std::to_array<std::string_view>({"1", "1", "1.0", "'1'", "'1'", "'1.0'", "' 1'", "'1 '", "x'31'", "'1a'",
                                     "'01'", "1.5", "'1e0'", "2", "'2'"});
constexpr auto kZeros = std::to_array<std::string_view>(
    {"0", "0", "0.0", "'0'", "'0.0'", "''", "' '", "x''", "0.5", "-0.5", "'-'", "'-1'", "-1", "-1.0"});
constexpr auto kLetters = std::to_array<std::string_view>(
    {"'a'", "'a'", "'A'", "'A'", "'a '", "'a  '", "'ab'", "'aB'", "'b'", "'B'", "'b '", "x'61'"});
constexpr auto kOddText =
    std::to_array<std::string_view>({"'%'", "'a%'", "'_'", "'@'", "'Z'", "'['", "'é'", "'É'", "'./'", "'1%'",
                                     "'a b'", "x'00'", "x'6100'", "x'ff'", "'[1]'", "'2020-02-29'"});
constexpr auto kWordLimits = std::to_array<std::string_view>(
    {"9223372036854775807", "9223372036854775806", "9223372036854775808.0", "'9223372036854775807'",
     "-9223372036854775808", "-9223372036854775807", "-9223372036854775808.0", "1e308", "1e999", "-1e999"});
constexpr auto kPrecisionLimits = std::to_array<std::string_view>(
    {"9007199254740992", "9007199254740993", "9007199254740992.0", "'9007199254740993'", "140737488355328",
     "2147483648", "-2147483649", "16777217", "1e15", "0.1"});

constexpr auto kFractions = std::to_array<std::string_view>(
    {"0.0", "1.0", "0.5", "-0.5", "1.5", "2.5", "1.25", "-1.0", "2.0", "0.1"});
constexpr auto kWords =
    std::to_array<std::string_view>({"'a'", "'a'", "'A'", "'a '", "'ab'", "'b'", "''", "'1'", "'%'", "'a_'",
                                     "'é'", "'abcdefghijklm'", "'abcdefghijkln'"});
constexpr auto kDays =
    std::to_array<std::string_view>({"'2020-02-29'", "'2020-03-01'", "'2020-01-01'", "'2019-12-31'",
                                     "'1970-01-01'", "'1969-12-31'", "'2021-02-28'"});
constexpr auto kTruths = std::to_array<std::string_view>({"TRUE", "FALSE"});

/// Each row holds an integer type and a value near either end of its range.
constexpr auto kRanges =
    std::to_array<std::array<std::string_view, 3>>({{"TINYINT", "127", "-127"},
                                                    {"SMALLINT", "32767", "-32767"},
                                                    {"INT", "2147483647", "-2147483647"},
                                                    {"BIGINT", "9223372036854775807", "-9007199254740993"}});

Family family_of(Sort sort) {
  switch (sort) {
    case Sort::decimal:
    case Sort::real: return kFractions;
    case Sort::text: return kWords;
    case Sort::date: return kDays;
    case Sort::boolean: return kTruths;
    default: return kSmall;
  }
}

bool spells(std::string_view spelling, Sort sort) {
  if (std::ranges::count(kDays, spelling) != 0) return sort == Sort::date;
  return combine_sorts(literal(spelling), {}, nullptr) == (sort == Sort::real ? Sort::decimal : sort);
}

Family any_family(Random& random) {
  static constexpr std::array<Family, 7> kFamilies = {kSmall,   kOnes,       kZeros,          kLetters,
                                                      kOddText, kWordLimits, kPrecisionLimits};
  static constexpr std::array kWeights = {26, 22, 12, 24, 5, 6, 5};
  return kFamilies.at(random.weighted(kWeights));
}

}  // namespace

ValuePool ValuePool::draw(Random& random, bool integers_only) {
  ValuePool pool;
  pool.integers_only_ = integers_only;
  for (int families = random.one_of({1, 1, 2, 2, 3}); families > 0; --families) {
    const Family family = integers_only ? kSmall : any_family(random);
    for (int count = random.between(2, 4); count > 0; --count) pool.add(std::string(random.pick(family)));
  }
  return pool;
}

ValuePool ValuePool::draw_typed(Random& random) {
  ValuePool pool;
  for (const Sort sort : kSorts) {
    const Family family = family_of(sort);
    for (int count = random.between(2, 4); count > 0; --count) pool.add(std::string(random.pick(family)));
  }
  return pool;
}

ValuePool ValuePool::of(const std::vector<Node>& statements, const Language& language, Random& random) {
  constexpr std::size_t kEnough = 256;
  constexpr std::size_t kLongest = 80;
  ValuePool pool;
  pool.integers_only_ = true;
  for (const Node& statement : statements) {
    if (!statement.is(Kind::insert) || language.is_internal_table(statement[slot::kTarget].text)) continue;
    walk(statement[slot::kRows], [&](const Node& node) {
      if (!node.is(Kind::literal) || is_null_literal(node) || node.text.starts_with("CURRENT_") ||
          node.text.size() > kLongest)
        return;
      pool.integers_only_ &= is_integer_literal(node);
      if (pool.spellings_.size() < kEnough) {
        pool.add(node.text);
      } else {
        random.pick(pool.spellings_) = node.text;
      }
    });
  }
  return pool.spellings_.empty() ? draw(random, false) : pool;
}

ValuePool ValuePool::of(const Samples& samples, const Catalog& catalog, Random& random) {
  ValuePool pool = draw(random, /*integers_only=*/true);
  pool.integers_only_ = false;
  pool.samples_ = &samples;
  for (int count = 0; count < 8 && !catalog.tables().empty(); ++count) {
    const std::vector<Column>& columns = random.pick(catalog.tables()).columns;
    if (columns.empty()) continue;
    if (const std::optional<Node> value = pool.sample_of(column("", random.pick(columns).name), random))
      pool.add(value->text);
  }
  return pool;
}

std::optional<Node> ValuePool::sample_of(const Node& term, Random& random) const {
  if (samples_ == nullptr || !term.is(Kind::column) || random.percent(15)) return std::nullopt;
  const auto found = samples_->values.find(lower(term.text));
  if (found == samples_->values.end() || found->second.empty()) return std::nullopt;
  return literal(random.pick(found->second));
}

Node ValuePool::any(Random& random) const {
  if (random.percent(4)) return null_literal();
  if (random.percent(92)) return literal(random.pick(spellings_));
  const Family family = integers_only_ ? kSmall : any_family(random);
  return literal(random.pick(family));
}

Node ValuePool::any_integer(Random& random) const {
  Node value = literal(random.pick(spellings_));
  return is_integer_literal(value) ? value : literal(random.pick(kSmall));
}

std::string_view ValuePool::spelling_of(Sort sort, Random& random) const {
  for (int tries = random.percent(90) ? 12 : 0; tries > 0; --tries) {
    if (const std::string& spelling = random.pick(spellings_); spells(spelling, sort)) return spelling;
  }
  const Family family = family_of(sort);
  return random.pick(family);
}

Node ValuePool::of_sort(Sort sort, Random& random) const {
  if (sort == Sort::any || sort == Sort::other) sort = Sort::integer;
  return constant_of(sort, random.percent(5) ? "NULL" : spelling_of(sort, random));
}

Node ValuePool::to_store(const Column& column, Random& random) const {
  for (const auto& range : kRanges)
    if (column.declared == range[0] && random.percent(3)) return literal(range.at(1 + random.below(2)));
  const std::string_view spelling = spelling_of(column.type.sort, random);
  if (column.declared.ends_with("UNSIGNED") && spelling.starts_with('-')) return integer(0);
  // A long integer may be the limit of a wider type.
  return literal(column.type.sort == Sort::integer && spelling.size() > 2 ? random.pick(kSmall) : spelling);
}

Node ValuePool::pattern(Random& random, bool glob) const {
  std::string text = Lexer(random.pick(spellings_), kNotation).next().unquoted();
  const char* many = glob ? "*" : "%";
  const char* one = glob ? "?" : "_";
  if (text.size() > 1 && static_cast<unsigned char>(text[0]) < 0x80 && random.percent(50)) text.resize(1);
  switch (random.below(8)) {
    case 0: return string_literal(text);
    case 1: return string_literal(many + text);
    case 2: return string_literal(text + one);
    case 3: return string_literal(glob ? "[" + text + "]*" : text + "_%");
    default: return string_literal(text + many);
  }
}

Node outlier(Random& random) {
  const auto family = random.one_of<Family>({kWordLimits, kPrecisionLimits, kOddText});
  return literal(random.pick(family));
}

}  // namespace emifuzz::mutators::sql
