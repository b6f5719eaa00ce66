#include "mutators/c/frontend/export.h"

#include <algorithm>
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "mutators/c/frontend/invocation.h"
#include "mutators/c/frontend/outline.h"
#include "mutators/c/frontend/traits.h"
#include "mutators/c/library.h"
#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {
namespace {

using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;

Kind kind_of(const Stmt& statement) {
  switch (statement.getStmtClass()) {
    case Stmt::CompoundStmtClass: return Kind::block;
    case Stmt::DeclStmtClass: return Kind::declaration;
    case Stmt::IfStmtClass: return Kind::if_statement;
    case Stmt::WhileStmtClass: return Kind::while_loop;
    case Stmt::DoStmtClass: return Kind::do_loop;
    case Stmt::ForStmtClass: return Kind::for_loop;
    case Stmt::SwitchStmtClass: return Kind::switch_statement;
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass: return Kind::case_label;
    case Stmt::LabelStmtClass: return Kind::label;
    case Stmt::GotoStmtClass:
    case Stmt::IndirectGotoStmtClass: return Kind::goto_statement;
    case Stmt::BreakStmtClass: return Kind::break_statement;
    case Stmt::ContinueStmtClass: return Kind::continue_statement;
    case Stmt::ReturnStmtClass: return Kind::return_statement;
    case Stmt::NullStmtClass: return Kind::empty_statement;
    case Stmt::IntegerLiteralClass:
    case Stmt::CharacterLiteralClass:
    case Stmt::FloatingLiteralClass:
    case Stmt::StringLiteralClass: return Kind::literal;
    case Stmt::DeclRefExprClass: return Kind::reference;
    case Stmt::ParenExprClass: return Kind::parentheses;
    case Stmt::UnaryOperatorClass: return Kind::unary;
    case Stmt::BinaryOperatorClass:
    case Stmt::CompoundAssignOperatorClass:
      return llvm::cast<clang::BinaryOperator>(statement).isAssignmentOp() ? Kind::assignment : Kind::binary;
    case Stmt::ConditionalOperatorClass: return Kind::conditional;
    case Stmt::CallExprClass: return Kind::call;
    case Stmt::CStyleCastExprClass: return Kind::cast;
    case Stmt::ArraySubscriptExprClass: return Kind::subscript;
    case Stmt::MemberExprClass: return Kind::member;
    case Stmt::InitListExprClass: return Kind::initializer_list;
    case Stmt::StmtExprClass: return Kind::statement_expression;
    case Stmt::AddrLabelExprClass: return Kind::label_address;
    default: return isa<clang::Expr>(statement) ? Kind::other_expression : Kind::other_statement;
  }
}

std::string name_of(const Stmt& node) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&node)) return binary->getOpcodeStr().str();
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(&node))
    return clang::UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
  if (const auto* member = dyn_cast<clang::MemberExpr>(&node)) return member->isArrow() ? "->" : ".";
  if (const auto* label = dyn_cast<clang::LabelStmt>(&node)) return label->getName();
  if (const auto* jump = dyn_cast<clang::GotoStmt>(&node)) return jump->getLabel()->getNameAsString();
  if (const auto* address = dyn_cast<clang::AddrLabelExpr>(&node))
    return address->getLabel()->getNameAsString();
  if (isa<clang::SwitchCase>(node)) return isa<clang::CaseStmt>(node) ? "case" : "default";
  return "";
}

bool is_plain_integer(clang::QualType type) {
  return type->isBuiltinType() && type->isIntegerType() &&
         !type->isSpecificBuiltinType(clang::BuiltinType::Int128) &&
         !type->isSpecificBuiltinType(clang::BuiltinType::UInt128);
}

TypeClass category_of(clang::QualType type) {
  if (type->isVoidType()) return TypeClass::none;
  if (is_plain_integer(type)) return TypeClass::integer;
  if (type->isRealFloatingType()) return TypeClass::floating;
  if (type->isPointerType()) return TypeClass::pointer;
  if (type->isArrayType()) return TypeClass::array;
  return type->isRecordType() ? TypeClass::record : TypeClass::other;
}

