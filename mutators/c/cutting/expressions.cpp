#include <cmath>

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include "mutators/c/cutting/copier.h"
#include "mutators/c/frontend/tokens.h"
#include "mutators/c/project.h"

namespace emifuzz::mutators::c {
namespace {

using llvm::dyn_cast;

constexpr int kMostNodes = 1200;
/// A greater bound is seldom meant to be reached.
constexpr std::uint64_t kLongestLoop = 1 << 20;

/// These are the functions on memory whose accesses the reference checks.
bool is_checked_on_memory(std::string_view name) {
  return is_among(name, {"memcpy", "memmove", "memset", "memcmp", "strlen", "strcpy", "strncpy", "strcat",
                         "strcmp", "strncmp"});
}

bool is_exact_builtin(llvm::StringRef name) {
  return name.ends_with("_overflow") ||
         is_among(std::string_view(name.rtrim('l')),
                  {"abs", "labs", "llabs", "fabs", "fabsf", "expect", "unreachable", "popcount", "parity",
                   "clz", "ctz", "ffs", "clrsb", "bswap16", "bswap32", "bswap64"});
}

/// Other types have padding, addresses or invalid values among their bytes. A `void *` can only come from
/// these.
bool has_plain_bytes(const clang::ASTContext& context, clang::QualType type, bool is_portable) {
  type = context.getBaseElementType(type);
  return type->isVoidType() || type->isCharType() ||
         (!is_portable && type->isBuiltinType() && type->isIntegerType() && !type->isBooleanType());
}

/// Tells whether an lvalue is a member or a row, past whose end lies more of the same object.
bool is_part_of_object(const clang::Expr& object) {
  return !llvm::isa<clang::DeclRefExpr, clang::StringLiteral, clang::CompoundLiteralExpr>(
      object.IgnoreParens());
}

const clang::Expr* decayed_array(const clang::Expr& pointer) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(pointer.IgnoreParens());
  return cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay ? cast->getSubExpr()
                                                                                 : nullptr;
}

std::string number_of(const llvm::APSInt& value) {
  const std::string digits = llvm::toString(value, 10);
  return value.isNegative() ? "(" + digits + ")" : digits;
}

}  // namespace

std::string Copier::integer(const clang::IntegerLiteral& node, Use use) {
  if (node.getValue().getActiveBits() > 64 || !node.getType()->isBuiltinType()) throw Unfit("a rare type");
  const std::uint64_t value = node.getValue().getZExtValue();
  if (use.bounds_loop && !use.is_bits && value <= kLongestLoop) longest_ = std::max(longest_, value);
  const std::string type = arithmetic_name(node.getType());
  return fmt::format("{}{}{}", use.is_bits ? value : scale.of_constant(value),
                     node.getType()->isUnsignedIntegerType() ? "U" : "",
                     type.ends_with("long long") ? "LL"
                     : type.ends_with("long")    ? "L"
                                                 : "");
}

std::string Copier::reference(const clang::DeclRefExpr& node, Use use) {
  if (const auto* constant = dyn_cast<clang::EnumConstantDecl>(node.getDecl()))
    return number_of(constant->getInitVal());
  if (const auto* function = dyn_cast<clang::FunctionDecl>(node.getDecl())) return function_name(*function);
  const auto* variable = dyn_cast<clang::VarDecl>(node.getDecl());
  if (variable == nullptr) throw Unfit("a rare expression");
  if (use.is_length) lengths_.insert(variable->getCanonicalDecl());
  return variable->hasGlobalStorage() ? global_name(*variable) : variable->getNameAsString();
}

std::string Copier::unary(const clang::UnaryOperator& node, Use use) {
  const clang::Expr* operand = node.getSubExpr();
  if (node.getOpcode() == clang::UO_Extension) return expression(operand, use);
  if (node.getOpcode() == clang::UO_Real || node.getOpcode() == clang::UO_Imag) throw Unfit("a rare type");
  if (node.getOpcode() == clang::UO_AddrOf) {
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(operand->IgnoreParens());
    const clang::Expr* array = element == nullptr ? nullptr : decayed_array(*element->getBase());
    const auto* member = dyn_cast<clang::MemberExpr>(operand->IgnoreParens());
    if ((array != nullptr && is_part_of_object(*array)) ||
        (member != nullptr &&
         llvm::cast<clang::RecordDecl>(member->getMemberDecl()->getDeclContext())->isUnion()))
      throw Unfit("a pointer into a part of an object");
    if (member != nullptr) members_pointed_at_.insert(key_of(member->getType()));
  }
  if (node.isIncrementDecrementOp() && node.getType()->isPointerType()) {
    walked_.insert(key_of(node.getType()->getPointeeType()));
    has_subscripts_ = true;
  }
  const std::string sign = clang::UnaryOperator::getOpcodeStr(node.getOpcode()).str();
  const std::string text = expression(operand, use);
  if (node.isPostfix()) return text + sign;
  return sign + (text.front() == sign.back() && sign != "*" ? " " : "") + text;
}

