#pragma once

#include "mutators/c/program.h"

namespace clang {
class ASTContext;
class Decl;
class Expr;
class QualType;
class Stmt;
class ValueDecl;
}  // namespace clang

namespace emifuzz::mutators::c {

inline constexpr int kDeepestNesting = 1000;

/// Fills `program`, whose text is set, from Clang's tree. Returns false if that is nested too deeply.
bool convert_tree(clang::ASTContext& context, Program& program);

// These, in classify.cpp, translate one of Clang's objects without its parts.

Kind kind_of(const clang::Stmt& statement);
/// Returns the text for `Node::name`.
std::string name_of(const clang::Stmt& node);
Type type_of(const clang::ASTContext& context, clang::QualType written);
Symbol symbol_for(const clang::ASTContext& context, const clang::ValueDecl& declaration);
/// Adds the file-scope names that a declaration introduces, those of its enumerators and inner tags too.
void collect_names(const clang::Decl& declaration, std::vector<std::string>& names);

// These, in traits.cpp, record where a program may depend on more than the language fixes.

void note_type(clang::QualType type, Traits& traits);
/// Looks at the expression, which may be an implicit cast of the node `id`, but not at its operands.
void note_expression(const clang::ASTContext& context, const clang::Expr& expression, NodeId id,
                     Program& program);

}  // namespace emifuzz::mutators::c
