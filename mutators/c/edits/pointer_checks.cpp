#include "mutators/c/edits/pointer_checks.h"

#include <algorithm>

#include <fmt/format.h>

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/bundle.h"

namespace emifuzz::mutators::c {
namespace {

/// ASan's own reports would end the harness, and with it the calls of all other functions.
constexpr std::string_view kPointerRuntime = R"c(#include <stddef.h>
#include <stdint.h>
void __emi_trap(void);
void *__asan_region_is_poisoned(const void *, size_t);
const char *__asan_default_options(void) { return "symbolize=0:quarantine_size_mb=8"; }

static int leaves_object(uintptr_t one, uintptr_t other) {
  uintptr_t low = one < other ? one : other, size = (one < other ? other : one) - low;
  return size != 0 && (low < 4096 || size > 1 << 20 || __asan_region_is_poisoned((void *)low, size));
}
void __emi_same_object(const volatile void *one, const volatile void *other) {
  if (leaves_object((uintptr_t)one, (uintptr_t)other)) __emi_trap();
}
/* In another build, the end of one object may be the start of another. */
void __emi_comparable(const volatile void *one, const volatile void *other) {
  if (one && other && leaves_object((uintptr_t)one, (uintptr_t)other) &&
      (__asan_region_is_poisoned((void *)one, 1) || __asan_region_is_poisoned((void *)other, 1)))
    __emi_trap();
}

#define REPORT(size) \
  void __wrap___asan_report_load##size(void) { __emi_trap(); } \
  void __wrap___asan_report_store##size(void) { __emi_trap(); }
REPORT(1) REPORT(2) REPORT(4) REPORT(8) REPORT(16) REPORT(_n)

static void check(const char *bytes, size_t size) {
  if (size > 1 << 20 || leaves_object((uintptr_t)bytes, (uintptr_t)bytes + size)) __emi_trap();
}
static void check_apart(const char *to, size_t written, const char *from, size_t read) {
  check(to, written), check(from, read);
  if (written && read && to < from + read && from < to + written) __emi_trap();
}
static size_t length(const char *text, size_t most) {
  size_t size = 0;
  while (size < most && (check(text + size, 1), text[size])) size++;
  return size;
}
static size_t extent(const char *text, size_t most) {
  size_t size = length(text, most);
  return size < most ? size + 1 : size;
}
#define WRAP(type, name, parameters, arguments, checks) \
  type __real_##name parameters; \
  type __wrap_##name parameters { checks; return __real_##name arguments; }
/* A structure may be assigned to itself. */
WRAP(void *, __asan_memcpy, (char *a, char *b, size_t n), (a, b, n), a == b ? check(a, n) : check_apart(a, n, b, n))
WRAP(void *, __asan_memmove, (char *a, char *b, size_t n), (a, b, n), (check(a, n), check(b, n)))
WRAP(void *, __asan_memset, (char *a, int b, size_t n), (a, b, n), check(a, n))
WRAP(int, memcmp, (char *a, char *b, size_t n), (a, b, n), (check(a, n), check(b, n)))
WRAP(void *, memchr, (char *a, int b, size_t n), (a, b, n), check(a, n))
WRAP(size_t, strlen, (char *a), (a), length(a, -1))
WRAP(char *, strchr, (char *a, int b), (a, b), length(a, -1))
WRAP(int, strcmp, (char *a, char *b), (a, b), (length(a, -1), length(b, -1)))
WRAP(int, strncmp, (char *a, char *b, size_t n), (a, b, n), (length(a, n), length(b, n)))
WRAP(char *, strcpy, (char *a, char *b), (a, b), check_apart(a, extent(b, -1), b, extent(b, -1)))
WRAP(char *, strncpy, (char *a, char *b, size_t n), (a, b, n), check_apart(a, n, b, extent(b, n)))
WRAP(char *, strcat, (char *a, char *b), (a, b), check_apart(a, length(a, -1) + extent(b, -1), b, extent(b, -1)))
)c";

constexpr std::string_view kPointerCheckDeclarations =
    "void __emi_same_object(const volatile void *, const volatile void *), "
    "__emi_comparable(const volatile void *, const volatile void *);";

/// Each unit that is cut or edited gets the names of a piece.
bool may_be_edited(const Program& program, NodeId function) {
  return piece_with_name(program.name_of(function)).has_value();
}

/// Returns the pattern that checks a node, or "" if it needs no check.
std::string pointer_check_of(const Program& program, NodeId id) {
  const Node& node = program[id];
  if (!is_expression(node.kind) || node.children.empty() ||
      std::ranges::any_of(node.children, [&](NodeId child) { return program[child].range.empty(); }))
    return "";
  const NodeId first = node.children.front();
  const NodeId last = node.children.back();
  if (is_store(node) && node.name != "=" && is_address(node)) {
    // The target is evaluated three times.
    if (std::ranges::any_of(program.subtree(first), [&](NodeId part) {
          return is_store(program[part]) || program[part].kind == Kind::call;
        }))
      return "";
    return fmt::format(
        "({{ const volatile void *__old = {0}; __auto_type __new = (@0); __emi_same_object(__old, {0}); "
        "__new; }})",
        hole(id, first));
  }
  const auto operands = fmt::format("__auto_type __left = ({}) + 0; __auto_type __right = ({}) + 0;",
                                    hole(id, first), hole(id, last));
  const std::string_view pointer = is_address(program[first]) ? "__left" : "__right";
  // UBSan knows the bounds of an array.
  if (node.kind == Kind::subscript && (program[first].type.category == TypeClass::pointer ||
                                       program[last].type.category == TypeClass::pointer))
    return fmt::format("(*({{ {} __emi_same_object({}, __left + __right); __left + __right; }}))", operands,
                       pointer);
  if (node.kind != Kind::binary) return "";
  const bool has_two = is_address(program[first]) && is_address(program[last]);
  if (has_two && is_comparison(node))
    return fmt::format(
        "({{ const volatile void *__left = ({}), *__right = ({}); {}(__left, __right); __left {} __right; "
        "}})",
        hole(id, first), hole(id, last),
        node.name == "==" || node.name == "!=" ? "__emi_comparable" : "__emi_same_object", node.name);
  if (has_two && node.name == "-")
    return fmt::format("({{ {} __emi_same_object(__left, __right); __left - __right; }})", operands);
  if (!is_address(node) || (node.name != "+" && node.name != "-")) return "";
  return fmt::format("({{ {0} __emi_same_object({1}, __left {2} __right); __left {2} __right; }})", operands,
                     pointer, node.name);
}

}  // namespace

