#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "mutators/c/mutator.h"
#include "mutators/c/tokens.h"

/// What mutators need to write patterns.
namespace emifuzz::mutators::c {

/// Its text may go to another line, or into a pattern.
bool can_move(const Program& program, NodeId id);
/// So may the text of each child.
bool can_move_parts(const Program& program, NodeId id);

/// Every word in the node is a keyword of integer code, a built-in or a variable that it names: so there is
/// no macro or type from elsewhere.
bool has_only_plain_words(const Program& program, NodeId id);
bool mentions(std::string_view text, std::string_view word);

/// A name that no step at another site brings along.
std::string fresh_name(std::string_view stem, NodeId site);

/// The text of a node with edits made, on one line. No other step applies within it.
std::string edited(const Program& program, NodeId id, std::vector<Edit> edits = {});

/// A hole in braces, which is one statement whatever other steps make of it.
std::string braced(NodeId site, NodeId statement);
/// A block of holes for these statements, in this order.
std::string block_of(NodeId site, const std::vector<NodeId>& statements);

/// "int a, long b", or "void". The function's parameters must be integers.
std::string parameter_list(const Program& program, NodeId function);
/// Its parameters are integers, and its result is one or void.
bool has_integer_signature(const Program& program, NodeId function);
std::string result_type(const Program& program, NodeId function);

/// Arithmetic in this type cannot overflow, and loses no bit of `type`.
std::string_view unsigned_for(const Type& type);

}  // namespace emifuzz::mutators::c
