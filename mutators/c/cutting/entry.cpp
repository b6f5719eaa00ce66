#include "mutators/c/cutting/entry.h"

#include <functional>

#include <fmt/ranges.h>

#include "mutators/c/cutting/copier.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

using clang::QualType;

constexpr std::size_t kMostEntryParameters = 7;
/// The harness fills and compares each number of the state in every call.
constexpr std::uint64_t kMostNumbers = 1200;
/// Pointers this many steps from an argument or a global are null.
constexpr int kDeepestPointer = 2;

class EntryWriter {
 public:
  explicit EntryWriter(Copier& copier) : copier_(copier), context_(copier.context) {}

  void write(const std::string& name) {
    std::vector<std::string> arguments;
    for (const clang::ParmVarDecl* parameter : copier_.top.parameters())
      arguments.push_back(argument(*parameter));
    for (const Copier::Global& global : copier_.globals) prepare(global);
    if (!zeroed_.empty()) before_ += fmt::format("if ({} % 3 == 0) {{ {}}}\n", shape(), zeroed_);

    std::string call = fmt::format("{}({})", copier_.name_of(copier_.top), fmt::join(arguments, ", "));
    QualType type = copier_.top.getReturnType().getUnqualifiedType();
    if (type->isPointerType()) {
      call += " != 0";
      type = context_.IntTy;
    }
    if (!type->isVoidType()) {
      const std::string result = copier_.new_name("result");
      copier_.add_declaration(copier_.declare(type, result) + (type->isScalarType() ? " = 0;" : " = {0};"));
      call = result + " = " + call;
      digest_unions(result, type);
    }
    if (parameters_.empty()) parameters_.emplace_back("void");
    const std::string body =
        after_.empty() ? fmt::format("{}{};\n", before_, call)
                       : fmt::format("unsigned sum = 0;\n{}{};\n{}return sum;\n", before_, call, after_);
    copier_.add_declaration(fmt::format("{} {}({}) {{\n{}}}", after_.empty() ? "void" : "unsigned",
                                        copier_.new_name(name), fmt::join(parameters_, ", "), body));
  }

 private:
  /// A `Leaf` writes the statements for one scalar or union, or none.
  using Leaf = std::function<std::string(const std::string& object, QualType type, int loops)>;

  [[nodiscard]] std::uint64_t numbers_in(QualType type) const {
    if (const auto* array = context_.getAsConstantArrayType(type))
      return copier_.scale.of_array(array->getZExtSize()) * numbers_in(array->getElementType());
    if (!type->isRecordType()) return 1;
    std::uint64_t numbers = 0;
    for (const clang::FieldDecl* field : type->getAsRecordDecl()->fields())
      numbers += numbers_in(field->getType());
    return numbers;
  }

  void count_state(QualType type) {
    if ((numbers_ += numbers_in(type)) > kMostNumbers) throw Unfit("too much state");
  }

  /// The bits of this parameter choose offsets, overlaps, and whether globals keep their values.
  std::string shape() {
    if (!is_among("unsigned shape", parameters_)) parameters_.emplace_back("unsigned shape");
    return "shape";
  }

  [[nodiscard]] std::string in_range(const std::string& length) const {
    return fmt::format("(unsigned){} % {}", length, (copier_.scale.limit * 5 / 8) + 1);
  }

  /// Returns a value that differs from call to call.
  std::string number(const clang::VarDecl& variable, QualType type) {
    std::string value;
    if (type->isIntegerType() && !type->isBitIntType() && context_.getTypeSize(type) <= 64 &&
        parameters_.size() < kMostEntryParameters) {
      value = fmt::format("arg{}", parameters_.size());
      parameters_.push_back(copier_.declare(type.getUnqualifiedType(), value));
    } else {
      value = copier_.new_name("argument");
      copier_.add_declaration(copier_.declare(type.getUnqualifiedType(), value) + ";");
    }
    return type->isIntegerType() && copier_.is_length(variable) ? in_range(value) : value;
  }

  std::string for_parts(const std::string& object, QualType type, int loops, const Leaf& leaf) {
    if (const auto* array = context_.getAsConstantArrayType(type)) {
      const std::uint64_t length = copier_.scale.of_array(array->getZExtSize());
      if (length == 1) return for_parts(object + "[0]", array->getElementType(), loops, leaf);
      const std::string body =
          for_parts(fmt::format("{}[at{}]", object, loops), array->getElementType(), loops + 1, leaf);
      if (body.empty()) return "";
      return fmt::format("for (int at{0} = 0; at{0} < {1}; at{0}++) {{\n{2}}}\n", loops, length, body);
    }
    if (!type->isStructureType()) return leaf(object, type, loops);
    std::string text;
    for (const clang::FieldDecl* field : type->getAsRecordDecl()->fields())
      text += for_parts(object + "." + field->getNameAsString(), field->getType(), loops, leaf);
    return text;
  }