/// Whether the operand's text may change without more than its value being noticed.
bool leaves_operands_free(const Stmt& node, Kind kind) {
  if (isa<clang::DesignatedInitExpr, clang::CompoundLiteralExpr, clang::BinaryConditionalOperator>(node))
    return true;
  return kind != Kind::other_expression && kind != Kind::other_statement;
}

struct Place {
  NodeId parent = kNone;
  int depth = 0;
  bool is_frozen = false;
  bool is_evaluated = true;
};

class Exporter {
 public:
  Exporter(clang::ASTContext& context, Program& program)
      : context_(&context),
        sources_(&context.getSourceManager()),
        program_(&program),
        outline_(program.text) {}

  bool run() {
    for (const clang::Decl* declaration : context_->getTranslationUnitDecl()->decls())
      if (!declaration->isImplicit() && offset_of(declaration->getLocation()) != kNone)
        add_file_scope(*declaration);
    program_->declarations = outline_.finish();
    program_->own_names.assign(own_names_.begin(), own_names_.end());
    return !is_too_deep_;
  }

 private:
  Node& node(NodeId id) { return program_->nodes[id]; }

  /// Of the place itself, or of the macro call that makes it.
  [[nodiscard]] std::size_t offset_of(clang::SourceLocation place) const {
    if (place.isInvalid()) return kNone;
    place = sources_->getExpansionLoc(place);
    return sources_->isWrittenInMainFile(place) ? sources_->getFileOffset(place) : kNone;
  }

  [[nodiscard]] Range range_of(clang::SourceRange tokens) const {
    clang::SourceLocation first = tokens.getBegin();
    clang::SourceLocation last = tokens.getEnd();
    if (tokens.isInvalid()) return {};
    const clang::LangOptions& language = context_->getLangOpts();
    if (first.isMacroID() && !clang::Lexer::isAtStartOfMacroExpansion(first, *sources_, language, &first))
      return {};
    if (last.isMacroID() && !clang::Lexer::isAtEndOfMacroExpansion(last, *sources_, language, &last))
      return {};
    return outline_.span(offset_of(first), offset_of(last));
  }

  [[nodiscard]] Type type_of(clang::QualType written) const {
    clang::QualType type = written.getCanonicalType();
    Type result{.category = category_of(type),
                .is_const = type.isConstant(*context_),
                .is_volatile = type.isVolatileQualified()};
    if (type->isObjectType() && !type->isPlaceholderType() && !type->isIncompleteType() &&
        type->isConstantSizeType())
      result.bytes = static_cast<std::size_t>(context_->getTypeSizeInChars(type).getQuantity());
    if (const auto* array = context_->getAsConstantArrayType(type)) type = array->getElementType();
    if (is_plain_integer(type) || result.category == TypeClass::floating) {
      result.spelling = type.getUnqualifiedType().getAsString();
      result.bits = static_cast<int>(context_->getIntWidth(type));
      result.is_signed = type->isSignedIntegerType();
    }
    return result;
  }

