#include "mutators/sql/meaning/function_catalog.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/meaning/functions.h"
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
    {"macro", "a function or macro whose definition may leave the engine a choice"},
    {"stable", "a function that depends on the session or the clock"},
    {"aggregate", "an aggregate or window function that emifuzz does not model"},
    {"table", "a table function that emifuzz does not model"},
    {"state", "a table function that reads more than its arguments"},
    {"volatile", kVolatile},
    {"writing", kWriting},
    {"user", "a user-defined function"},
});

Hazard hazard_for(FunctionKind kind, const std::string& name) {
  return {kKindWordings.at(static_cast<std::size_t>(kind)).hazard, name};
}

/// Returns the names, in lower case, that a parenthesis follows.
std::vector<std::string> called_names(std::span<const Token> tokens) {
  std::vector<std::string> names;
  for (std::size_t each = 1; each < tokens.size(); ++each)
    if (tokens[each].is("(") && tokens[each - 1].is_name())
      names.push_back(lower(tokens[each - 1].unquoted()));
  return names;
}

/// Judges the calls of one query by the engine's functions and the user's.
class CallJudge {
 public:
  CallJudge(const FunctionCatalog& own, const Catalog& catalog)
      : own_(own), users_(catalog.functions()), language_(catalog.language()) {}

  Hazard of(const Node& node) {
    if (is_opaque(node))
      return of_text(tokens_of(opaque_text(node), language_.syntax), node.is(Kind::opaque));
    if (node.is(Kind::binary) || node.is(Kind::in_query))
      return of_operator(node.text.substr(0, node.text.find(' ')));
    if (!node.is(Kind::call) && !node.is(Kind::table_call)) return {};
    // The analysis knows all the table functions of an engine with affinities.
    if (node.is(Kind::table_call) && !has_sorts()) return {};
    const bool has_count =
        !std::ranges::any_of(node[0].kids, is_opaque) && !node[slot::Extra::within_group].present();
    return of_name(lower(node.text),
                   {has_count ? std::optional(std::ssize(node[0].kids)) : std::nullopt,
                    node.is(Kind::table_call), node.is(Kind::call) && role_of(node) >= Role::counting});
  }

  /// PostgreSQL takes `t.f` for `f(t)` if the table has no such column.
  Hazard of_attribute(const Site& site) {
    const Node& node = *site.node;
    if (!has_sorts() || !node.is(Kind::column) || site.scope == nullptr || site.binding.source != nullptr)
      return {};
    const auto lacks_it = [&](const Source* source) {
      return !source->is_open && !node.label.empty() && same_name(source->name, node.label);
    };
    return std::ranges::any_of(site.scope->sources, lacks_it) ? of_name(lower(node.text), {.arguments = 1})
                                                              : Hazard();
  }

 private:
  struct Use {
    std::optional<std::int64_t> arguments;
    /// This is not set if the use may stand in FROM or elsewhere.
    std::optional<bool> is_in_from;
    /// The analysis takes it for an aggregate or a window function, and demands what that needs.
    bool is_aggregate = false;
  };

  [[nodiscard]] bool has_sorts() const { return language_.types.model == TypeModel::sorts; }

  Hazard of_operator(const std::string& symbol) {
    return users_.has(symbol) ? of_name(symbol, {}) : Hazard();
  }

  /// The aggregates of an opaque query have an obligation of their own. Those of an expression are trees.
  Hazard of_text(std::span<const Token> tokens, bool is_expression) {
    for (const Token& token : tokens)
      if (Hazard hazard = token.kind == TokenKind::symbol ? of_operator(std::string(token.text)) : Hazard();
          !hazard.empty())
        return hazard;
    for (const std::string& name : called_names(tokens)) {
      if (is_reserved(name, language_.syntax) && !own_.has(name)) continue;
      const Use use{.is_in_from = is_expression ? std::optional(false) : std::nullopt,
                    .is_aggregate = !is_expression && role_of(name, 1) >= Role::counting};
      if (Hazard hazard = of_name(name, use); !hazard.empty()) return hazard;
    }
    return {};
  }

  /// Returns the overloads that fit a use best.
  [[nodiscard]] std::vector<const FunctionCatalog::Overload*> overloads_for(const std::string& name,
                                                                            const Use& use) const {
    std::vector<const FunctionCatalog::Overload*> all;
    for (const FunctionCatalog* catalog : {&own_, &users_})
      for (auto [each, end] = catalog->overloads_of(name); each != end; ++each) all.push_back(&each->second);
    const auto prefer = [&](const auto& fits) {
      const bool is_any = std::ranges::any_of(all, fits);
      if (is_any) std::erase_if(all, std::not_fn(fits));
      return is_any;
    };
    prefer([&](const auto* each) {
      return (each->kind == FunctionKind::table || each->kind == FunctionKind::table_of_state) ==
             use.is_in_from;
    });
    // With sorts, the types of the arguments may choose a variadic overload over one with their number.
    const auto has_count = [&](const auto* each) {
      return each->arguments == use.arguments || (each->arguments < 0 && has_sorts());
    };
    if (use.arguments && !prefer(has_count)) prefer([](const auto* each) { return each->arguments < 0; });
    return all;
  }

