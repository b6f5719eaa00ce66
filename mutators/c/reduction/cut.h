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
void propose_token_cuts(const Program& program, std::vector<Cut>& cuts);

/// Leaves an empty statement where the grammar needs one.
Edit erase_statement(const Program& program, NodeId statement);
/// Takes one of a list of siblings away, with its comma.
Edit erase_from_list(const Program& program, const std::vector<NodeId>& list, std::size_t index);

}  // namespace emifuzz::mutators::c