std::string Copier::binary(const clang::BinaryOperator& node, Use use) {
  count_operation();
  if (node.getType()->isPointerType() && (node.isAdditiveOp() || node.isCompoundAssignmentOp())) {
    walked_.insert(key_of(node.getType()->getPointeeType()));
    has_subscripts_ = use.is_length = true;
  }
  const std::string_view sign = node.getOpcodeStr();
  // A mask within a subscript must shrink with its array.
  use.is_bits |=
      (node.isBitwiseOp() || is_among(sign, {"&=", "|=", "^="})) && (!use.is_length || use.bounds_loop);
  const std::string left = expression(node.getLHS(), use);
  return fmt::format("{}{}{} {}", left, node.isCommaOp() ? "" : " ", sign, expression(node.getRHS(), use));
}

std::string Copier::subscript(const clang::ArraySubscriptExpr& node) {
  if (!node.getBase()->getType()->isPointerType()) throw Unfit("a vector");
  has_subscripts_ = true;
  const clang::Expr* array = decayed_array(*node.getBase());
  if (array == nullptr) walked_.insert(key_of(node.getType()));
  const std::string base = expression(array != nullptr ? array : node.getBase(), {});
  return fmt::format("{}[{}]", node.getBase() == node.getLHS() ? base : "(" + base + ")",
                     expression(node.getIdx(), {.is_length = true}));
}

std::string Copier::cast(const clang::CastExpr& node, Use use) {
  const clang::Expr* operand = node.getSubExpr();
  const bool is_written = llvm::isa<clang::ExplicitCastExpr>(node);
  switch (node.getCastKind()) {
    case clang::CK_NullToPointer: return "0";
    case clang::CK_IntegralToPointer:
    case clang::CK_PointerToIntegral: throw Unfit("an address as a number");
    case clang::CK_ToUnion: throw Unfit("a union");
    case clang::CK_ArrayToPointerDecay:
      if (is_part_of_object(*operand)) throw Unfit("a pointer into a part of an object");
      break;
    default: break;
  }
  if (node.getType()->isPointerType() && operand->getType()->isPointerType()) {
    if (operand->isNullPointerConstant(context, clang::Expr::NPC_NeverValueDependent) !=
        clang::Expr::NPCK_NotNull)
      return "0";
    const clang::QualType from = operand->getType()->getPointeeType();
    const clang::QualType to = node.getType()->getPointeeType();
    const bool is_same = context.hasSameUnqualifiedType(from, to);
    const bool is_to_bytes =
        (to->isCharType() || to->isVoidType()) && has_plain_bytes(context, from, is_portable_);
    if ((!is_same && !is_to_bytes) || (from.getCVRQualifiers() & ~to.getCVRQualifiers()) != 0)
      throw Unfit("a pointer of another type");
    if (!is_same) walked_.insert({key_of(from), key_of(to)});
    if (!is_same && !is_written)
      return fmt::format("({})({})", declare(node.getType()), expression(operand, use));
  }
  if (!is_written) return expression(operand, use);
  count_operation();
  const std::string type = declare(node.getType());
  return fmt::format("({}){}", type, expression(operand, use));
}

std::string Copier::initialisers(const clang::InitListExpr& node) {
  if (node.isStringLiteralInit()) return expression(node.getInit(0), {});
  std::uint64_t count = node.getNumInits();
  if (const auto* array = context.getAsConstantArrayType(node.getType()))
    count = std::min(count, scale.of_array(array->getZExtSize()));
  std::vector<std::string> values;
  for (unsigned index = 0; index < count; ++index)
    values.push_back(expression(node.getInit(index), {.is_bits = true}));
  if (values.empty()) return "{0}";
  const clang::FieldDecl* member = node.getInitializedFieldInUnion();
  return fmt::format("{{{}{}}}", member == nullptr ? "" : "." + member->getNameAsString() + " = ",
                     fmt::join(values, ", "));
}

