#include "mutators/c/frontend/convert.h"

#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "mutators/c/frontend/invocation.h"
#include "mutators/c/frontend/source_map.h"

namespace emifuzz::mutators::c {
namespace {

using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;

/// Tells whether the operand's text may change without more than its value being noticed.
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

class TreeConverter {
 public:
  TreeConverter(clang::ASTContext& context, Program& program)
      : context_(&context), sources_(&context.getSourceManager()), program_(&program), map_(program.text) {}

  bool run() {
    for (const clang::Decl* declaration : context_->getTranslationUnitDecl()->decls())
      if (!declaration->isImplicit() && offset_of(declaration->getLocation()) != kNone)
        add_file_scope(*declaration);
    program_->declarations = map_.finish();
    program_->own_names.assign(own_names_.begin(), own_names_.end());
    return !is_too_deep_;
  }

 private:
  Node& node(NodeId id) { return program_->nodes[id]; }

  /// Returns the offset of a place in the text, or that of the macro call that makes it.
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
    return map_.span(offset_of(first), offset_of(last));
  }

  SymbolId symbol_of(const clang::ValueDecl& declaration) {
    const auto [entry, is_new] =
        symbols_.try_emplace(declaration.getCanonicalDecl(), program_->symbols.size());
    if (!is_new) return entry->second;
    note_type(declaration.getType(), program_->traits);
    program_->symbols.push_back(symbol_for(*context_, declaration));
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
    map_.add(std::move(entry), offset_of(extent.getBegin()), offset_of(extent.getEnd()), has_body);
  }

  /// Returns no field unless each is declared by itself, and nothing in the structure fixes the layout.
  [[nodiscard]] std::vector<Range> free_fields_of(const clang::RecordDecl& record) const {
    std::vector<Range> fields;
    if (!record.isStruct() || record.hasAttrs() || record.hasFlexibleArrayMember()) return {};
    for (const clang::Decl* member : record.decls()) {
      const auto* field = dyn_cast<clang::FieldDecl>(member);
      if (field == nullptr || field->hasAttrs()) return {};
      // Older programs let an array of one element at the end stand for a longer one.
      const auto* array = context_->getAsConstantArrayType(field->getType());
      const Range range = map_.with_semicolon(range_of(field->getSourceRange()));
      if (range.empty() || (array != nullptr && array->getSize().ule(1))) return {};
      fields.push_back(range);
    }
    return fields;
  }

  NodeId add_function(const clang::FunctionDecl& function) {
    // A preprocessed text holds the inline functions of the system's headers, which are not the user's to
    // test.
    Place place{.is_frozen = sources_->isInSystemHeader(function.getLocation())};
    const NodeId id = open(Kind::function, function.getSourceRange(), place);
    define(id, function);
    // In a program of one file, only a library can have the other definition, and that need not be the same.
    if (!place.is_frozen && !program_->has_other_files && function.isInlined() &&
        function.isExternallyVisible() && function.isUsed() &&
        !function.isInlineDefinitionExternallyVisible() && !function.hasAttr<clang::AlwaysInlineAttr>())
      program_->hazards.push_back({Hazard::Kind::undefined, program_->location_of(id),
                                   "a call may use the inline definition or the library's"});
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
    } else if (kind == Kind::declaration) {
      // Nothing may come before `__label__` in its block.
      range = node(id).name == "__label__" ? Range{} : with_extension_keyword(range);
    } else if (kind != Kind::block && kind != Kind::empty_statement) {
      range = map_.with_semicolon(range);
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
      std::size_t index = 0;
      for (const Stmt* child : statement.children()) {
        if (child == nullptr) continue;
        const bool is_operand =
            kind == Kind::do_loop ? index == 1 : index == 0 && kind != Kind::block && kind != Kind::label;
        ++index;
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
        // GCC takes a wider scalar beside a vector only if that is a constant.
        place.is_frozen |=
            cast->getCastKind() == clang::CK_NullToPointer || cast->getCastKind() == clang::CK_VectorSplat;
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
    if (!expression->getType().isNull()) node(id).type = type_of(*context_, expression->getType());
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
  SourceMap map_;
  llvm::DenseMap<const clang::Decl*, SymbolId> symbols_;
  /// The key is the address of a file's name, which Clang keeps only once.
  llvm::DenseMap<const char*, std::uint32_t> files_;
  std::set<std::string> own_names_;
  bool is_too_deep_ = false;
};

}  // namespace

bool convert_tree(clang::ASTContext& context, Program& program) {
  return TreeConverter(context, program).run();
}

}  // namespace emifuzz::mutators::c
