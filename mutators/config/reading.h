#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <toml++/toml.h>

#include "mutators/config/model.h"

/// What the readers of models and specs share. All throw `std::invalid_argument` ("LINE: cause").
namespace emifuzz::mutators::config {

/// Refuses a document whose `format` this emifuzz does not read.
toml::table parse_document(std::string_view text);

[[noreturn]] void refuse(const toml::node& place, const std::string& cause);
void require_known_keys(const toml::table& table, std::initializer_list<std::string_view> known);

const toml::table& as_table(const toml::node& node, std::string_view what);
/// Returns the tables of a list, or none if there is no such key.
std::vector<const toml::table*> tables_at(const toml::table& document, std::string_view key);
std::string string_at(const toml::node& node);
/// Reads one string or a list of strings.
std::vector<std::string> strings_at(const toml::node& node);
/// Returns a string as it is, or a number in its shortest form.
std::string scalar_at(const toml::node& node);

std::size_t parameter_named(const Model& model, std::string_view name, const toml::node& place);
/// Reads a table that gives some parameters one value or a list. A missing key gives no terms.
Terms terms_at(const Model& model, const toml::table& owner, std::string_view key);
/// Reads a table with `never`, or with `if` and `then`.
void add_constraint(Model& model, const toml::table& table);

}  // namespace emifuzz::mutators::config
