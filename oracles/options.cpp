#include "oracles/options.h"

#include <algorithm>
#include <filesystem>

namespace emifuzz::oracles {

std::vector<Argument> DomainOptions::all(const Option& option) const {
  std::vector<Argument> found = arguments;
  std::erase_if(found, [&](const Argument& argument) { return argument.option != &option; });
  return found;
}

std::vector<std::string> DomainOptions::values(const Option& option) const {
  std::vector<std::string> found;
  for (Argument& argument : all(option)) found.push_back(std::move(argument.value));
  return found;
}

std::string DomainOptions::value(const Option& option) const {
  const auto found = std::ranges::find(arguments, &option, &Argument::option);
  return found == arguments.end() ? "" : found->value;
}

bool DomainOptions::has(Option::Role role) const {
  return std::ranges::any_of(arguments, [&](const Argument& given) { return given.option->role == role; });
}

void DomainOptions::drop(Option::Role role) {
  std::erase_if(arguments, [&](const Argument& given) { return given.option->role == role; });
}

DomainOptions DomainOptions::for_one_case() const {
  DomainOptions plain{release, arguments, {}, flag_sets, {}, depth, in_process, watches_blocks};
  plain.drop(Option::Role::data);
  return plain;
}

std::string absolute_path(const std::string& path) {
  std::filesystem::path result;
  // ".." stays, as it may lead out of a symbolic link.
  for (const std::filesystem::path& part : std::filesystem::absolute(path))
    if (part != ".") result /= part;
  return result;
}

std::string library_path(const std::string& library) {
  const bool is_path = library.find('/') != std::string::npos || std::filesystem::exists(library);
  return is_path ? absolute_path(library) : library;
}

}  // namespace emifuzz::oracles
