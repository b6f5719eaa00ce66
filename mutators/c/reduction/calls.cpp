#include <set>

#include <fmt/ranges.h>

#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

/// Has `main` do nothing but call one function with zeros, which leaves out every caller in between.
void call_from_main(const Program& program, NodeId main, NodeId function, std::vector<Cut>& cuts) {
  const Range body = program[program.body_of(main)].range;
  if (function == main || body.empty()) return;
  const std::vector<std::string_view> zeros(program.parameters_of(function).size(), "0");
  cuts.push_back(
      {{body, fmt::format("{{ {}({}); return 0; }}", program.name_of(function), fmt::join(zeros, ", "))}});
}

/// Returns new names for those variables of a function that its caller has too. A parameter keeps its name if
/// its argument is a variable of that name.
Renaming clashes_of(const Program& program, NodeId function, NodeId call) {
  std::set<std::string_view> taken;
  for (const NodeId id : program.subtree(program.root_of(call)))
    if (program[id].symbol != kNone) taken.insert(program.name_of(id));
  Renaming renaming;
  for (const NodeId id : program.subtree(function))
    if (program[id].kind == Kind::variable && taken.contains(program.name_of(id)))
      renaming[program.name_of(id)] = fmt::format("{}_{}", program.name_of(id), id);
  const std::vector<NodeId> parameters = program.parameters_of(function);
  for (std::size_t index = 0; index < parameters.size(); ++index)
    if (program.text_of(program[call].children[index + 1]) == program.name_of(parameters[index]))
      renaming.erase(program.name_of(parameters[index]));
  return renaming;
}

/// Puts the statements of a function before the statement that calls it, and its result in place of the call.
void merge_into_caller(const Program& program, NodeId function, NodeId call, std::vector<Cut>& cuts) {
  const NodeId statement = program.statement_of(call);
  const std::vector<NodeId> parameters = program.parameters_of(function);
  std::vector<NodeId> statements = program[program.body_of(function)].children;
  if (statement == kNone || program.root_of(call) == function ||
      program[call].children.size() != parameters.size() + 1 || !has_text(program, {statement, call}) ||
      !has_text(program, program[call].children) || !has_text(program, program[function].children) ||
      !has_text(program, statements))
    return;
  const Renaming renaming = clashes_of(program, function, call);
  const auto renamed = [&](NodeId id) { return rename(std::string(program.text_of(id)), renaming); };

  std::string result = "0";
  if (!statements.empty() && program[statements.back()].kind == Kind::return_statement) {
    if (const std::vector<NodeId>& value = program[statements.back()].children; !value.empty())
      result = "(" + renamed(value.front()) + ")";
    statements.pop_back();
  }
  std::string text;
  for (std::size_t index = 0; index < parameters.size(); ++index)
    if (const std::string_view argument = program.text_of(program[call].children[index + 1]);
        argument != program.name_of(parameters[index]))
      text += fmt::format("{} = {};\n", renamed(parameters[index]), argument);
  for (const NodeId part : statements) text += renamed(part) + "\n";
  const Range whole = program[statement].range;
  text += fmt::format("{} {} {}", program.text_of(Range{whole.begin, program[call].range.begin}), result,
                      program.text_of(Range{program[call].range.end, whole.end}));
  cuts.push_back({{whole, program.parent_of(statement).kind == Kind::block ? text : "{ " + text + " }"}});
}

}  // namespace

void propose_call_cuts(const Program& program, std::vector<Cut>& cuts) {
  std::vector<std::vector<NodeId>> calls(program.symbols.size());
  for (const NodeId id : program.all())
    if (program[id].kind == Kind::call && program[id].symbol != kNone)
      calls[program[id].symbol].push_back(id);
  const std::optional<NodeId> main = program.function_named("main");
  if (const auto parameters = main ? program.parameters_of(*main) : std::vector<NodeId>();
      !parameters.empty() && has_text(program, parameters))
    cuts.push_back(
        {{{program[parameters.front()].range.begin, program[parameters.back()].range.end}, "void"}});
  for (const NodeId function : program.functions()) {
    if (main) call_from_main(program, *main, function, cuts);
    // With more calls the function would stay, and the program would only grow.
    if (const std::vector<NodeId>& own = calls[program[function].symbol]; own.size() == 1)
      merge_into_caller(program, function, own.front(), cuts);
  }
}

}  // namespace emifuzz::mutators::c
