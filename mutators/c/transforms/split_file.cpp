#include <optional>
#include <set>

#include <fmt/ranges.h>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns declarations of the globals that a function uses, or nothing if another file cannot name them all.
std::optional<std::string> externs_for(const Program& program, NodeId function) {
  std::set<std::string> declarations;
  for (const NodeId id : program.subtree(function)) {
    if (program[id].kind != Kind::reference || program[id].symbol == kNone) continue;
    const Symbol& symbol = program.symbol_of(id);
    if (symbol.is_function || is_defined_within(program, program[id].symbol, function)) continue;
    const Type& type = symbol.type;
    const bool is_array = type.category == TypeClass::array && !type.spelling.empty();
    if (!symbol.is_external || !(type.is_integer() || is_array) || symbol.definition >= function ||
        mentions(program.text_of(symbol.definition), "_thread") ||
        mentions(program.text_of(symbol.definition), "_Thread"))
      return std::nullopt;
    declarations.insert(fmt::format("extern {}{}{} {}{}; ", type.is_const ? "const " : "",
                                    type.is_volatile ? "volatile " : "", type.spelling, symbol.name,
                                    is_array ? "[]" : ""));
  }
  return fmt::to_string(fmt::join(declarations, ""));
}

bool is_split_file_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const NodeId function = program[id].parent;
  return program[id].kind == Kind::block && program[function].kind == Kind::function &&
         program.name_of(function) != "main" && has_integer_signature(program, function) &&
         can_move(program, id) && has_only_plain_words(program, id) && !uses_frame(program, id) &&
         externs_for(program, function) &&
         (!program[function].type.is_integer() || !facts.flow.falls_through(id));
}

Rewrite rewrite_split_file(const Facts& facts, NodeId id, Random& /*random*/) {
  const Program& program = facts.program;
  const NodeId function = program[id].parent;
  const std::string name = fresh_name("far", id);
  const Type& result = program[function].type;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const NodeId parameter : program.parameters_of(function)) {
    parameters.push_back(program[parameter].type.spelling + " " + program.name_of(parameter));
    arguments.push_back(program.name_of(parameter));
  }
  if (parameters.empty()) parameters = {"void"};
  const std::string head = fmt::format("{} {}({})", result.is_integer() ? result.spelling : "void", name,
                                       fmt::join(parameters, ", "));
  return {fmt::format("{{ {}; {}{}({}); }}", head, result.is_integer() ? "return " : "", name,
                      fmt::join(arguments, ", ")),
          fmt::format("{}{} {}", externs_for(program, function).value(), head, edited(program, id)),
          Placement::in_second_file};
}

}  // namespace

extern const Mutator kSplitFile = {
    .name = "split-file",
    .category = category::kDivide,
    .rule =
        "moving the body of a function to a second file, with or without link-time optimisation, changes "
        "nothing",
    .precondition = "a function of integers that calls no other, and whose globals are external integers",
    .applies = is_split_file_site,
    .rewrite = rewrite_split_file,
    .is_barrier = true,
    .weight = 4,
};

}  // namespace emifuzz::mutators::c