  SymbolId symbol_of(const clang::ValueDecl& declaration) {
    const auto [entry, is_new] =
        symbols_.try_emplace(declaration.getCanonicalDecl(), program_->symbols.size());
    if (!is_new) return entry->second;
    Symbol symbol{.name = declaration.getNameAsString(), .is_external = declaration.isExternallyVisible()};
    const clang::Decl& first = *declaration.getCanonicalDecl();
    const clang::FunctionDecl* built_in = first.getAsFunction();
    symbol.is_from_library = sources_->isInSystemHeader(first.getLocation()) ||
                             (built_in != nullptr && built_in->getBuiltinID() != 0);
    note_type(declaration.getType(), program_->traits);
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
      symbol.is_function = true;
      symbol.type = type_of(function->getReturnType());
      symbol.purity = purity_of(symbol.name);
      if (function->hasAttr<clang::PureAttr>()) symbol.purity = Purity::reads_memory;
      if (function->hasAttr<clang::ConstAttr>() && !function->isNoReturn()) symbol.purity = Purity::computes;
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      symbol.type = type_of(variable->getMostRecentDecl()->getType());
      symbol.is_static_storage = variable->hasGlobalStorage();
    }
    program_->symbols.push_back(std::move(symbol));
    return entry->second;
  }

  /// Appends a node, and makes `place` the place of its children.
  NodeId open(Kind kind, clang::SourceRange tokens, Place& place) {
    const NodeId id = program_->nodes.size();
    const clang::PresumedLoc start = sources_->getPresumedLoc(tokens.getBegin());
    const auto [file, is_new_file] =
        files_.try_emplace(start.isValid() ? start.getFilename() : nullptr, program_->files.size());
    if (is_new_file)
      program_->files.push_back(
          location_of(start, sources_->getFileEntryRefForID(sources_->getMainFileID())->getName()).file);
    program_->nodes.push_back({.kind = kind,
                               .range = range_of(tokens),
                               .line = start.isValid() ? static_cast<int>(start.getLine()) : 0,
                               .file = file->second,
                               .parent = place.parent,
                               .is_frozen = place.is_frozen,
                               .is_evaluated = place.is_evaluated,
                               .has_macro = tokens.getBegin().isMacroID() || tokens.getEnd().isMacroID()});
    if (place.parent != kNone) node(place.parent).children.push_back(id);
    place.parent = id;
    if (++place.depth > kDeepestNesting) is_too_deep_ = true;
    return id;
  }

  NodeId close(NodeId id) {
    node(id).end = program_->nodes.size();
    if (node(id).parent != kNone && node(id).has_macro) node(node(id).parent).has_macro = true;
    return id;
  }

  void add_file_scope(const clang::Decl& declaration) {
    Declaration entry;
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    const bool has_body = function != nullptr && function->doesThisDeclarationHaveABody();
    if (has_body) entry.roots.push_back(add_function(*function));
    if (variable != nullptr && variable->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly)
      entry.roots.push_back(add_variable(*variable, {}));
    collect_names(declaration, entry.names);
    if (const auto* record = dyn_cast<clang::RecordDecl>(&declaration))
      entry.fields = free_fields_of(*record);
    if (!entry.roots.empty() || isa<clang::TypeDecl>(declaration))
      own_names_.insert(entry.names.begin(), entry.names.end());
    const clang::CharSourceRange extent = sources_->getExpansionRange(declaration.getSourceRange());
    outline_.add(std::move(entry), offset_of(extent.getBegin()), offset_of(extent.getEnd()), has_body);
  }

  /// None unless each field is declared by itself, and nothing in the structure asks for a place.
  [[nodiscard]] std::vector<Range> free_fields_of(const clang::RecordDecl& record) const {
    std::vector<Range> fields;
    if (!record.isStruct() || record.hasAttrs() || record.hasFlexibleArrayMember()) return {};
    for (const clang::Decl* member : record.decls()) {
      const auto* field = dyn_cast<clang::FieldDecl>(member);
      if (field == nullptr || field->hasAttrs()) return {};
      // Older programs let an array of one element at the end stand for a longer one.
      const auto* array = context_->getAsConstantArrayType(field->getType());
      const Range range = outline_.with_semicolon(range_of(field->getSourceRange()));
      if (range.empty() || (array != nullptr && array->getSize().ule(1))) return {};
      fields.push_back(range);
    }
    return fields;
  }

  static void collect_names(const clang::Decl& declaration, std::vector<std::string>& names) {
    const auto* named = dyn_cast<clang::NamedDecl>(&declaration);
    if (named != nullptr && named->getIdentifier() != nullptr) names.push_back(named->getNameAsString());
    if (const auto* tag = dyn_cast<clang::TagDecl>(&declaration))
      for (const clang::Decl* inner : tag->decls())
        if (isa<clang::TagDecl, clang::EnumConstantDecl>(inner)) collect_names(*inner, names);
  }

  NodeId add_function(const clang::FunctionDecl& function) {
    // A preprocessed text holds the inline functions of the system's headers, which are not the user's to
    // test.
    Place place{.is_frozen = sources_->isInSystemHeader(function.getLocation())};
    const NodeId id = open(Kind::function, function.getSourceRange(), place);
    define(id, function);
    for (const clang::ParmVarDecl* parameter : function.parameters()) add_variable(*parameter, place);
    node(add_statement(function.getBody(), place)).is_statement = false;
    return close(id);
  }

  NodeId add_variable(const clang::VarDecl& variable, Place place) {
    const NodeId id = open(Kind::variable, variable.getSourceRange(), place);
    if (!variable.hasExternalStorage() || variable.hasInit()) define(id, variable);
    node(id).symbol = symbol_of(variable);
    place.is_frozen |= variable.hasGlobalStorage();
    if (variable.hasInit()) add_expression(*variable.getInit(), place);
    return close(id);
  }

  void define(NodeId id, const clang::ValueDecl& declaration) {
    const SymbolId symbol = symbol_of(declaration);
    node(id).symbol = symbol;
    node(id).type = program_->symbols[symbol].type;
    program_->symbols[symbol].definition = id;
  }

  NodeId add_statement(const Stmt* statement, Place place) {
    const Kind kind = isa<clang::Expr>(statement) ? Kind::expression_statement : kind_of(*statement);
    const NodeId id = open(kind, statement->getSourceRange(), place);
    if (is_too_deep_) return close(id);
    node(id).is_statement = true;
    if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
      add_expression(*expression, place);
    } else {
      node(id).name = name_of(*statement);
      add_parts(*statement, kind, place);
    }

    // Clang's ranges leave out the semicolon of most statements.
    Range& range = node(id).range;
    const bool ends_with_statement = kind == Kind::if_statement || kind == Kind::while_loop ||
                                     kind == Kind::for_loop || kind == Kind::switch_statement ||
                                     is_label(kind);
    if (ends_with_statement) {
      const Range last = node(node(id).children.back()).range;
      range = range.empty() || last.empty() ? Range{} : Range{range.begin, last.end};
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
      // Nothing may come before `__label__` in its block.
      range = isa<clang::LabelDecl>(*declarations->decl_begin()) ? Range{} : with_extension_keyword(range);
    } else if (kind != Kind::block && kind != Kind::empty_statement) {
      range = outline_.with_semicolon(range);
    }
    return close(id);
  }

  /// Clang's range of a declaration leaves out an `__extension__` before it.
  [[nodiscard]] Range with_extension_keyword(Range range) const {
    llvm::StringRef before = llvm::StringRef(program_->text).take_front(range.begin).rtrim();
    return !range.empty() && before.consume_back("__extension__") ? Range{before.size(), range.end} : range;
  }

  void add_parts(const Stmt& statement, Kind kind, Place place) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement)) {
      for (const clang::Decl* declaration : declarations->decls()) add_local(*declaration, place);
    } else if (const auto* loop = dyn_cast<clang::ForStmt>(&statement)) {
      add_clause(loop->getInit(), place);
      add_clause(loop->getCond(), place);
      add_clause(loop->getInc(), place);
      add_statement(loop->getBody(), place);
    } else if (const auto* label = dyn_cast<clang::SwitchCase>(&statement)) {
      add_statement(label->getSubStmt(), place);
    } else {
      place.is_frozen |= kind == Kind::other_statement;
      std::size_t position = 0;
      for (const Stmt* child : statement.children()) {
        if (child == nullptr) continue;
        const bool is_operand = kind == Kind::do_loop
                                    ? position == 1
                                    : position == 0 && kind != Kind::block && kind != Kind::label;
        ++position;
        if (isa<clang::Expr>(child) && (is_operand || kind == Kind::other_statement)) {
          add_expression(*llvm::cast<clang::Expr>(child), place);
        } else {
          add_statement(child, place);
        }
      }
    }
  }

  void add_local(const clang::Decl& declaration, Place place) {
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    if (variable == nullptr) return;
    if (const auto* array = context_->getAsVariableArrayType(variable->getType());
        array != nullptr && array->getSizeExpr() != nullptr)
      add_expression(*array->getSizeExpr(), {place.parent, place.depth, true, place.is_evaluated});
    add_variable(*variable, place);
  }

  void add_clause(const Stmt* clause, Place place) {
    if (clause == nullptr) {
      close(open(Kind::absent, {}, place));
    } else if (const auto* expression = dyn_cast<clang::Expr>(clause)) {
      add_expression(*expression, place);
    } else {
      node(add_statement(clause, place)).is_statement = false;
    }
  }

  void add_expression(const clang::Expr& wrapped, Place place) {
    const clang::Expr* expression = &wrapped;
    bool is_read = false;
    std::vector<const clang::Expr*> conversions;
    while (isa<clang::ImplicitCastExpr, clang::ConstantExpr>(expression)) {
      if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(expression)) {
        is_read |= cast->getCastKind() == clang::CK_LValueToRValue;
        place.is_frozen |= cast->getCastKind() == clang::CK_NullToPointer;
        conversions.push_back(cast);
      }
      expression = llvm::cast<clang::Expr>(*expression->child_begin());
    }
    if (const auto* list = dyn_cast<clang::InitListExpr>(expression);
        list != nullptr && list->isSemanticForm())
      if (list->getSyntacticForm() != nullptr) expression = list->getSyntacticForm();

    const Kind kind = kind_of(*expression);
    const NodeId id = open(kind, expression->getSourceRange(), place);
    node(id).name = name_of(*expression);
    if (!expression->getType().isNull()) node(id).type = type_of(expression->getType());
    node(id).is_value = is_read || expression->isPRValue();
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expression))
      if (isa<clang::VarDecl, clang::FunctionDecl>(reference->getDecl()))
        node(id).symbol = symbol_of(*reference->getDecl());
    node(id).is_bit_field = expression->getSourceBitField() != nullptr;
    for (const clang::Expr* conversion : conversions) note_expression(*context_, *conversion, id, *program_);
    note_expression(*context_, *expression, id, *program_);
    place.is_frozen |= !leaves_operands_free(*expression, kind);
    if (!is_too_deep_) add_operands(*expression, place);
    close(id);
  }

  void add_operands(const clang::Expr& expression, Place place) {
    if (const auto* cast = dyn_cast<clang::CastExpr>(&expression))
      place.is_frozen |= cast->getCastKind() == clang::CK_NullToPointer;
    place.is_evaluated &= !isa<clang::UnaryExprOrTypeTraitExpr>(expression);
    if (const auto* call = dyn_cast<clang::CallExpr>(&expression)) {
      add_call(*call, place);
    } else if (const auto* designated = dyn_cast<clang::DesignatedInitExpr>(&expression)) {
      add_expression(*designated->getInit(), place);
    } else if (const auto* generic = dyn_cast<clang::GenericSelectionExpr>(&expression)) {
      add_expression(*generic->getResultExpr(), place);
    } else if (const auto* compound = dyn_cast<clang::StmtExpr>(&expression)) {
      const NodeId block = add_statement(compound->getSubStmt(), place);
      node(block).is_statement = false;
      // The last statement gives the value.
      if (!node(block).children.empty())
        for (const NodeId id : program_->subtree(node(block).children.back())) node(id).is_frozen = true;
    } else {
      for (const Stmt* child : expression.children())
        if (const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child)) add_expression(*operand, place);
    }
  }

  void add_call(const clang::CallExpr& call, Place place) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee != nullptr) node(place.parent).symbol = symbol_of(*callee);
    add_expression(*call.getCallee(), place);
    const bool is_intrinsic = callee != nullptr && callee->getNameAsString().starts_with("__");
    for (const clang::Expr* argument : call.arguments()) {
      Place inner = place;
      inner.is_frozen |= is_intrinsic && argument->isIntegerConstantExpr(*context_);
      add_expression(*argument, inner);
    }
  }

  clang::ASTContext* context_;
  const clang::SourceManager* sources_;
  Program* program_;
  Outline outline_;
  llvm::DenseMap<const clang::Decl*, SymbolId> symbols_;
  /// By the address of the name, which Clang keeps once for each file.
  llvm::DenseMap<const char*, std::uint32_t> files_;
  std::set<std::string> own_names_;
  bool is_too_deep_ = false;
};

}  // namespace

bool export_tree(clang::ASTContext& context, Program& program) { return Exporter(context, program).run(); }

}  // namespace emifuzz::mutators::c
