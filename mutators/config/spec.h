#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/config/model.h"

namespace emifuzz::mutators::config {

struct Value {
  std::string text;
  /// A string takes quotes in SQL.
  bool is_string = false;

  [[nodiscard]] std::optional<double> number() const;
  bool operator==(const Value&) const = default;
};

using Values = std::map<std::string, Value, std::less<>>;

/// A file of a user's own relations.
struct Spec {
  /// One of `listed`, the two ends of a range, or `column` says which values it takes.
  struct Variable {
    std::string name;
    std::vector<Value> listed;
    std::vector<Value> range;
    std::string column;
    int line = 0;
  };

  /// A comparison of two parameters, or of one with a number.
  struct Requirement {
    std::string left;
    std::string sign;
    std::string right;

    [[nodiscard]] bool is_met(const Values& values) const;
  };

  /// The arguments of a command, or SQL text as a single word.
  using Words = std::vector<std::string>;

  /// Every text of a side may hold ${NAME}.
  struct Side {
    std::vector<Words> before;
    Words run;
    std::string input;
    bool is_sql = false;
  };

  struct Relation {
    std::string name;
    int line = 0;
    Side source;
    std::vector<Side> follow_ups;
    std::string expect;
    double tolerance = 0;
    /// How often each command runs.
    int repeat = 1;
  };

  /// An instance makes a spec one case. It is the last table of the spec's text.
  struct Instance {
    std::size_t relation = 0;
    Values values;
    /// The row of the covering array, if the values come from one.
    std::optional<std::size_t> row;
  };

  /// The value that stands for the folder of the spec's file.
  static constexpr std::string_view kFolder = "folder";

  std::string target;
  std::string set_up;
  /// The name and content of each file to put in the folder in which a command runs.
  std::map<std::string, std::string> files;
  /// The statuses with which a command may exit.
  std::vector<int> statuses = {0};
  double cpu_seconds = 10;
  std::vector<Variable> variables;
  /// The model has the constraints and a parameter for each variable. A variable without a list has the
  /// values "least", "greatest" and "any".
  Model model;
  std::vector<Requirement> requirements;
  std::vector<Relation> relations;
  std::optional<Instance> instance;
  /// The text of the file, without the instance.
  std::string text;

  [[nodiscard]] std::string text_with(const Instance& chosen) const;
};

/// Throws `std::invalid_argument` ("LINE: cause").
Spec parse_spec(std::string_view text);
bool is_instance(std::string_view text);

/// Replaces each ${NAME} by what `spell` makes of its value, and each ${NAME:raw} by the value's own text.
/// $${ stands for a plain ${. Throws `std::out_of_range` with a name that has no value.
std::string substitute(std::string_view pattern, const Values& values,
                       const std::function<std::string(const Value&)>& spell = nullptr);

}  // namespace emifuzz::mutators::config