  void set_pointers(const std::string& whole, QualType whole_type, int depth) {
    const std::string statements =
        for_parts(whole, whole_type, 0, [&](const std::string& object, QualType type, int /*loops*/) {
          const std::string target = type->isPointerType() ? buffer(type->getPointeeType(), depth) : "0";
          return target == "0" ? "" : fmt::format("{} = {};\n", object, target);
        });
    before_ += statements;
  }

  /// The harness does not look into unions. Each member of one holds all of its bits.
  void digest_unions(const std::string& whole, QualType whole_type) {
    const Leaf mix = [](const std::string& object, QualType /*type*/, int /*loops*/) {
      return fmt::format("sum = sum * 31 + (unsigned)({} % 65521);\n", object);
    };
    after_ += for_parts(whole, whole_type, 0, [&](const std::string& object, QualType type, int loops) {
      if (!type->isUnionType()) return std::string();
      const clang::FieldDecl* first = *type->getAsRecordDecl()->field_begin();
      return for_parts(object + "." + first->getNameAsString(), first->getType(), loops, mix);
    });
  }

  /// Declares an array for a pointer to point into, and returns its name, or "0" if there can be none.
  std::string buffer(QualType pointee, int depth) {
    clang::Qualifiers dropped;
    const QualType element = pointee->isVoidType()
                                 ? context_.UnsignedCharTy
                                 : context_.getUnqualifiedArrayType(pointee.getCanonicalType(), dropped);
    if (depth >= kDeepestPointer || element->isIncompleteType() || element->isFunctionType()) return "0";
    const std::uint64_t limit = copier_.scale.limit;
    const std::uint64_t length = copier_.is_walked(pointee) ? limit + 1 : 1;
    const QualType array = context_.getConstantArrayType(element, llvm::APInt(64, length), nullptr,
                                                         clang::ArraySizeModifier::Normal, 0);
    const std::string name = copier_.new_name("buffer");
    // Numbers get room for a stride of two.
    copier_.add_declaration((length > 1 && element->isArithmeticType()
                                 ? copier_.declare(element, fmt::format("{}[{}]", name, limit * 11 / 8))
                                 : copier_.declare(array, name)) +
                            ";");
    count_state(array);
    if (element->isCharType() && length > 1)
      before_ += fmt::format("{}[{} % {}] = 0;\n", name, shape(), limit);
    set_pointers(name, array, depth + 1);
    digest_unions(name, array);
    return name;
  }

  std::string pointer_argument(QualType type) {
    const QualType pointee = type->getPointeeType();
    if (pointee->isFunctionType()) throw Unfit("takes a function");
    const std::string own = buffer(pointee, 0);
    if (own == "0") return own;
    const bool is_walked = copier_.is_walked(pointee) && pointee->isArithmeticType();
    std::string pointer = is_walked ? fmt::format("{} + ({} >> {} & 3)", own, shape(), pointers_++ % 8) : own;
    if (type.isRestrictQualified()) return pointer;
    // One call in four lets pointers of one type overlap.
    const auto [first, is_new] = shared_buffers_.try_emplace(pointee.getCanonicalType().getTypePtr(), own);
    if (is_new) return pointer;
    return fmt::format("{} % 4 == 3 ? {}{} : {}", shape(), first->second, is_walked ? " + 2" : "", pointer);
  }

  std::string argument(const clang::ParmVarDecl& parameter) {
    const QualType type = parameter.getType();
    if (type->isPointerType()) return pointer_argument(type);
    return type->isRecordType() ? buffer(type, 0) + "[0]" : number(parameter, type);
  }

  /// A test often reaches its point only with the values that it gives its globals, so some calls keep those.
  void prepare(const Copier::Global& global) {
    const std::string& name = copier_.name_of(*global.variable);
    count_state(global.type);
    digest_unions(name, global.type);
    if (!global.type->isArithmeticType()) {
      if (!global.has_initialiser) set_pointers(name, global.type, 0);
    } else if (global.has_initialiser) {
      const std::string value = number(*global.variable, global.type);
      before_ += fmt::format("if ({} % 3 == 1) {} = {};\n", shape(), name, value);
    } else {
      if (global.type->isIntegerType() && copier_.is_length(*global.variable))
        before_ += fmt::format("{} = {};\n", name, in_range(name));
      zeroed_ += name + " = 0; ";
    }
  }

  Copier& copier_;
  clang::ASTContext& context_;
  std::vector<std::string> parameters_;
  /// These are the statements before and after the call.
  std::string before_;
  std::string after_;
  std::string zeroed_;
  std::map<const clang::Type*, std::string> shared_buffers_;
  std::uint64_t numbers_ = 0;
  int pointers_ = 0;
};

}  // namespace

void add_entry(Copier& copier, const std::string& name) { EntryWriter(copier).write(name); }

bool is_local_of_entry(std::string_view name) {
  const llvm::StringRef stem = llvm::StringRef(name).rtrim("0123456789");
  return is_among(name, {"sum", "shape", "value"}) ||
         (stem.size() < name.size() && (stem == "arg" || stem == "at"));
}

}  // namespace emifuzz::mutators::c
