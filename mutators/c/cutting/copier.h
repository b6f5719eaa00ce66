#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "mutators/c/cutting/cut.h"

namespace emifuzz::mutators::c {

/// This says why a function cannot be cut out.
struct Unfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A `Scale` makes long arrays and loops short, so that a function can be called hundreds of times.
struct Scale {
  /// Lengths up to this stay as they are.
  std::uint64_t limit = 64;
  /// Constants between the limit and this are divided, so that this one meets the limit.
  std::uint64_t longest = 0;

  [[nodiscard]] std::uint64_t of_array(std::uint64_t length) const {
    return length > limit ? limit + 4 : length;
  }
  [[nodiscard]] std::uint64_t of_constant(std::uint64_t value) const {
    return value > limit && value <= longest ? std::max<std::uint64_t>(value * limit / longest, 2) : value;
  }
};

/// A `Copier` prints a function from Clang's tree, after all that it needs. It knows a list of constructs,
/// and throws `Unfit` at any other. The copy has no macro, typedef, assembly or static variable, and nearly
/// no attribute. Every local has a value, and a call of an unknown function only records its arguments.
class Copier {
 public:
  Copier(clang::ASTContext& ast, const clang::FunctionDecl& function, Scale lengths, bool is_portable);

  [[nodiscard]] Scale fitting_scale() const;
  CutFunction take() { return std::move(result_); }

  /// Declares `declarator`, which may be empty, as having the type.
  std::string declare(clang::QualType type, const std::string& declarator = "");
  /// Returns a name for file scope that nothing else in the copy has.
  std::string new_name(std::string wanted);
  void add_declaration(const std::string& text) { result_.text += text + "\n"; }
  [[nodiscard]] const std::string& name_of(const clang::Decl& declaration) const {
    return names_.at(declaration.getCanonicalDecl());
  }
  /// Tells whether some pointer to this type is subscripted or moved.
  [[nodiscard]] bool is_walked(clang::QualType pointee) const { return walked_.contains(key_of(pointee)); }
  /// Tells whether the variable may decide which elements are accessed.
  [[nodiscard]] bool is_length(const clang::VarDecl& variable) const {
    return has_subscripts_ && lengths_.contains(variable.getCanonicalDecl());
  }

  struct Global {
    const clang::VarDecl* variable;
    clang::QualType type;
    bool has_initialiser;
  };

  clang::ASTContext& context;
  const clang::FunctionDecl& top;
  const Scale scale;
  /// These are the variables at file scope that are not constant.
  std::vector<Global> globals;

 private:
  /// `Use` says what an expression is for.
  struct Use {
    bool is_length = false;
    bool bounds_loop = false;
    /// Its constants are masks or data, and are not scaled.
    bool is_bits = false;
  };

  static const clang::Type* key_of(clang::QualType type) { return type.getCanonicalType().getTypePtr(); }

  // copier.cpp has the types and the declarations at file scope.
  std::string arithmetic_name(clang::QualType type) const;
  std::string record_name(const clang::RecordDecl& declaration);
  std::string field(const clang::FieldDecl& declaration);
  std::string global_name(const clang::VarDecl& declaration);
  std::string function_name(const clang::FunctionDecl& declaration);
  std::string function_head(const clang::FunctionDecl& function);
  std::string trace_name();
  /// Only the operations of the function itself count, and not those of its callees.
  void count_operation() { operations_ += open_functions_.size() == 1 ? 1 : 0; }
  std::string stand_in_name();

  // statements.cpp
  std::string statement(const clang::Stmt* node);
  std::string braced(const clang::Stmt* node);
  std::string locals(const clang::DeclStmt& node);
  std::string for_loop(const clang::ForStmt& node);
  std::string return_of(const clang::Expr* value);

  // expressions.cpp
  std::string expression(const clang::Expr* node, Use use);
  std::string integer(const clang::IntegerLiteral& node, Use use);
  std::string reference(const clang::DeclRefExpr& node, Use use);
  std::string unary(const clang::UnaryOperator& node, Use use);
  std::string binary(const clang::BinaryOperator& node, Use use);
  std::string subscript(const clang::ArraySubscriptExpr& node);
  std::string cast(const clang::CastExpr& node, Use use);
  std::string initialisers(const clang::InitListExpr& node);
  std::string call(const clang::CallExpr& node);
  std::string library_call(const clang::CallExpr& node, const std::string& name);
  std::string unknown_call(const clang::CallExpr& node);

  bool is_portable_;
  CutFunction result_;
  std::map<const clang::Decl*, std::string> names_;
  /// These functions are being copied, each for a call in the one before it.
  std::vector<const clang::FunctionDecl*> open_functions_;
  std::set<const clang::Decl*> lengths_;
  std::set<const clang::Type*> walked_;
  /// The address of a member of each of these types is taken.
  std::set<const clang::Type*> members_pointed_at_;
  std::string trace_;
  std::string stand_in_;
  std::uint64_t longest_ = 0;
  bool has_large_matrix_ = false;
  bool has_subscripts_ = false;
  bool has_loop_ = false;
  int nodes_ = 0;
  /// This counts the operators and branches of the function itself.
  int operations_ = 0;
  int stops_ = 0;
};

}  // namespace emifuzz::mutators::c
