#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

/// `Program` is a plain model of one C file. The front end fills it; nothing else sees Clang's tree.
namespace emifuzz::mutators::c {

using NodeId = std::size_t;
using SymbolId = std::size_t;
inline constexpr std::size_t kNone = static_cast<std::size_t>(-1);

/// A `Range` holds offsets into the program's text.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::size_t offset) const { return begin <= offset && offset < end; }
};

/// A `Location` is a line as its author knows it, after #line directives. Line 0 is an unknown place.
struct Location {
  /// The name is empty for the file that the text itself came from.
  std::string file;
  int line = 0;
};

/// In a #line directive, this stands for the file that the text itself came from.
inline constexpr std::string_view kOwnFileName = "case.c";

/// Only the standard types of up to 64 bits count as `integer`; enumerations and wider ones are `other`.
enum class TypeClass : std::uint8_t { none, integer, floating, pointer, array, record, other };

struct Type {
  TypeClass category = TypeClass::none;
  /// This spells an arithmetic type, or the elements of a flat integer array, without typedef or qualifier.
  std::string spelling;
  int bits = 0;
  bool is_signed = false;
  bool is_const = false;
  bool is_volatile = false;
  /// The size is zero where it is not a constant.
  std::size_t bytes = 0;

  [[nodiscard]] bool is_integer() const { return category == TypeClass::integer; }
};

/// The children of each kind are listed beside it; "?" may be missing at the end.
enum class Kind : std::uint8_t {
  function,              // variable..., block
  variable,              // initialiser?
  absent,                // stands for an omitted clause of `for`
  block,                 // statement...
  declaration,           // variable or array size...; `name` is "__label__" for local labels
  expression_statement,  // expression
  if_statement,          // condition, statement, statement?
  while_loop,            // condition, statement
  do_loop,               // statement, condition
  for_loop,              // start, condition, step, statement
  switch_statement,      // value, statement
  case_label,            // statement; `name` is "case" or "default"
  label,                 // statement
  goto_statement,        // address?
  break_statement,
  continue_statement,
  return_statement,  // value?
  empty_statement,
  other_statement,
  literal,
  reference,
  parentheses,           // operand
  unary,                 // operand; `name` is the operator, with "++" and "--" on either side
  binary,                // left, right
  assignment,            // target, value; `name` is "=", "+=", ...
  conditional,           // condition, value, value
  call,                  // callee, argument...
  cast,                  // operand
  subscript,             // left, right
  member,                // object; `name` is "." or "->"
  initializer_list,      // value...
  statement_expression,  // block
  label_address,
  other_expression,
};

struct Node {
  Kind kind = Kind::absent;
  /// The range is empty if the node cannot be edited: a macro makes part of it, or a directive lies within.
  Range range;
  int line = 0;
  /// This is an index into the program's `files`.
  std::uint32_t file = 0;
  NodeId parent = kNone;
  /// Nodes are numbered in pre-order; this is one past the last descendant.
  NodeId end = 0;
  std::vector<NodeId> children;
  /// This is the operator or the label.
  std::string name;
  Type type;
  /// This is what a reference names, a variable or function declares, or a direct call calls.
  SymbolId symbol = kNone;
  /// The node stands where any other statement could.
  bool is_statement = false;
  /// Only the node's value is used: it is no lvalue here.
  bool is_value = false;
  /// The node must stay as written: the place needs a constant, or looks at its form.
  bool is_frozen = false;
  bool is_evaluated = true;
  bool is_bit_field = false;
  /// Some of the node's text is a macro, which may depend on its line.
  bool has_macro = false;
};

/// `Purity` says what a function without a body in this file may do.
enum class Purity : std::uint8_t { computes, reads_memory, writes_memory, prints, anything };

/// A `Field` is one number inside a variable.
struct Field {
  /// The path leads from an element to the number, as ".a[2].b" does. It is empty if the element is the
  /// number.
  std::string path;
  /// The offset counts bits from the start of the element.
  std::size_t offset = 0;
  int bits = 0;
  /// The size is zero for a bit-field.
  std::size_t bytes = 0;
  bool is_signed = false;
  bool is_floating = false;
  bool is_bit_precise = false;

  [[nodiscard]] std::size_t words() const { return static_cast<std::size_t>(bits + 63) / 64; }
};

/// A `Layout` says where the numbers of a variable lie. It leaves out pointers, unions and `long double`.
struct Layout {
  /// The lanes of a vector are a last dimension. Without dimensions, the variable is its one element.
  std::vector<std::size_t> dimensions;
  std::size_t elements = 1;
  std::vector<Field> fields;
};

struct Symbol {
  std::string name;
  bool is_function = false;
  /// For a function, this is the return type.
  Type type;
  bool is_static_storage = false;
  bool is_external = false;
  /// A system header or the compiler declares the symbol.
  bool is_from_library = false;
  Purity purity = Purity::anything;
  /// This is the `variable` or `function` node that defines it in this file, if any.
  NodeId definition = kNone;
  /// Only an external variable has a layout.
  Layout layout;
};

/// A `Declaration` is one declaration at file scope with its semicolon, or one preprocessor directive there.
struct Declaration {
  Range range;
  bool is_directive = false;
  /// These are the functions, variables, types, enumerators or macro that it declares.
  std::vector<std::string> names;
  /// These are its `function` or `variable` nodes.
  std::vector<NodeId> roots;
  /// If it defines only a structure whose fields could stand in any order, these are its fields, with `;`.
  std::vector<Range> fields;
};

