#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/probes.h"

/// A cut makes a program smaller. It need not keep the meaning, or even compile, as each one is tested.
namespace emifuzz::mutators::c {

using Cut = std::vector<Edit>;

void propose_statement_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts);
void propose_expression_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts);
void propose_declaration_cuts(const Program& program, std::vector<Cut>& cuts);
/// These shorten the chain of calls that leads from `main` to the bug.
void propose_call_cuts(const Program& program, std::vector<Cut>& cuts);
void propose_token_cuts(const Program& program, std::vector<Cut>& cuts);
/// These take many definitions at once from a file in which no `main` says which of them are needed.
void propose_declaration_runs(const Program& program, std::vector<Cut>& cuts);
/// These go by brackets and semicolons alone, for a text that Clang cannot parse.
void propose_chunk_cuts(const std::string& text, std::vector<Cut>& cuts);

/// Each takes away one statement of a function that never ran, or the test of a branch that never ran. They
/// can be made in any combination, and none changes what the program does.
std::vector<Cut> dead_code_cuts(const Program& program, const Profile& profile, NodeId function);
Cut united(const std::vector<Cut>& cuts);
/// Leaves an empty statement where the grammar needs one.
Edit erase_statement(const Program& program, NodeId statement);
/// Takes one of a list of siblings away, with its comma.
Edit erase_from_list(const Program& program, const std::vector<NodeId>& list, std::size_t index);

inline bool has_text(const Program& program, const std::vector<NodeId>& nodes) {
  return std::ranges::none_of(nodes, [&](NodeId id) { return program[id].range.empty(); });
}

}  // namespace emifuzz::mutators::c