std::string Copier::library_call(const clang::CallExpr& node, const std::string& name) {
  const bool is_on_memory = is_checked_on_memory(name);
  if (is_portable_ && !is_on_memory && (name.ends_with('l') || mentions(name, "l_")) &&
      !mentions(name, "ll") && !mentions(name, "mul_"))
    throw Unfit("not portable");
  std::vector<std::string> arguments;
  for (const clang::Expr* argument : node.arguments()) {
    if (name.starts_with("mem") && argument->getType()->isPointerType()) {
      while (llvm::isa<clang::CastExpr>(argument = argument->IgnoreParens()) &&
             llvm::is_contained({clang::CK_BitCast, clang::CK_NoOp},
                                llvm::cast<clang::CastExpr>(argument)->getCastKind()))
        argument = llvm::cast<clang::CastExpr>(argument)->getSubExpr();
      if (!argument->getType()->isPointerType()) throw Unfit("a pointer of another type");
      if (!has_plain_bytes(context, argument->getType()->getPointeeType(), is_portable_))
        throw Unfit("the bytes of an object");
    }
    if (is_on_memory && argument->getType()->isPointerType()) {
      walked_.insert(key_of(argument->getType()->getPointeeType()));
      has_subscripts_ = true;
    }
    arguments.push_back(expression(argument, {.is_length = is_on_memory, .is_bits = !is_on_memory}));
  }
  count_operation();
  const std::string text = fmt::format("__builtin_{}({})", name, fmt::join(arguments, ", "));
  // The library fixes only the sign of a comparison.
  return name.ends_with("cmp") ? "(" + text + " != 0)" : text;
}

std::string Copier::unknown_call(const clang::CallExpr& node) {
  if (!node.getType()->isVoidType() && !node.getType()->isRealType()) throw Unfit("an unknown function");
  std::vector<std::string> values;
  for (const clang::Expr* argument : node.arguments()) {
    if (argument->getType()->isIntegerType()) {
      values.push_back("(" + expression(argument, {}) + ")");
    } else if (argument->getType()->isRealFloatingType()) {
      values.push_back("((" + expression(argument, {}) + ") > 1)");
    }
  }
  if (values.empty()) values.push_back(std::to_string(++stops_));
  const std::string text = fmt::format("{}({})", stand_in_name(), fmt::join(values, " ^ "));
  if (node.getType()->isVoidType()) return "(void)" + text;
  return node.getType() == context.IntTy ? text : fmt::format("(({}){})", declare(node.getType()), text);
}

std::string Copier::call(const clang::CallExpr& node) {
  if (const clang::FunctionDecl* callee = node.getDirectCallee()) {
    llvm::StringRef name = callee->getName();
    const bool is_builtin = name.consume_front("__builtin_") || name.starts_with("__sync_");
    if ((is_builtin || callee->getBuiltinID() != 0) && (is_checked_on_memory(name) || is_exact_builtin(name)))
      return library_call(node, name.str());
    if (!callee->isDefined()) {
      if ((is_builtin || callee->getBuiltinID() != 0) && !callee->isNoReturn() && !name.contains("printf") &&
          !name.starts_with("put") && name != "prefetch")
        throw Unfit("a library function");
      return unknown_call(node);
    }
    if (node.getNumArgs() != callee->getDefinition()->getNumParams())
      throw Unfit("a variable number of arguments");
  }
  const std::string function = expression(node.getCallee(), {});
  std::vector<std::string> arguments;
  for (const clang::Expr* argument : node.arguments()) {
    // What the callee takes for a length is one here too.
    const clang::FunctionDecl* callee = node.getDirectCallee();
    const bool is_length =
        callee != nullptr && lengths_.contains(callee->getDefinition()->getParamDecl(arguments.size()));
    arguments.push_back(expression(argument, {.is_length = is_length}));
  }
  return fmt::format("{}({})", function, fmt::join(arguments, ", "));
}

