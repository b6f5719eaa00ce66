#include <algorithm>

#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

bool is_final_return(const Program& program, NodeId id) {
  const Node& block = program.parent_of(id);
  return program[id].kind == Kind::return_statement && block.children.back() == id &&
         (block.children.size() == 1 || program[block.children.end()[-2]].kind != Kind::return_statement) &&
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

/// Proposes to cut the halves, quarters and so on of a block's statements, and all but each of those.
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

/// Leaves of an `if` only the branch that ran, and the effects of its condition. Empty if both may have run.
Cut settle_branch(const Program& program, const Profile& profile, NodeId id) {
  const std::vector<NodeId>& parts = program[id].children;
  if (!has_text(program, parts)) return {};
  const auto dead = std::ranges::find_if(parts.begin() + 1, parts.end(),
                                         [&](NodeId part) { return !profile.may_have_run(program, part); });
  if (dead == parts.end()) return {};
  const bool has_effect = std::ranges::any_of(program.subtree(parts[0]), [&](NodeId part) {
    return program[part].kind == Kind::call || is_store(program[part]);
  });
  if (parts.size() == 2)
    return has_effect ? hoist(program, id, parts[0], ";") : Cut{erase_statement(program, id)};
  return has_effect ? Cut{} : hoist(program, id, *dead == parts[1] ? parts[2] : parts[1]);
}

/// Tells whether no jump went to this `case`, and no statement before it fell through.
bool is_dead_case(const Program& program, const Profile& profile, NodeId id) {
  if (program[id].kind != Kind::case_label || program[id].name != "case") return false;
  const NodeId statement = program[id].children.back();
  return is_label(program[statement].kind) ? is_dead_case(program, profile, statement)
                                           : !profile.may_have_run(program, statement);
}

Cut dead_code_cut(const Program& program, const Profile& profile, NodeId id) {
  if (is_label(program[id].kind) ? is_dead_case(program, profile, id) : !profile.may_have_run(program, id))
    return {erase_statement(program, id)};
  return program[id].kind == Kind::if_statement ? settle_branch(program, profile, id) : Cut{};
}

}  // namespace

Edit erase_statement(const Program& program, NodeId statement) {
  return {program[statement].range, program.parent_of(statement).kind == Kind::block ? "" : ";"};
}

std::vector<Cut> dead_code_cuts(const Program& program, const Profile& profile, NodeId function) {
  std::vector<Cut> cuts;
  // No cut lies within what an earlier one takes away.
  std::vector<Range> taken;
  for (const NodeId id : program.subtree(function)) {
    const std::size_t begin = program[id].range.begin;
    std::erase_if(taken, [&](Range range) { return range.end <= begin; });
    if (!is_erasable(program, id) ||
        std::ranges::any_of(taken, [&](Range range) { return range.contains(begin); }))
      continue;
    Cut cut = dead_code_cut(program, profile, id);
    for (const Edit& edit : cut) taken.push_back(edit.range);
    if (!cut.empty()) cuts.push_back(std::move(cut));
  }
  return cuts;
}

Cut united(const std::vector<Cut>& cuts) {
  Cut all;
  for (const Cut& cut : cuts) all.insert(all.end(), cut.begin(), cut.end());
  return all;
}

void propose_statement_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts) {
  std::vector<Cut> dead;
  for (const NodeId function : program.functions()) {
    for (const NodeId id : program.subtree(function)) {
      if (program[id].kind == Kind::block) cut_runs(program, id, cuts);
      if (!is_erasable(program, id)) continue;
      cuts.push_back({erase_statement(program, id)});
      cut_structure(program, id, cuts);
    }
    cuts.push_back(dead.emplace_back(united(dead_code_cuts(program, profile, function))));
  }
  cuts.push_back(united(dead));
}

}  // namespace emifuzz::mutators::c