/// A `Hazard` is a sign, seen without running it, that the language may not fix a program's behaviour.
struct Hazard {
  enum class Kind : std::uint8_t {
    /// Any two builds may differ, and no sanitizer would tell.
    undefined,
    /// Compilers differ, but each keeps to its choice.
    compiler_defined,
    /// Operands interfere, and may be evaluated in either order.
    order,
  };

  Kind kind = Kind::undefined;
  Location location;
  std::string cause;
  /// If the hazard matters only once some node runs, this is that node.
  NodeId node = kNone;
};

/// Clang warns of something that compiles, but that no bug report should hold.
struct Warning {
  /// This is the name of the option without its -W, such as "return-type".
  std::string option;
  /// This is `kNone` outside functions and variables.
  NodeId node = kNone;
};

/// `Traits` tells what a program uses somewhere. Each is a way in which two correct builds can differ.
struct Traits {
  /// The program makes a pointer through which an object could be used under another type.
  bool may_break_aliasing = false;
  bool has_restrict = false;
  bool has_floating_point = false;
  /// The program has a `_BitInt` of more than 64 bits.
  bool has_wide_bit_int = false;
  /// The program computes with signed vectors or complex integers, whose overflow UBSan does not see.
  bool has_unchecked_arithmetic = false;
  /// Some cast makes a number of an address, which differs from build to build.
  bool has_address_numbers = false;
  /// The program asks whether two pointers are equal, and both could point into string literals.
  bool compares_strings_by_address = false;
};

struct Program {
  std::string text;
  std::vector<Node> nodes;
  std::vector<Symbol> symbols;
  std::vector<Declaration> declarations;
  /// These are the file-scope names that this file defines rather than takes from a library.
  std::vector<std::string> own_names;
  std::vector<Hazard> hazards;
  std::vector<Warning> warnings;
  Traits traits;
  /// These are the files that its lines come from, as in a `Location`.
  std::vector<std::string> files;
  /// Other files are linked with this one, and may use whatever it leaves external.
  bool has_other_files = false;
  /// A macro may mean something else on another line.
  bool has_shifting_macros = false;

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] std::string_view text_of(Range range) const {
    return std::string_view(text).substr(range.begin, range.size());
  }
  [[nodiscard]] std::string_view text_of(NodeId id) const { return text_of(nodes[id].range); }
  [[nodiscard]] const Node& parent_of(NodeId id) const { return nodes[nodes[id].parent]; }
  [[nodiscard]] const Symbol& symbol_of(NodeId id) const { return symbols[nodes[id].symbol]; }
  [[nodiscard]] const std::string& name_of(NodeId id) const { return symbol_of(id).name; }
  [[nodiscard]] NodeId body_of(NodeId function) const { return nodes[function].children.back(); }

  [[nodiscard]] Location location_of(NodeId id) const { return {files[nodes[id].file], nodes[id].line}; }
  [[nodiscard]] Hazard hazard_at(NodeId id, Hazard::Kind kind, std::string cause) const {
    return {kind, location_of(id), std::move(cause), id};
  }

  [[nodiscard]] auto all() const { return std::views::iota(NodeId{0}, nodes.size()); }
  [[nodiscard]] auto subtree(NodeId id) const { return std::views::iota(id, nodes[id].end); }
  [[nodiscard]] bool is_within(NodeId id, NodeId ancestor) const {
    return ancestor <= id && id < nodes[ancestor].end;
  }
  [[nodiscard]] bool contains(NodeId id, Kind kind) const;

  /// Returns the function, or the file-scope variable, that holds a node.
  [[nodiscard]] NodeId root_of(NodeId id) const;
  /// Returns the innermost statement that holds a node or is it, or `kNone` outside functions.
  [[nodiscard]] NodeId statement_of(NodeId id) const;
  [[nodiscard]] NodeId without_parentheses(NodeId id) const;
  [[nodiscard]] std::vector<NodeId> uses_of(SymbolId symbol, NodeId within) const;
  [[nodiscard]] std::vector<NodeId> functions() const;
  [[nodiscard]] std::optional<NodeId> function_named(std::string_view name) const;
  [[nodiscard]] std::vector<NodeId> parameters_of(NodeId function) const;
  /// Returns the index of the declaration that holds a node, or `kNone` if that has no text of its own.
  [[nodiscard]] std::size_t declaration_of(NodeId id) const;
};

[[nodiscard]] inline bool is_expression(Kind kind) { return kind >= Kind::literal; }
[[nodiscard]] inline bool is_loop(Kind kind) {
  return kind == Kind::while_loop || kind == Kind::do_loop || kind == Kind::for_loop;
}
[[nodiscard]] inline bool is_label(Kind kind) { return kind == Kind::label || kind == Kind::case_label; }
/// Tells whether a node is an assignment, increment or decrement. Its first child is the target.
[[nodiscard]] bool is_store(const Node& node);
[[nodiscard]] bool is_comparison(const Node& node);
/// Tells whether a node is an integer that any expression of its type and value may replace.
[[nodiscard]] bool is_replaceable_integer(const Node& node);

/// Returns a constant expression of `type` with these bits, in parentheses if it is more than one token.
std::string literal_of(std::uint64_t bits, const Type& type);
/// Returns `bits` cut to the width of `type`, then extended by its sign.
std::uint64_t convert(std::uint64_t bits, const Type& type);

}  // namespace emifuzz::mutators::c
