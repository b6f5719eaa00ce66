#pragma once

#include "mutators/c/program.h"

namespace clang {
class ASTContext;
}

namespace emifuzz::mutators::c {

inline constexpr int kDeepestNesting = 1000;

/// Fills `program`, whose text is set, from Clang's tree. False if it is nested too deeply.
bool export_tree(clang::ASTContext& context, Program& program);

}  // namespace emifuzz::mutators::c
