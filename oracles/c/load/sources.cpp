#include <filesystem>

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>

#include "mutators/c/frontend/headers.h"
#include "mutators/c/frontend/preprocessed.h"
#include "mutators/text.h"
#include "oracles/c/load/load.h"

namespace emifuzz::oracles::c {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestFile = 16 << 20;

/// Turns -D, -U and -include into lines of C. The flags that name folders are left in `folders`.
std::string directives_for(const Words& flags, Words& folders) {
  std::string macros;
  std::string includes;
  const Words relevant = cc::preprocessor_flags_of(flags);
  for (std::size_t index = 0; index < relevant.size(); ++index) {
    llvm::StringRef flag = relevant[index];
    const auto value_of = [&](llvm::StringRef option) -> std::optional<llvm::StringRef> {
      if (!flag.consume_front(option)) return std::nullopt;
      return flag.empty() && index + 1 < relevant.size() ? llvm::StringRef(relevant[++index]) : flag;
    };
    if (const auto definition = value_of("-D")) {
      const auto [name, body] = definition->split('=');
      macros += fmt::format("#define {} {}\n", name.str(), definition->contains('=') ? body.str() : "1");
    } else if (const auto name = value_of("-U")) {
      macros += fmt::format("#undef {}\n", name->str());
    } else if (const auto header = value_of(flag.starts_with("-imacros") ? "-imacros" : "-include")) {
      includes += fmt::format("#include \"{}\"\n", header->str());
    } else {
      folders.push_back(relevant[index]);
    }
  }
  return macros + includes;
}

bool is_cpp_name(const std::string& path) {
  return is_among(llvm::StringRef(fs::path(path).extension().native()).lower(),
                  {".cpp", ".cc", ".cxx", ".c++", ".cp", ".ii", ".hpp", ".hh", ".hxx"});
}

}  // namespace

std::string read_bytes(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > kLargestFile)
    throw Unavailable(fmt::format("{}: is larger than {} MiB", path, kLargestFile >> 20));
  if (!error) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (file) return (*file)->getBuffer().str();
    error = file.getError();
  }
  throw Unavailable(fmt::format("{}: cannot be read: {}", path, error.message()));
}

lang::Source load_source(const Setup& setup, const Case& file, const Words& flags, bool is_named) try {
  if (is_cpp_name(file.name)) throw lang::InputError(std::string(kIsCpp));
  if (file.text.size() > lang::kLargestProgram)
    throw lang::InputError(fmt::format("is larger than {} MiB", lang::kLargestProgram >> 20));
  const std::optional<std::string> content = mutators::decode_text(file.text);
  if (!content || file.text.find('\0') != std::string::npos)
    throw lang::InputError("holds NUL bytes; it is binary, or UTF-16 text");

  lang::Source source{.flags = concatenate(cc::language_flags_of(flags), cc::instruction_flags_of(flags))};
  Words folders;
  const std::string name(is_named ? lang::display_path(file.name) : lang::kOwnFileName);
  std::string text = directives_for(flags, folders);
  if (is_named) text += fmt::format("#line 1 {}\n", lang::string_literal(name));
  text += lang::from_preprocessed(*content);
  source.text = lang::with_headers_inlined(text, file.name, name,
                                           setup.parse_options(concatenate(folders, source.flags)));
  return source;
} catch (const lang::InputError& error) {
  throw Unavailable(message_at(file.name, {}, error.what()));
}

}  // namespace emifuzz::oracles::c
