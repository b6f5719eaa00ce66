#include "mutators/sql/meaning/function_catalog.h"

#include <algorithm>
#include <array>
#include <optional>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::mutators::sql {
namespace {

struct KindWording {
  std::string_view name;
  std::string_view hazard;
};

constexpr auto kKindWordings = std::to_array<KindWording>({
    {"scalar", "a scalar function that emifuzz does not model"},
    {"macro", "a macro that emifuzz does not model"},
    {"stable", "a function that depends on the session or the clock"},
    {"aggregate", "an aggregate or window function that emifuzz does not model"},
    {"set", "a function that returns a set of rows"},
    {"volatile", kVolatile},
    {"user", "a user-defined function"},
});

}  // namespace

void FunctionCatalog::add(std::string_view name, std::string_view kind, std::int64_t arguments) {
  const auto* wording = std::ranges::find(kKindWordings, kind, &KindWording::name);
  if (wording != kKindWordings.end())
    overloads_.emplace(lower(name),
                       Overload{static_cast<FunctionKind>(wording - kKindWordings.begin()), arguments});
}

Hazard FunctionCatalog::hazard_of(const Node& call, const TypeSystem& types) const {
  std::optional<FunctionKind> exact;
  std::optional<FunctionKind> variadic;
  for (auto [each, end] = overloads_.equal_range(call.text); each != end; ++each) {
    const auto [kind, arguments] = each->second;
    if (arguments == std::ssize(call[slot::kArguments].kids) || kind == FunctionKind::user_defined) {
      exact = std::max(exact, std::optional(kind));
    } else if (arguments < 0) {
      variadic = std::max(variadic, std::optional(kind));
    }
  }
  const std::optional<FunctionKind> kind = exact ? exact : variadic;
  if (!kind) return {};
  // A modelled function is stable only for types that have no sort, or by settings that both sides share.
  const bool is_as_modelled = role_of(call).value_or(Role::scalar) >= Role::counting
                                  ? *kind == FunctionKind::aggregate
                                  : *kind <= FunctionKind::stable && is_deterministic(call, types);
  if (is_as_modelled) return {};
  return {kKindWordings.at(static_cast<std::size_t>(*kind)).hazard, call.text};
}

Hazard FunctionCatalog::hazard_in(const Analysis& analysis) const {
  Hazard found;
  const auto is_hazard = [&](const Node& node) {
    if (node.is(Kind::call)) found = hazard_of(node, analysis.language().types);
    return !found.empty();
  };
  if (any_node(*analysis.sites().front().node, is_hazard)) return found;
  for (const Table* table : analysis.footprint().reads) {
    if (table->form == Table::Form::view && any_node(table->definition, is_hazard))
      return {found.reason, found.culprit + ", in the view " + table->name};
  }
  return {};
}

bool FunctionCatalog::has_unmodelled_call(std::string_view statement, const Language& language) const {
  Lexer lexer(statement, language.syntax);
  for (Token last, token = lexer.next(); token.kind != TokenKind::end; last = token, token = lexer.next()) {
    if (!token.is("(")) continue;
    const std::string name = lower(last.unquoted());
    if (overloads_.contains(name) && !is_deterministic(call(name), language.types)) return true;
  }
  return false;
}

}  // namespace emifuzz::mutators::sql
