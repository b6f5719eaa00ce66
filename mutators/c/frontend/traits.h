#pragma once

#include "mutators/c/program.h"

namespace clang {
class ASTContext;
class Expr;
class QualType;
}  // namespace clang

/// Reads from Clang's types where a program may depend on more than the language fixes.
namespace emifuzz::mutators::c {

void note_type(clang::QualType type, Traits& traits);

/// Of the expression itself, implicit casts included, and not of its operands. `id` is the node that it is or
/// that it converts. Hazards get that node's location.
void note_expression(const clang::ASTContext& context, const clang::Expr& expression, NodeId id,
                     Program& program);

}  // namespace emifuzz::mutators::c
