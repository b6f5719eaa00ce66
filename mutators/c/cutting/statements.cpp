#include <fmt/format.h>

#include "mutators/c/cutting/copier.h"

namespace emifuzz::mutators::c {

std::string Copier::braced(const clang::Stmt* node) {
  return llvm::isa<clang::CompoundStmt>(node) ? statement(node) : "{ " + statement(node) + " }";
}

std::string Copier::locals(const clang::DeclStmt& node) {
  std::string text;
  for (const clang::Decl* declaration : node.decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (declaration->isInvalidDecl()) throw Unfit("does not compile");
    // All else goes to file scope when it is first used.
    if (variable == nullptr || variable->hasGlobalStorage()) continue;
    const std::string value = variable->hasInit()                   ? expression(variable->getInit(), {})
                              : variable->getType()->isScalarType() ? "0"
                                                                    : "{0}";
    text += fmt::format("{}{} = {};", text.empty() ? "" : " ",
                        declare(variable->getType(), variable->getNameAsString()), value);
  }
  return text.empty() ? ";" : text;
}

std::string Copier::for_loop(const clang::ForStmt& node) {
  const auto clause = [&](const clang::Expr* part) {
    return part == nullptr ? "" : expression(part, {.is_length = true, .bounds_loop = true});
  };
  const auto* declared = llvm::dyn_cast_or_null<clang::DeclStmt>(node.getInit());
  const std::string start =
      declared != nullptr ? locals(*declared) : clause(llvm::cast_or_null<clang::Expr>(node.getInit())) + ";";
  const std::string condition = clause(node.getCond());
  const std::string step = clause(node.getInc());
  const std::string rest = fmt::format("{}; {}) {}", condition, step, braced(node.getBody()));
  return declared == nullptr || declared->isSingleDecl() ? fmt::format("for ({} {}", start, rest)
                                                         : fmt::format("{{ {} for (; {} }}", start, rest);
}

std::string Copier::return_of(const clang::Expr* value) {
  const clang::QualType type = open_functions_.back()->getReturnType();
  if (type->isVoidType()) return value == nullptr ? "return;" : "{ " + expression(value, {}) + "; return; }";
  if (value != nullptr) return "return " + expression(value, {}) + ";";
  return type->isScalarType() ? "return 0;" : fmt::format("return ({}){{0}};", declare(type));
}

std::string Copier::statement(const clang::Stmt* node) {
  using clang::Stmt;
  if (const auto* value = llvm::dyn_cast<clang::Expr>(node)) {
    // Where the original ends the program, the copy records that and leaves the function.
    const auto* called = llvm::dyn_cast<clang::CallExpr>(value->IgnoreParenCasts());
    const clang::FunctionDecl* callee = called == nullptr ? nullptr : called->getDirectCallee();
    if (callee == nullptr || !callee->isNoReturn() || callee->isDefined() ||
        callee->getName() == "__builtin_unreachable")
      return expression(value, {}) + ";";
    const std::string trace = trace_name();
    return fmt::format("{{ {} += {}; {} }}", trace, ++stops_, return_of(nullptr));
  }
  const auto after_label = [&](const Stmt* next) {
    return (llvm::isa<clang::DeclStmt>(next) ? ": ; " : ": ") + statement(next);
  };
  has_loop_ |= llvm::isa<clang::WhileStmt, clang::DoStmt, clang::ForStmt, clang::GotoStmt>(node);
  constexpr Use kBound = {.is_length = true, .bounds_loop = true};
  switch (node->getStmtClass()) {
    case Stmt::CompoundStmtClass: {
      std::string text = "{\n";
      for (const Stmt* part : node->children()) text += statement(part) + "\n";
      return text + "}";
    }
    case Stmt::DeclStmtClass: return locals(*llvm::cast<clang::DeclStmt>(node));
    case Stmt::IfStmtClass: {
      const auto* branch = llvm::cast<clang::IfStmt>(node);
      count_operation();
      std::string text = "if (" + expression(branch->getCond(), {}) + ") ";
      text += braced(branch->getThen());
      return branch->getElse() == nullptr ? text : text + " else " + braced(branch->getElse());
    }
    case Stmt::WhileStmtClass: {
      const auto* loop = llvm::cast<clang::WhileStmt>(node);
      const std::string condition = expression(loop->getCond(), kBound);
      return fmt::format("while ({}) {}", condition, braced(loop->getBody()));
    }
    case Stmt::DoStmtClass: {
      const auto* loop = llvm::cast<clang::DoStmt>(node);
      const std::string body = braced(loop->getBody());
      return fmt::format("do {} while ({});", body, expression(loop->getCond(), kBound));
    }
    case Stmt::ForStmtClass: return for_loop(*llvm::cast<clang::ForStmt>(node));
    case Stmt::SwitchStmtClass: {
      const auto* choice = llvm::cast<clang::SwitchStmt>(node);
      count_operation();
      const std::string value = expression(choice->getCond(), {});
      return fmt::format("switch ({}) {}", value, braced(choice->getBody()));
    }
    case Stmt::CaseStmtClass: {
      const auto* label = llvm::cast<clang::CaseStmt>(node);
      std::string text = "case " + expression(label->getLHS(), {.is_bits = true});
      if (label->getRHS() != nullptr) text += " ... " + expression(label->getRHS(), {.is_bits = true});
      return text + after_label(label->getSubStmt());
    }
    case Stmt::DefaultStmtClass:
      return "default" + after_label(llvm::cast<clang::DefaultStmt>(node)->getSubStmt());
    case Stmt::LabelStmtClass: {
      const auto* label = llvm::cast<clang::LabelStmt>(node);
      return label->getName() + after_label(label->getSubStmt());
    }
    case Stmt::GotoStmtClass:
      return "goto " + llvm::cast<clang::GotoStmt>(node)->getLabel()->getNameAsString() + ";";
    case Stmt::BreakStmtClass: return "break;";
    case Stmt::ContinueStmtClass: return "continue;";
    case Stmt::ReturnStmtClass: return return_of(llvm::cast<clang::ReturnStmt>(node)->getRetValue());
    case Stmt::AttributedStmtClass: return statement(llvm::cast<clang::AttributedStmt>(node)->getSubStmt());
    case Stmt::GCCAsmStmtClass:
    case Stmt::NullStmtClass: return ";";
    default: throw Unfit("a rare statement");
  }
}

}  // namespace emifuzz::mutators::c
