#include <algorithm>

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/experiments/experiments.h"

namespace emifuzz::mutators::c {
namespace {

/// ASan marks memory with these three bytes after a return, after the end of a block, and after `free`. A
/// pointer past the end of a live object meets other marks.
constexpr std::string_view kReadIfDangling =
    "void __asan_get_shadow_mapping(__SIZE_TYPE__ *, __SIZE_TYPE__ *); "
    "__attribute__((no_sanitize(\"address\", \"undefined\"))) static int emi_dangles(__SIZE_TYPE__ emi_at) { "
    "__SIZE_TYPE__ emi_scale, emi_offset; unsigned char emi_mark; "
    "__asan_get_shadow_mapping(&emi_scale, &emi_offset); "
    "emi_mark = emi_at + 4096 < 8192 ? 0 : *(unsigned char *)((emi_at >> emi_scale) + emi_offset); "
    "return emi_mark == 0xf5 || emi_mark == 0xf8 || emi_mark == 0xfd; }";

constexpr std::string_view kCheckedPointer =
    "({ __auto_type emi_pointer = (@0); if (emi_dangles((__SIZE_TYPE__)emi_pointer)) "
    "(void)*(const volatile char *)emi_pointer; emi_pointer; })";

/// GCC returns a null pointer in place of the address of a local. And a dead object's storage may be
/// another's by now, while an optimiser still takes the two for different.
bool may_differ_if_dangling(const Program& program, NodeId id) {
  if (program[id].kind == Kind::call && !is_discarded(program, id)) return true;
  const Node& user = program.parent_of(id);
  return (is_comparison(user) || (user.kind == Kind::binary && user.name == "-")) &&
         std::ranges::all_of(user.children,
                             [&](NodeId operand) { return program.contains(operand, Kind::reference); });
}

}  // namespace

std::vector<Step> read_dangling_pointers(const Program& program) {
  std::vector<Step> steps;
  for (const NodeId function : program.functions())
    for (const NodeId id : program.subtree(program.body_of(function)))
      if (const Node& node = program[id]; is_expression(node.kind) && is_address(node) && node.is_evaluated &&
                                          !node.is_frozen && may_differ_if_dangling(program, id))
        steps.push_back(
            make_step("probe", program, id, {std::string(kCheckedPointer), std::string(kReadIfDangling)}));
  return steps;
}

}  // namespace emifuzz::mutators::c
