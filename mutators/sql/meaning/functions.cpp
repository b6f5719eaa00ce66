#include "mutators/sql/meaning/functions.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace emifuzz::mutators::sql {
namespace {

using enum Role;

// atan2 is left out: it shows the sign of a zero, which a value loses when it is stored.
constexpr auto kFunctions = std::to_array<Function>({{"abs", "e", scalar},
                                                     {"coalesce", "ee", scalar},
                                                     {"coalesce", "eee", scalar},
                                                     {"ifnull", "ee", scalar},
                                                     {"nullif", "ee", scalar},
                                                     {"iif", "eee", scalar},
                                                     {"iif", "ee", scalar},
                                                     {"unistr_quote", "e", scalar},
                                                     {"min", "ee", scalar},
                                                     {"max", "ee", scalar},
                                                     {"min", "eee", scalar},
                                                     {"max", "eee", scalar},
                                                     {"likely", "e", scalar},
                                                     {"unlikely", "e", scalar},
                                                     {"likelihood", "eq", scalar},
                                                     {"length", "e", scalar},
                                                     {"octet_length", "e", scalar},
                                                     {"lower", "e", scalar},
                                                     {"upper", "e", scalar},
                                                     {"trim", "e", scalar},
                                                     {"trim", "ee", scalar},
                                                     {"ltrim", "e", scalar},
                                                     {"rtrim", "e", scalar},
                                                     {"rtrim", "ee", scalar},
                                                     {"typeof", "e", scalar},
                                                     {"hex", "e", scalar},
                                                     {"unhex", "e", scalar},
                                                     {"quote", "e", scalar},
                                                     {"instr", "ee", scalar},
                                                     {"replace", "eee", scalar},
                                                     {"substr", "ei", scalar},
                                                     {"substr", "eii", scalar},
                                                     {"substring", "ei", scalar},
                                                     {"round", "e", scalar},
                                                     {"round", "ei", scalar},
                                                     {"sign", "e", scalar},
                                                     {"unicode", "e", scalar},
                                                     {"char", "n", scalar},
                                                     {"zeroblob", "n", scalar},
                                                     {"printf", "fe", scalar},
                                                     {"format", "fe", scalar},
                                                     {"concat", "ee", scalar},
                                                     {"concat_ws", "eee", scalar},
                                                     {"like", "ee", scalar},
                                                     {"glob", "ee", scalar},
                                                     {"ceil", "e", math},
                                                     {"ceiling", "e", math},
                                                     {"floor", "e", math},
                                                     {"trunc", "e", math},
                                                     {"mod", "ee", math},
                                                     {"pow", "en", math},
                                                     {"power", "en", math},
                                                     {"sqrt", "e", math},
                                                     {"exp", "i", math},
                                                     {"ln", "e", math},
                                                     {"log", "e", math},
                                                     {"log2", "e", math},
                                                     {"log10", "e", math},
                                                     {"sin", "e", math},
                                                     {"cos", "e", math},
                                                     {"tan", "e", math},
                                                     {"asin", "e", math},
                                                     {"acos", "e", math},
                                                     {"atan", "e", math},

                                                     {"degrees", "e", math},
                                                     {"radians", "e", math},
                                                     {"pi", "", math},
                                                     {"date", "d", date},
                                                     {"date", "dm", date},
                                                     {"time", "d", date},
                                                     {"datetime", "d", date},
                                                     {"datetime", "dm", date},
                                                     {"julianday", "d", date},
                                                     {"unixepoch", "d", date},
                                                     {"strftime", "td", date},
                                                     {"timediff", "dd", date},
                                                     {"json", "j", json},
                                                     {"json_extract", "jp", json},
                                                     {"json_type", "j", json},
                                                     {"json_type", "jp", json},
                                                     {"json_valid", "e", json},
                                                     {"json_array_length", "j", json},
                                                     {"json_remove", "jp", json},
                                                     {"json_patch", "jj", json},
                                                     {"jsonb", "j", json},
                                                     {"json_array", "e", json_builder},
                                                     {"json_array", "ee", json_builder},
                                                     {"json_quote", "e", json_builder},
                                                     {"json_object", "ke", json_builder},
                                                     {"json_set", "jpe", json_builder},
                                                     {"json_insert", "jpe", json_builder},
                                                     {"json_replace", "jpe", json_builder},
                                                     {"count", "", counting},
                                                     {"count", "e", counting},
                                                     {"median", "r", counting},
                                                     {"percentile_cont", "rq", counting},
                                                     {"percentile_disc", "rq", counting},
                                                     {"min", "e", extreme},
                                                     {"max", "e", extreme},
                                                     {"sum", "e", summing},
                                                     {"total", "e", summing},
                                                     {"avg", "e", summing},
                                                     {"group_concat", "e", collecting},
                                                     {"group_concat", "ek", collecting},
                                                     {"string_agg", "ek", collecting},
                                                     {"json_group_array", "e", collecting},
                                                     {"json_group_object", "ke", collecting},
                                                     {"rank", "", ranking},
                                                     {"dense_rank", "", ranking},
                                                     {"percent_rank", "", ranking},
                                                     {"cume_dist", "", ranking},
                                                     {"row_number", "", positional},
                                                     {"ntile", "n", positional},
                                                     {"lag", "e", positional},
                                                     {"lag", "ene", positional},
                                                     {"lead", "e", positional},
                                                     {"lead", "en", positional},
                                                     {"first_value", "e", positional},
                                                     {"last_value", "e", positional},
                                                     {"nth_value", "en", positional}});

/// Those that only typed languages have. Their forms say what they take.
constexpr auto kTypedFunctions = std::to_array<Function>({{"greatest", "", scalar},
                                                          {"least", "", scalar},
                                                          {"char_length", "", scalar},
                                                          {"strpos", "", scalar},
                                                          {"ascii", "", scalar},
                                                          {"reverse", "", scalar},
                                                          {"repeat", "", scalar},
                                                          {"starts_with", "", scalar},
                                                          {"contains", "", scalar},
                                                          {"suffix", "", scalar},
                                                          {"regexp_matches", "", scalar},
                                                          {"regexp_full_match", "", scalar},
                                                          {"divide", "", scalar},
                                                          {"xor", "", scalar},
                                                          {"gcd", "", scalar},
                                                          {"bit_count", "", scalar},
                                                          {"year", "", scalar},
                                                          {"month", "", scalar},
                                                          {"day", "", scalar},
                                                          {"dayofweek", "", scalar},
                                                          {"date_part", "", scalar},
                                                          {"date_trunc", "", scalar},
                                                          {"last_day", "", scalar},
                                                          {"bool_and", "", counting},
                                                          {"bool_or", "", counting},
                                                          {"bit_and", "", counting},
                                                          {"bit_or", "", counting},
                                                          {"bit_xor", "", counting}});

}  // namespace

std::span<const Function> functions() { return kFunctions; }

const Function* function_of(const Node& call) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Function*> first;
    for (const Function& function : kFunctions) first.try_emplace(function.name, &function);
    for (const Function& function : kTypedFunctions) first.try_emplace(function.name, &function);
    return first;
  }();
  const auto found = kByName.find(call.text);
  const Function* first = found == kByName.end() ? nullptr : found->second;
  // Only min and max change their role with the number of arguments.
  if (call[slot::kArguments].kids.size() != 1 || (call.text != "min" && call.text != "max")) return first;
  return std::find_if(first, kFunctions.end(), [&](const Function& function) {
    return function.role == extreme && function.name == call.text;
  });
}

bool is_aggregate(Role role) { return role >= counting && role <= collecting; }

bool is_aggregate_call(const Node& node) {
  if (!node.is(Kind::call) || node[slot::kOver].present()) return false;
  const Function* function = function_of(node);
  return function != nullptr && is_aggregate(function->role);
}

bool is_window_call(const Node& node) { return node.is(Kind::call) && node[slot::kOver].present(); }

}  // namespace emifuzz::mutators::sql
