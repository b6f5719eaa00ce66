#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/program.h"
#include "mutators/random.h"

namespace emifuzz::mutators::c {

/// An `Editable` is a function, with what the edits need to know of it.
struct Editable {
  Editable(const Program& whole, NodeId root, const Program& other, Random& source, bool has_vectors);

  /// Tells whether a node is a number that any other may replace.
  [[nodiscard]] bool is_number(NodeId id) const;
  /// Tells whether a node helps to choose an element, or the turns of a loop.
  [[nodiscard]] bool steers(NodeId id) const;
  /// Tells whether other code may take the place of a statement, or stand around it.
  [[nodiscard]] bool is_plain_statement(NodeId id) const;
  /// Returns the variables of the function that can be named at a node, and that have a value there.
  [[nodiscard]] std::vector<SymbolId> variables_at(NodeId id) const;
  /// Returns the name of such a variable that holds a number, or else a constant.
  [[nodiscard]] std::string operand_at(NodeId id, bool may_be_floating) const;
  [[nodiscard]] std::string constant() const;
  [[nodiscard]] std::string text(NodeId id) const { return std::string(program.text_of(id)); }
  [[nodiscard]] Edit replace(NodeId id, const std::string& with) const {
    return {program[id].range, " " + with + " "};
  }

  const Program& program;
  NodeId function;
  const Program& donor;
  Random& random;
  /// No sanitizer checks the arithmetic of vectors, so it stays as it is.
  bool may_have_vectors;
  /// Statements, loops and subscripts must stay as they are, as when a local gets its value after its
  /// declaration.
  bool must_keep_flow = false;
};

/// Each of these returns nothing where it does not apply to the node.
using EditAt = std::optional<Edit> (*)(const Editable& editable, NodeId id);

// expression_edits.cpp
std::optional<Edit> change_constant(const Editable& editable, NodeId id);
std::optional<Edit> change_operator(const Editable& editable, NodeId id);
std::optional<Edit> change_variable(const Editable& editable, NodeId id);
std::optional<Edit> extend_expression(const Editable& editable, NodeId id);
std::optional<Edit> drop_operand(const Editable& editable, NodeId id);

// statement_edits.cpp
std::optional<Edit> change_loop(const Editable& editable, NodeId id);
std::optional<Edit> change_statement(const Editable& editable, NodeId id);

// type_edits.cpp
std::optional<Edit> change_type(const Editable& editable, NodeId id);
/// Returns the text with one arithmetic type in the place of another throughout, so that pointers still fit.
std::string exchange_type(const std::string& text, Random& random);
std::string_view any_integer_type(Random& random);

// grafts.cpp
std::optional<Edit> graft_expression(const Editable& editable, NodeId id);
std::optional<Edit> graft_statement(const Editable& editable, NodeId id);

[[nodiscard]] inline bool is_arithmetic(const Type& type) {
  return type.is_integer() || type.category == TypeClass::floating;
}

}  // namespace emifuzz::mutators::c
