#include "mutators/sql/meaning/scope.h"

#include <algorithm>

#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {
namespace {

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& other) { return same_name(other, name); });
}

Source* first_with(const std::vector<Source*>& sources, std::string_view name) {
  for (Source* source : sources)
    if (const Column* column = find_column(source->columns, name); column != nullptr && !column->hidden)
      return source;
  return nullptr;
}

}  // namespace

bool Source::is_merged(std::string_view column) const { return is_among(merged, column); }
bool Source::is_coalesced(std::string_view column) const { return is_among(coalesced, column); }

Node Binding::reference() const { return sql::column(coalesced ? "" : source->name, column->name); }

Binding Scope::resolve(std::string_view qualifier, std::string_view name) const {
  Binding fallback;
  for (const Source* source : sources) {
    if (qualifier.empty() ? source->is_merged(name) : !same_name(source->name, qualifier)) continue;
    const Column* column = find_column(source->columns, name);
    if (column == nullptr) continue;
    const Binding binding{source, column, qualifier.empty() && source->is_coalesced(name)};
    if (!column->hidden) return binding;
    fallback = binding;
  }
  return fallback;
}

std::vector<Binding> Scope::expand_star(std::string_view qualifier) const {
  std::vector<Binding> bindings;
  for (const Source* source : sources) {
    if (!qualifier.empty() && !same_name(source->name, qualifier)) continue;
    for (const Column& column : source->columns) {
      if (column.hidden || (qualifier.empty() && source->is_merged(column.name))) continue;
      bindings.push_back({source, &column, source->is_coalesced(column.name)});
    }
  }
  return bindings;
}

bool merge_columns(const std::vector<Source*>& left, const std::vector<Source*>& right, const Node& join) {
  std::vector<std::string> names;
  for (const Node& name : join[slot::kUsing].kids) names.push_back(name.text);
  if (join.text.starts_with("NATURAL")) {
    for (const Source* source : right) {
      for (const Column& column : source->columns) {
        if (!column.hidden) names.push_back(column.name);
      }
    }
  }
  const bool keeps_right = mentions(join.text, "RIGHT") || mentions(join.text, "FULL");
  const auto is_ambiguous = [](const std::vector<Source*>& side, const std::string& name) {
    std::ptrdiff_t count = 0;
    for (const Source* source : side) {
      const auto is_named = [&](const Column& column) {
        return !column.hidden && same_name(column.name, name);
      };
      if (!source->is_merged(name)) count += std::ranges::count_if(source->columns, is_named);
    }
    return count > 1;
  };
  bool clear = !join.text.starts_with("NATURAL") || first_with(left, "") == nullptr;
  for (const std::string& name : names) {
    Source* kept = first_with(left, name);
    Source* dropped = first_with(right, name);
    // SQLite names a computed column by its text, which we do not follow.
    clear &= !name.empty() && ((kept != nullptr && dropped != nullptr) || !join[slot::kUsing].present());
    if (kept == nullptr || dropped == nullptr) continue;
    clear &= !is_ambiguous(left, name) && !is_ambiguous(right, name);
    dropped->merged.push_back(name);
    if (keeps_right) kept->coalesced.push_back(name);
  }
  return clear;
}

}  // namespace emifuzz::mutators::sql