  Hazard of_name(const std::string& name, const Use& use) {
    const bool is_modelled = is_deterministic(call(name), language_.types);
    if (is_modelled && users_.has(name)) return hazard_for(FunctionKind::user_defined, name);
    const std::vector<const FunctionCatalog::Overload*> overloads = overloads_for(name, use);
    // What an engine accepts and does not list is part of its syntax, as EXTRACT is.
    const bool lists_all = !own_.empty() && language_.known_functions.empty();
    if (!lists_all && !is_modelled && (overloads.empty() || own_.empty()))
      return hazard_for(FunctionKind::scalar, name);
    if (overloads.empty() && lists_all && !use.is_aggregate && role_of(name, 1) >= Role::counting)
      return hazard_for(FunctionKind::aggregate, name);
    for (const FunctionCatalog::Overload* overload : overloads) {
      const FunctionKind kind = overload->kind;
      // A modelled function is stable only for types that have no sort, or by settings that both sides share.
      const bool is_decided =
          use.is_aggregate ? kind == FunctionKind::aggregate
          : is_modelled    ? kind <= FunctionKind::stable
                           : has_sorts() && (kind == FunctionKind::scalar || kind == FunctionKind::table ||
                                          (kind == FunctionKind::macro && is_pure(overload->definition)));
      if (!is_decided) return hazard_for(kind, name);
    }
    return {};
  }

  /// Says whether a definition reads no table and no clock, and calls only functions that do neither.
  bool is_pure(const std::string& definition) {
    constexpr int kMostDefinitions = 200;
    const std::vector<Token> tokens = tokens_of(definition, language_.syntax);
    const auto is_impure = [&](const Token& token) {
      return token.is_any({"FROM", "TABLE", "VALUES", "UNION", "OVER", "EXECUTE", "PERFORM", "INSERT",
                           "UPDATE", "DELETE"}) ||
             (token.kind == TokenKind::string && may_name_the_present(token.text)) ||
             std::ranges::any_of(language_.unstable_words,
                                 [&](std::string_view word) { return token.is(word); });
    };
    // The count also ends a recursion.
    return ++definitions_ < kMostDefinitions && std::ranges::none_of(tokens, is_impure) &&
           of_text(tokens, /*is_expression=*/true).empty();
  }

  const FunctionCatalog& own_;
  const FunctionCatalog& users_;
  const Language& language_;
  int definitions_ = 0;
};

}  // namespace

void FunctionCatalog::add(std::string_view name, std::string_view kind, std::int64_t arguments,
                          std::string definition) {
  const auto* wording = std::ranges::find(kKindWordings, kind, &KindWording::name);
  if (wording != kKindWordings.end())
    overloads_.emplace(lower(name), Overload{static_cast<FunctionKind>(wording - kKindWordings.begin()),
                                             arguments, std::move(definition)});
}

Hazard FunctionCatalog::hazard_in(const Analysis& analysis) const {
  CallJudge judge(*this, analysis.catalog());
  Hazard found;
  const auto is_hazard = [&](const Node& node) {
    found = judge.of(node);
    return !found.empty();
  };
  if (any_node(*analysis.sites().front().node, is_hazard)) return found;
  for (const Site& site : analysis.sites())
    if (found = judge.of_attribute(site); !found.empty()) return found;
  // DuckDB lets a generated column be volatile, and computes it at each reading.
  const auto generates_by_chance = [&](const Node& node) {
    return node.is(Kind::generated) && any_node(node, is_hazard);
  };
  for (const Table* table : analysis.footprint().reads) {
    if (table->form == Table::Form::view && any_node(table->definition, is_hazard))
      return {found.reason, found.culprit + ", in the view " + table->name};
    if (analysis.has_sorts() && any_node(table->definition, generates_by_chance))
      return {found.reason, found.culprit + ", in a generated column of " + table->name};
  }
  return {};
}

bool FunctionCatalog::has_unmodelled_call(std::string_view statement, const Language& language) const {
  return std::ranges::any_of(
      called_names(tokens_of(statement, language.syntax)),
      [&](const std::string& name) { return has(name) && !is_deterministic(call(name), language.types); });
}

std::string FunctionCatalog::writing_call_in(std::string_view statement, const Syntax& syntax) const {
  for (const std::string& name : called_names(tokens_of(statement, syntax)))
    for (auto [each, end] = overloads_of(name); each != end; ++each)
      if (each->second.kind == FunctionKind::writing) return name;
  return "";
}

}  // namespace emifuzz::mutators::sql