bool needs_pointer_checks(const Program& program) {
  return std::ranges::any_of(program.functions(), [&](NodeId function) {
    return may_be_edited(program, function) &&
           std::ranges::any_of(program.subtree(function), [&](NodeId id) { return is_address(program[id]); });
  });
}

std::vector<Step> pointer_checks(const Program& program) {
  std::vector<Step> steps;
  for (const NodeId function : program.functions()) {
    if (!may_be_edited(program, function)) continue;
    for (NodeId id = function; id < program[function].end; ++id) {
      // The initialiser of a static variable has to stay a constant.
      if (program[id].kind == Kind::variable && program.symbol_of(id).is_static_storage) {
        id = program[id].end - 1;
      } else if (std::string pattern = program[id].is_evaluated ? pointer_check_of(program, id) : "";
                 !pattern.empty()) {
        steps.push_back(
            make_step("probe", program, id, {std::move(pattern), std::string(kPointerCheckDeclarations)}));
      }
    }
  }
  return steps;
}

std::string_view pointer_check_runtime() { return kPointerRuntime; }

std::vector<std::string> functions_wrapped_for_pointer_checks() {
  std::vector<std::string> names = {"__asan_memcpy", "__asan_memmove", "__asan_memset", "memcmp",
                                    "memchr",        "strlen",         "strchr",        "strcmp",
                                    "strncmp",       "strcpy",         "strncpy",       "strcat"};
  for (const char* access : {"load", "store"})
    for (const char* size : {"1", "2", "4", "8", "16", "_n"})
      names.push_back(fmt::format("__asan_report_{}{}", access, size));
  return names;
}

}  // namespace emifuzz::mutators::c
