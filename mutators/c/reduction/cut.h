#pragma once

#include <string>
#include <vector>

#include "mutators/c/probes.h"
#include "mutators/c/tokens.h"

/// Ways to make a program smaller. None needs to keep its meaning, or even to compile: each is tested.
namespace emifuzz::mutators::c {

using Cut = std::vector<Edit>;

void propose_statement_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts);
void propose_expression_cuts(const Program& program, const Profile& profile, std::vector<Cut>& cuts);
void propose_declaration_cuts(const Program& program, std::vector<Cut>& cuts);
/// These shorten the chain of calls that leads from `main` to the bug.
void propose_call_cuts(const Program& program, std::vector<Cut>& cuts);
void propose_token_cuts(const Program& program, std::vector<Cut>& cuts);
/// Many definitions at once, for a file in which no `main` says which of them are needed.
void propose_declaration_runs(const Program& program, std::vector<Cut>& cuts);
/// These go by brackets and semicolons alone, for a text that Clang cannot parse.
void propose_chunk_cuts(const std::string& text, std::vector<Cut>& cuts);

/// Each takes away one statement of a function that never ran, or the test of a branch that never ran. They
/// can be made in any combination, and none changes what the program does.
std::vector<Cut> dead_code_cuts(const Program& program, const Profile& profile, NodeId function);
/// All of them at once.
Cut united(const std::vector<Cut>& cuts);
/// Leaves an empty statement where the grammar needs one.
Edit erase_statement(const Program& program, NodeId statement);
/// Takes one of a list of siblings away, with its comma.
Edit erase_from_list(const Program& program, const std::vector<NodeId>& list, std::size_t index);

}  // namespace emifuzz::mutators::c
