#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::mutators::config {

/// A row holds the index of each parameter's value.
using Row = std::vector<std::uint8_t>;

struct Parameter {
  std::string name;
  std::vector<std::string> values;
  /// The line of the model's file that declares it.
  int line = 0;
  /// Settings that are drawn at random give it another value than its first with this chance, in percent.
  int chance = 0;
};

/// A term says that a parameter has one of some values.
struct Term {
  std::size_t parameter = 0;
  /// Bit i stands for value i.
  std::uint64_t values = 0;

  [[nodiscard]] bool admits(std::size_t value) const { return (values >> value & 1) != 0; }
};

using Terms = std::vector<Term>;

bool meets(const Row& row, const Terms& terms);

/// Makes one row a follow-up of another if they differ, and only in the parameters that may change.
struct Relation {
  std::string name;
  std::vector<std::size_t> changes;
  /// The terms that each of the two rows must meet besides.
  Terms source;
  Terms follow_up;

  [[nodiscard]] bool may_change(std::size_t parameter) const;
  [[nodiscard]] bool pairs(const Row& first, const Row& second) const;
};

/// The settings of a system, and which of them go together.
struct Model {
  static constexpr std::size_t kMaxParameters = 200;
  static constexpr std::size_t kMaxValues = 64;

  /// The system that it is for, such as "gcc"; empty for any.
  std::string target;
  std::vector<Parameter> parameters;
  /// No row may meet all the terms of one of these.
  std::vector<Terms> forbidden;
  std::vector<Relation> relations;

  [[nodiscard]] bool allows(const Row& row) const;
};

/// Reads the TOML form. Throws `std::invalid_argument` ("LINE: cause").
Model parse_model(std::string_view text);

}  // namespace emifuzz::mutators::config
