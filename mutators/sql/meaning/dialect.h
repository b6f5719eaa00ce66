#pragma once

#include <bitset>
#include <functional>
#include <string_view>
#include <vector>

#include "mutators/sql/languages/language.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/meaning/forms.h"
#include "mutators/sql/meaning/function_catalog.h"
#include "mutators/sql/meaning/functions.h"

namespace emifuzz::mutators::sql {

/// A dialect is the part of a language that one release accepts.
class Dialect {
 public:
  /// `accepts` says whether a script runs on an empty database.
  static Dialect probe(const std::function<bool(std::string_view script)>& accepts, const Language& language,
                       std::vector<Switch> switches = {}, FunctionCatalog listed = {});

  [[nodiscard]] const Language& language() const { return *language_; }
  [[nodiscard]] const Syntax& syntax() const { return language_->syntax; }
  /// A language with sorts has these in place of `functions`.
  [[nodiscard]] const std::vector<Form>& forms() const { return forms_; }
  /// These come from the engine's own list of functions, once `add_listed_forms` has been called.
  [[nodiscard]] const std::vector<Form>& listed_forms() const { return listed_forms_; }
  /// Keeps those forms that the engine accepts, and that end in no error on common values.
  void add_listed_forms(const std::vector<std::string>& texts,
                        const std::function<bool(std::string_view script)>& accepts);
  [[nodiscard]] const std::vector<const RareType*>& rare_types() const { return rare_types_; }
  [[nodiscard]] const std::vector<Switch>& switches() const { return switches_; }
  [[nodiscard]] const FunctionCatalog& function_catalog() const { return function_catalog_; }
  /// Returns what keeps a query from every relation, by the engine's word on its functions or by the
  /// analysis.
  [[nodiscard]] Hazard hazard_in(const Analysis& analysis) const;

  [[nodiscard]] bool has(Capability capability) const { return language_->has(capability); }
  [[nodiscard]] bool has(OptionalSyntax feature) const {
    return features_[static_cast<std::size_t>(feature)];
  }
  [[nodiscard]] const std::vector<Function>& functions(Role role) const {
    return functions_[static_cast<std::size_t>(role)];
  }
  /// Returns the names of the features that the language has a probe for, and this release lacks.
  [[nodiscard]] std::vector<std::string_view> missing() const;

 private:
  const Language* language_ = nullptr;
  std::vector<Form> forms_;
  std::vector<Form> listed_forms_;
  std::vector<const RareType*> rare_types_;
  std::vector<Switch> switches_;
  FunctionCatalog function_catalog_;

  std::bitset<static_cast<std::size_t>(OptionalSyntax::count)> features_;
  std::vector<std::vector<Function>> functions_{static_cast<std::size_t>(Role::positional) + 1};
};

}  // namespace emifuzz::mutators::sql
