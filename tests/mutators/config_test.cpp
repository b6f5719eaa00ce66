#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "corpus/built_in.h"
#include "mutators/config/covering.h"
#include "mutators/random.h"

namespace emifuzz::mutators::config {
namespace {

Model random_model(Random& random) {
  Model model;
  for (int count = random.between(2, 6); count > 0; --count)
    model.parameters.push_back({"p", std::vector<std::string>(1 + random.below(4))});
  const auto terms = [&](int most) {
    Terms drawn;
    for (int count = random.between(1, most); count > 0; --count) {
      const std::size_t parameter = random.below(model.parameters.size());
      drawn.push_back(
          {parameter, std::uint64_t{1} << random.below(model.parameters[parameter].values.size())});
    }
    return drawn;
  };
  for (int count = random.between(0, 5); count > 0; --count) model.forbidden.push_back(terms(3));
  for (int count = random.between(0, 2); count > 0; --count) {
    Relation& relation = model.relations.emplace_back();
    for (const Term& term : terms(4)) relation.changes.push_back(term.parameter);
    if (random.percent(30)) relation.source = terms(1);
    if (random.percent(30)) relation.follow_up = terms(1);
  }
  return model;
}

/// Works by brute force, and without the model's own test of a row.
std::vector<Row> allowed_rows(const Model& model) {
  std::vector<Row> rows = {{}};
  for (const Parameter& parameter : model.parameters) {
    std::vector<Row> longer;
    for (const Row& row : rows)
      for (std::size_t value = 0; value < parameter.values.size(); ++value)
        longer.emplace_back(row).push_back(static_cast<std::uint8_t>(value));
    rows = longer;
  }
  for (const Terms& terms : model.forbidden)
    std::erase_if(rows, [&](const Row& row) {
      return std::ranges::all_of(
          terms, [&](const Term& term) { return (term.values & 1U << row[term.parameter]) != 0; });
    });
  return rows;
}

/// A tuple is a row with 255 for the parameters that are not in it.
std::set<Row> tuples_of(const std::vector<Row>& rows, std::size_t strength) {
  std::set<Row> tuples;
  for (const Row& row : rows) {
    for (unsigned chosen = 0; chosen < 1U << row.size(); ++chosen) {
      if (std::cmp_not_equal(std::popcount(chosen), std::min(strength, row.size()))) continue;
      Row tuple = row;
      for (std::size_t parameter = 0; parameter < row.size(); ++parameter)
        if ((chosen >> parameter & 1) == 0) tuple[parameter] = 255;
      tuples.insert(tuple);
    }
  }
  return tuples;
}

TEST(CoveringArray, IsCompleteAndObeysItsConstraints) {
  int solvable = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Model model = random_model(random);
    const std::size_t strength = 1 + random.below(3);
    const std::vector<Row> allowed = allowed_rows(model);
    if (allowed.empty()) {
      EXPECT_THROW(paired_array(model, strength), std::invalid_argument);
      continue;
    }
    ++solvable;
    const std::set<Row> due = tuples_of(allowed, strength);
    const CoveringArray plain = plain_array(model, strength);
    const CoveringArray paired = paired_array(model, strength);
    for (const CoveringArray& array : {plain, paired}) {
      for (const Row& row : array.rows) EXPECT_EQ(std::ranges::count(allowed, row), 1);
      EXPECT_EQ(tuples_of(array.rows, strength), due);
      EXPECT_EQ(array.tuples, due.size());
      for (const auto [source, follow_up] : array.pairs)
        EXPECT_TRUE(std::ranges::any_of(model.relations, [&](const Relation& relation) {
          return relation.pairs(array.rows[source], array.rows[follow_up]);
        }));
    }
    EXPECT_LE(paired.rows.size() * 100, plain.rows.size() * 115);
    EXPECT_GE(paired.paired_rows(), plain.paired_rows());
  }
  EXPECT_GT(solvable, 200);
}

TEST(CoveringArray, PairingTriplesThePairedRowsOfEachShippedModel) {
  ASSERT_EQ(corpus::built_in_models().size(), 7);
  for (const auto& [name, text] : corpus::built_in_models()) {
    const Model model = parse_model(text);
    // Where every parameter may change, a plain array has all its rows paired already.
    const auto array = paired_array(model, 2);
    EXPECT_GE(array.paired_rows(),
              std::min(array.rows.size(), 3 * std::max<std::size_t>(plain_array(model, 2).paired_rows(), 2)))
        << name;
  }
}

TEST(CoveringArray, RefusesAModelThatIsTooLarge) {
  const Model model{.parameters = std::vector(200, Parameter{"p", {"a", "b", "c"}})};
  EXPECT_THROW(plain_array(model, 6), std::invalid_argument);
}

TEST(Model, ReadsConstraintsAndRelationsInTheOrderOfItsFile) {
  const Model model = parse_model(R"(
    [parameters]
    z = ["0", "1", "2"]
    a = ["", "on"]
    [[constraints]]
    if = { a = "on" }
    then = { z = ["1", "2"] }
    [[constraints]]
    never = { a = "", z = "2" }
    [[relations]]
    name = "up"
    changes = "z"
    follow-up = { z = "2" })");
  EXPECT_THAT(allowed_rows(model), testing::ElementsAre(Row{0, 0}, Row{1, 0}, Row{1, 1}, Row{2, 1}));
  EXPECT_TRUE(model.relations.at(0).pairs({1, 1}, {2, 1}));
  EXPECT_FALSE(model.relations.at(0).pairs({2, 1}, {1, 1}));
  EXPECT_FALSE(model.relations.at(0).pairs({1, 0}, {2, 1}));
}

TEST(Model, NamesTheLineOfAMistake) {
  const std::string head = "[parameters]\na = ['x', 'y']\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "1: the model has no [parameters]"},
           {"format = 2", "1: this emifuzz reads format 1 only"},
           {head + "b = [1]", "3: expected a string"},
           {head + "b = []", "3: the list is empty"},
           {head + "b = ['x', 'x']", "3: 'x' is listed twice"},
           {head + "b = ['x'", "3: "},
           {head + "[constraint]", "3: unknown key 'constraint'"},
           {head + "[[constraints]]\nnever = { b = 'x' }", "4: there is no parameter 'b'"},
           {head + "[[constraints]]\nnever = { a = 'z' }", "4: 'a' has no value 'z'"},
           {head + "[[constraints]]\nif = { a = 'x' }", "3: a constraint has either"},
           {head + "[[relations]]\nname = 'r'", "3: a relation needs"}})
    EXPECT_THAT([&] { parse_model(text); },
                testing::ThrowsMessage<std::invalid_argument>(testing::StartsWith(message)))
        << text;
}

}  // namespace
}  // namespace emifuzz::mutators::config