std::string Copier::expression(const clang::Expr* node, Use use) {
  using clang::Stmt;
  if (++nodes_ > kMostNodes) throw Unfit("too long");
  if (node == nullptr || node->containsErrors()) throw Unfit("does not compile");
  switch (node->getStmtClass()) {
    case Stmt::IntegerLiteralClass: return integer(*llvm::cast<clang::IntegerLiteral>(node), use);
    case Stmt::CharacterLiteralClass: return number_of(node->EvaluateKnownConstInt(context));
    case Stmt::FloatingLiteralClass: {
      const double value = llvm::cast<clang::FloatingLiteral>(node)->getValueAsApproximateDouble();
      if (!std::isfinite(value)) throw Unfit("a rare type");
      const bool is_float = arithmetic_name(node->getType()) == "float";
      const std::string digits =
          is_float ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
      return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (is_float ? "f" : "");
    }
    case Stmt::StringLiteralClass: {
      const auto* text = llvm::cast<clang::StringLiteral>(node);
      if (!text->isOrdinary()) throw Unfit("a rare type");
      return string_literal(text->getBytes());
    }
    case Stmt::DeclRefExprClass: return reference(*llvm::cast<clang::DeclRefExpr>(node), use);
    case Stmt::ParenExprClass: {
      const clang::Expr* inner = llvm::cast<clang::ParenExpr>(node)->getSubExpr();
      const bool needs_none = llvm::isa<clang::ParenExpr, clang::DeclRefExpr, clang::IntegerLiteral>(inner);
      return needs_none ? expression(inner, use) : "(" + expression(inner, use) + ")";
    }
    case Stmt::UnaryOperatorClass: return unary(*llvm::cast<clang::UnaryOperator>(node), use);
    case Stmt::BinaryOperatorClass:
    case Stmt::CompoundAssignOperatorClass: return binary(*llvm::cast<clang::BinaryOperator>(node), use);
    case Stmt::ConditionalOperatorClass: {
      const auto* choice = llvm::cast<clang::ConditionalOperator>(node);
      count_operation();
      std::string text = expression(choice->getCond(), use) + " ? ";
      text += expression(choice->getTrueExpr(), use) + " : ";
      return text + expression(choice->getFalseExpr(), use);
    }
    case Stmt::BinaryConditionalOperatorClass: {
      const auto* choice = llvm::cast<clang::BinaryConditionalOperator>(node);
      const std::string text = expression(choice->getCommon(), use) + " ?: ";
      return text + expression(choice->getFalseExpr(), use);
    }
    case Stmt::ArraySubscriptExprClass: return subscript(*llvm::cast<clang::ArraySubscriptExpr>(node));
    case Stmt::MemberExprClass: {
      const auto* member = llvm::cast<clang::MemberExpr>(node);
      return expression(member->getBase(), {}) + (member->isArrow() ? "->" : ".") +
             member->getMemberDecl()->getNameAsString();
    }
    case Stmt::ImplicitCastExprClass:
    case Stmt::CStyleCastExprClass: return cast(*llvm::cast<clang::CastExpr>(node), use);
    case Stmt::CallExprClass: return call(*llvm::cast<clang::CallExpr>(node));
    case Stmt::InitListExprClass: return initialisers(*llvm::cast<clang::InitListExpr>(node));
    case Stmt::ImplicitValueInitExprClass: return node->getType()->isScalarType() ? "0" : "{0}";
    case Stmt::CompoundLiteralExprClass: {
      const std::string type = declare(node->getType());
      return "(" + type + ")" +
             expression(llvm::cast<clang::CompoundLiteralExpr>(node)->getInitializer(), {});
    }
    case Stmt::UnaryExprOrTypeTraitExprClass: {
      const auto* query = llvm::cast<clang::UnaryExprOrTypeTraitExpr>(node);
      if (query->getKind() != clang::UETT_SizeOf) throw Unfit("a rare expression");
      if (is_portable_ && !context.getBaseElementType(query->getTypeOfArgument())->isIntegerType())
        throw Unfit("not portable");
      const std::string operand = query->isArgumentType()
                                      ? declare(query->getArgumentType())
                                      : expression(query->getArgumentExpr()->IgnoreParens(), {});
      return fmt::format("{}sizeof({})", is_portable_ ? "(unsigned long long)" : "", operand);
    }
    case Stmt::StmtExprClass:
      if (open_functions_.empty()) throw Unfit("a rare expression");
      return "(" + statement(llvm::cast<clang::StmtExpr>(node)->getSubStmt()) + ")";
    case Stmt::ConstantExprClass: return expression(llvm::cast<clang::ConstantExpr>(node)->getSubExpr(), use);
    case Stmt::GenericSelectionExprClass:
    case Stmt::ChooseExprClass: return "(" + expression(node->IgnoreParens(), use) + ")";
    default: throw Unfit("a rare expression");
  }
}

}  // namespace emifuzz::mutators::c
