#include "mutators/c/edits/edits.h"

#include <algorithm>
#include <array>

#include "mutators/c/cutting/real_names.h"
#include "mutators/c/edits/editable.h"

namespace emifuzz::mutators::c {
namespace {

constexpr auto kEdits =
    std::to_array<EditAt>({change_constant, change_operator, change_variable, extend_expression, drop_operand,
                           change_loop, change_statement, change_type, graft_expression, graft_statement});
constexpr std::array kEditWeights = {5, 5, 2, 5, 1, 3, 3, 5, 3, 3};
static_assert(kEdits.size() == kEditWeights.size());

constexpr int kKindsToTry = 8;
constexpr std::size_t kNodesToTry = 48;
constexpr int kChanceToExchangeType = 20;

std::optional<Edit> draw_edit(const Editable& editable) {
  Random& random = editable.random;
  const std::size_t nodes = editable.program[editable.function].end - editable.function - 1;
  for (int kind = 0; kind < kKindsToTry; ++kind) {
    const EditAt edit_at = kEdits.at(random.weighted(kEditWeights));
    for (std::size_t attempt = 0; attempt < std::min(nodes, kNodesToTry); ++attempt)
      if (std::optional<Edit> edit = edit_at(editable, editable.function + 1 + random.below(nodes)))
        return edit;
  }
  return std::nullopt;
}

}  // namespace

std::string edit_at_random(const Program& program, std::span<const std::size_t> declarations,
                           const Program& donor, Random& random) {
  std::vector<NodeId> functions;
  std::vector<int> sizes;
  bool has_vectors = false;
  for (const std::size_t index : declarations) {
    const std::string_view text = program.text_of(program.declarations[index].range);
    has_vectors |= mentions(text, "vector_size") || mentions(text, "_Complex");
    for (const NodeId root : program.declarations[index].roots) {
      // The entry of a cut function is what keeps its calls defined.
      if (program[root].kind != Kind::function || program[root].is_frozen ||
          is_scaffolding(program.name_of(root)))
        continue;
      functions.push_back(root);
      sizes.push_back(static_cast<int>(program[root].end - root));
    }
  }

  const bool is_whole =
      std::ranges::any_of(functions, [&](NodeId root) { return program.name_of(root) == "main"; });
  std::vector<Edit> edits;
  for (int wanted = random.one_of({1, 2, 2, 3, 3, 4, 6, 8}); wanted > 0 && !functions.empty(); --wanted) {
    Editable editable(program, functions[random.weighted(sizes)], donor, random, has_vectors);
    // Only in a suite does the reference check each step of a pointer.
    editable.must_keep_flow |= is_whole;
    if (std::optional<Edit> edit = draw_edit(editable)) edits.push_back(std::move(*edit));
  }

  std::string text;
  for (const std::size_t index : declarations) {
    const Range range = program.declarations[index].range;
    std::vector<Edit> own;
    for (const auto& [place, with] : edits)
      if (range.contains(place.begin))
        own.push_back({{place.begin - range.begin, place.end - range.begin}, with});
    text += apply_edits(program.text_of(range), std::move(own)) + "\n";
  }
  return !is_whole && (edits.empty() || random.percent(kChanceToExchangeType)) ? exchange_type(text, random)
                                                                               : text;
}

}  // namespace emifuzz::mutators::c
