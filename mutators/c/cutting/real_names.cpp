#include "mutators/c/cutting/real_names.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace emifuzz::mutators::c {
namespace {

/// A user's own function is unlikely to begin like this.
constexpr std::string_view kRealPrefix = "real__";
constexpr std::size_t kLongestNamePart = 32;

/// Returns the runs of letters and digits with `joint` between them.
std::string as_identifier(llvm::StringRef text, std::string_view joint) {
  std::string result;
  for (text = text.take_front(kLongestNamePart); !(text = text.drop_until(llvm::isAlnum)).empty();
       text = text.drop_while(llvm::isAlnum))
    result.append(result.empty() ? "" : joint).append(text.take_while(llvm::isAlnum));
  return result.empty() ? "code" : result;
}

}  // namespace

std::string real_entry_name(std::string_view path) {
  namespace paths = llvm::sys::path;
  return fmt::format("{}{}_{}_", kRealPrefix, as_identifier(paths::filename(paths::parent_path(path)), ""),
                     as_identifier(paths::stem(path), "_"));
}

std::string_view real_file_of(std::string_view function) {
  return function.starts_with(kRealPrefix) ? function.substr(0, function.find("__", kRealPrefix.size())) : "";
}

bool is_scaffolding(std::string_view function) {
  return function.starts_with(kRealPrefix) || function.starts_with(kStandInName);
}

std::string real_origin_of(std::string_view function) {
  if (!function.starts_with(kRealPrefix)) return "";
  function.remove_prefix(kRealPrefix.size());
  return fmt::format("real/{}", function.substr(0, function.find('_')));
}

std::string real_file_origin_of(std::string_view function) {
  llvm::StringRef file = real_file_of(function);
  return file.consume_front(kRealPrefix) ? real_origin_of(function) + "/" + file.split('_').second.str() : "";
}

}  // namespace emifuzz::mutators::c
