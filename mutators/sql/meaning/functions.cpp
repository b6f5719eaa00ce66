#include "mutators/sql/meaning/functions.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

namespace emifuzz::mutators::sql {
namespace {

// atan2 is left out: it shows the sign of a zero, which a value loses when it is stored. So is bit_count,
// which shows the width of an integer.
constexpr auto kNamesByRole = std::to_array<std::pair<Role, std::string_view>>({
    {Role::scalar,
     "abs coalesce ifnull nullif iif unistr_quote likely unlikely likelihood length octet_length lower "
     "upper trim ltrim rtrim typeof hex unhex quote instr replace substr substring round sign unicode "
     "char zeroblob printf format concat concat_ws like glob greatest least char_length strpos ascii "
     "reverse repeat starts_with contains suffix regexp_full_match divide xor gcd "
     "year month day dayofweek date_part date_trunc last_day"},
    {Role::math,
     "ceil ceiling floor trunc mod pow power sqrt exp ln log log2 log10 sin cos tan asin acos atan "
     "degrees radians pi"},
    {Role::date, "date time datetime julianday unixepoch strftime timediff"},
    {Role::json, "json json_extract json_type json_valid json_array_length json_remove json_patch jsonb"},
    {Role::json_builder, "json_array json_quote json_object json_set json_insert json_replace"},
    {Role::counting,
     "count median percentile_cont percentile_disc bool_and bool_or bit_and bit_or bit_xor every count_star "
     "count_if countif regr_count approx_count_distinct bitstring_agg"},
    {Role::extreme, "min max"},
    {Role::sorting,
     "quantile quantile_cont quantile_disc mad histogram histogram_exact range_agg range_intersect_agg"},
    {Role::summing, "sum total avg mean"},
    {Role::rounding,
     "stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp regr_avgx regr_avgy "
     "regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy skewness kurtosis kurtosis_pop sem "
     "product entropy "
     "approx_quantile fsum favg kahan_sum sumkahan"},
    {Role::collecting,
     "group_concat string_agg json_group_array json_group_object list listagg array_agg xmlagg json_agg "
     "json_arrayagg json_objectagg "
     "jsonb_agg json_object_agg jsonb_object_agg first last any_value arbitrary mode approx_top_k arg_min "
     "arg_max "
     "argmin argmax min_by max_by arg_min_null arg_max_null arg_min_nulls_last arg_max_nulls_last"},
    {Role::ranking, "rank dense_rank rank_dense percent_rank cume_dist"},
    {Role::positional, "row_number ntile lag lead first_value last_value nth_value"},
});

}  // namespace

std::optional<Role> role_of(std::string_view function, std::size_t arguments) {
  static const auto kRoles = [] {
    std::unordered_map<std::string_view, Role> roles;
    for (const auto& [role, names] : kNamesByRole)
      for (const auto name : std::views::split(names, ' '))
        roles.emplace(std::string_view(name.begin(), name.end()), role);
    return roles;
  }();
  const auto found = kRoles.find(function);
  if (found == kRoles.end()) return std::nullopt;
  // Without its bounds, this one takes them from the statistics that the plan has.
  if (function == "bitstring_agg" && arguments != 3) return std::nullopt;
  // Only min and max change their role with the number of arguments.
  return found->second == Role::extreme && arguments != 1 ? Role::scalar : found->second;
}

std::optional<Role> role_of(const Node& call) {
  const std::optional<Role> role = role_of(call.text, call[slot::kArguments].kids.size());
  // WITHIN GROUP makes an aggregate of a ranking function too.
  return role && call[slot::Extra::within_group].present() ? Role::sorting : role;
}

bool is_aggregate(Role role) { return role >= Role::counting && role <= Role::collecting; }

bool is_aggregate_call(const Node& node) {
  return node.is(Kind::call) && !node[slot::kOver].present() &&
         is_aggregate(role_of(node).value_or(Role::scalar));
}

bool may_return_rows(const Node& expression) {
  if (expression.is(Kind::select) || is_aggregate_call(expression)) return false;
  if (expression.is(Kind::call) && !role_of(expression)) return true;
  if (expression.is(Kind::keyword)) return mentions(expression.text, "(");
  return std::ranges::any_of(expression.kids, may_return_rows);
}

bool may_name_the_present(std::string_view literal) {
  const std::string text = lower(literal.substr(std::min(literal.find('\''), literal.size())));
  constexpr std::size_t kLongestTime = 40;
  if (text.size() > kLongestTime) return false;
  const auto is_letter = [&](std::size_t place) {
    return place < text.size() && text[place] >= 'a' && text[place] <= 'z';
  };
  return std::ranges::any_of(
      std::array<std::string_view, 4>{"now", "today", "tomorrow", "yesterday"}, [&](std::string_view word) {
        const std::size_t at = text.find(word);
        // After another word, as in 'buy now', it is prose.
        return at != std::string::npos && !is_letter(text.find_last_not_of(' ', at - 1)) &&
               !is_letter(at + word.size());
      });
}

bool is_window_call(const Node& node) { return node.is(Kind::call) && node[slot::kOver].present(); }

}  // namespace emifuzz::mutators::sql
