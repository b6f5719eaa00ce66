#include <algorithm>
#include <array>

#include "mutators/c/transforms/common/locals.h"

namespace emifuzz::mutators::c {
namespace {

/// In both forms, x is an unsigned value and k a constant.
struct Code {
  std::string_view encode;
  std::string_view decode;
};

constexpr std::array<Code, 5> kCodes = {{{"x + k", "x - k"},
                                         {"x ^ k", "x ^ k"},
                                         {"k - x", "k - x"},
                                         {"~x", "~x"},
                                         {"x * 3 + k", "(x - k) * 0xaaaaaaaaaaaaaaabULL"}}};

bool is_plain_store(const Program& program, NodeId id) {
  const Node& store = program[id];
  const Node& parent = program[store.parent];
  const bool is_discarded = (parent.kind == Kind::expression_statement && !parent.is_frozen) ||
                            (parent.kind == Kind::for_loop && id != parent.children[1]);
  return is_store(store) && is_discarded && can_move_parts(program, id);
}

std::vector<Local> encodable_locals(const Facts& facts, NodeId block) {
  std::vector<Local> locals = integer_locals_of(facts, block);
  std::erase_if(locals, [&](const Local& local) {
    return std::ranges::any_of(local.uses, [&](NodeId use) {
      return !facts.program[use].is_value && !is_plain_store(facts.program, facts.program[use].parent);
    });
  });
  return locals;
}

bool is_encode_site(const Facts& facts, NodeId id) { return !encodable_locals(facts, id).empty(); }

Rewrite rewrite_encode(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const std::vector<Local> locals = encodable_locals(facts, id);
  const Local& local = random.pick(locals);
  const Type& type = program[local.variable].type;
  const Code& code = random.pick(kCodes);
  const int key = random.one_of({1, 5, 128, 0x7fffffff});
  const auto apply = [&](std::string_view form, const std::string& value) {
    return rename(std::string(form), {{"x", value}, {"k", std::to_string(key)}});
  };
  const std::string name = fresh_name("coded", local.variable);
  const std::string read =
      fmt::format("(({})({})({}))", type.spelling, unsigned_for(type), apply(code.decode, name));
  // To store a value, `before` and `after` go around it.
  const std::string store = apply(code.encode, fmt::format("({})({})(@)", unsigned_for(type), type.spelling));
  const std::string before = name + " = " + store.substr(0, store.find('@'));
  const std::string after = store.substr(store.find('@') + 1);

  std::vector<Edit> edits;
  const auto wrap = [&](std::size_t begin, NodeId value, const std::string& head) {
    const Range range = program[value].range;
    edits.push_back({{begin, range.begin}, head + "("});
    edits.push_back({{range.end, range.end}, ")" + after});
  };
  wrap(program.parent_of(local.variable).range.begin, local.value,
       fmt::format("{} {}", unsigned_for(type), before));
  for (const NodeId use : local.uses) {
    const Node& parent = program.parent_of(use);
    if (program[use].is_value) {
      edits.push_back({program[use].range, read});
    } else if (parent.kind == Kind::unary) {
      edits.push_back({parent.range, fmt::format("{}{} {} 1{}", before, read, parent.name[0], after)});
    } else {
      const std::string operation = parent.name.substr(0, parent.name.size() - 1);
      wrap(parent.range.begin, parent.children[1],
           operation.empty() ? before : fmt::format("{}{} {} ", before, read, operation));
    }
  }
  return {edited(program, id, std::move(edits))};
}

}  // namespace

extern const Mutator kEncode = {
    .name = "encode",
    .category = category::kLinear,
    .rule = "storing a variable under an invertible encoding, such as 3 * x + k, changes nothing",
    .precondition =
        "an initialised local integer whose address is not taken, and whose stores are not used as values",
    .applies = is_encode_site,
    .rewrite = rewrite_encode,
    .is_barrier = true,
    .weight = 16,
};

}  // namespace emifuzz::mutators::c
