#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/mutator.h"

/// These functions help mutators to write patterns.
namespace emifuzz::mutators::c {

/// Tells whether the node's text may go to another line, or into a pattern.
bool can_move(const Program& program, NodeId id);
/// Tells whether the text of each child may too.
bool can_move_parts(const Program& program, NodeId id);

/// Tells whether every word is a keyword of integer code, a built-in or a variable, and so no macro or type.
bool has_only_plain_words(const Program& program, NodeId id);
/// Tells whether the node calls a function such as `setjmp` or `va_start`, and so must stay in its function.
bool uses_frame(const Program& program, NodeId id);
/// Tells whether a function declares a type, an enumerator or a prototype, which only its own code can name.
bool has_local_types(const Program& program, NodeId function);

/// Returns the text of a function, a loop or a label up to its last child, on one line.
std::string head_of(const Program& program, NodeId id);

/// Returns a name that no step at another site brings along.
std::string fresh_name(std::string_view stem, NodeId site);

/// Returns the text of a node with edits made, on one line. No other step applies within it.
std::string edited(const Program& program, NodeId id, std::vector<Edit> edits = {});

/// Returns a hole in braces, which is one statement whatever other steps make of it.
std::string braced(NodeId site, NodeId statement);
std::string block_of(NodeId site, const std::vector<NodeId>& statements);

/// Tells whether the parameters are integers, and the result is an integer or void.
bool has_integer_signature(const Program& program, NodeId function);

/// Returns a type in which arithmetic cannot overflow, and loses no bit of `type`.
std::string_view unsigned_for(const Type& type);

}  // namespace emifuzz::mutators::c
