#include <algorithm>

#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

bool is_final_return(const Program& program, NodeId id) {
  const Node& block = program[program[id].parent];
  return program[id].kind == Kind::return_statement && block.children.back() == id &&
         program[block.parent].kind == Kind::function &&
         program[block.parent].type.category != TypeClass::none;
}

bool is_erasable(const Program& program, NodeId id) {
  const Node& node = program[id];
  return node.is_statement && !node.range.empty() && node.kind != Kind::declaration &&
         !is_final_return(program, id);
}

/// Puts a part of a statement in its place.
Cut hoist(const Program& program, NodeId whole, NodeId part, std::string suffix = "") {
  const Range outer = program[whole].range;
  const Range inner = program[part].range;
  return {{{outer.begin, inner.begin}, ""}, {{inner.end, outer.end}, std::move(suffix)}};
}

/// Halves, quarters and so on of a block's statements; and all but each of those.
void cut_runs(const Program& program, NodeId block, std::vector<Cut>& cuts) {
  std::vector<NodeId> statements = program[block].children;
  std::erase_if(statements, [&](NodeId id) { return !is_erasable(program, id); });
  if (statements.size() < 3) return;
  for (std::size_t length = (statements.size() + 1) / 2;; length = (length + 1) / 2) {
    for (std::size_t first = 0; first < statements.size(); first += length) {
      Cut run;
      Cut rest;
      for (std::size_t index = 0; index < statements.size(); ++index)
        (first <= index && index < first + length ? run : rest)
            .push_back(erase_statement(program, statements[index]));
      if (run.size() > 1) cuts.push_back(std::move(run));
      if (statements.size() / length <= 32) cuts.push_back(std::move(rest));
    }
    if (length == 1) return;
  }
}

void cut_structure(const Program& program, NodeId id, std::vector<Cut>& cuts) {
  const Node& node = program[id];
  const std::vector<NodeId>& parts = node.children;
  if (std::ranges::any_of(parts, [&](NodeId part) {
        return program[part].range.empty() && program[part].kind != Kind::absent;
      }))
    return;
  if (node.kind == Kind::block) {
    if (!parts.empty() && (parts.size() == 1 || program[node.parent].kind == Kind::block))
      cuts.push_back({{{node.range.begin, program[parts.front()].range.begin}, ""},
                      {{program[parts.back()].range.end, node.range.end}, ""}});
    return;
  }
  for (const NodeId part : parts) {
    if (program[part].is_statement) cuts.push_back(hoist(program, id, part));
    if (is_expression(program[part].kind) && node.kind != Kind::expression_statement &&
        program.contains(part, Kind::call))
      cuts.push_back(hoist(program, id, part, ";"));
  }
  if (node.kind == Kind::if_statement && parts.size() == 3) {
    const Range condition = program[parts[0]].range;
    cuts.push_back({{{program[parts[1]].range.end, node.range.end}, ""}});
    cuts.push_back({{{node.range.begin, condition.begin}, "if (!("},
                    {{condition.end, program[parts[2]].range.begin}, ")) "}});
  }
  if (node.kind == Kind::for_loop && program[parts[0]].kind == Kind::declaration)
    cuts.push_back({{{node.range.begin, program[parts[0]].range.begin}, ""},
                    {{program[parts[0]].range.end, program[parts[3]].range.begin}, ""}});
}

void add_dead_statements(const Program& program, const Profile& profile, NodeId function, Cut& dead) {
  for (const NodeId id : program.subtree(function)) {
    const bool is_covered = !dead.empty() && dead.back().range.contains(program[id].range.begin);
    if (is_erasable(program, id) && !is_covered && !is_label(program[id].kind) &&
        !profile.may_have_run(program, id))
      dead.push_back(erase_statement(program, id));
  }
}

}  // namespace

Edit erase_statement(const Program& program, NodeId statement) {
  return {program[statement].range, program[program[statement].parent].kind == Kind::block ? "" : ";"};
}

Cut erase_dead_statements(const Program& program, const Profile& profile) {
  Cut dead;
  for (const NodeId function : program.functions()) add_dead_statements(program, profile, function, dead);
  return dead;
}

void propose_statement_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts) {
  for (const NodeId function : program.functions()) {
    for (const NodeId id : program.subtree(function)) {
      if (program[id].kind == Kind::block) cut_runs(program, id, cuts);
      if (!is_erasable(program, id)) continue;
      cuts.push_back({erase_statement(program, id)});
      cut_structure(program, id, cuts);
    }
    add_dead_statements(program, profile, function, cuts.emplace_back());
  }
  cuts.push_back(erase_dead_statements(program, profile));
}

}  // namespace emifuzz::mutators::c
