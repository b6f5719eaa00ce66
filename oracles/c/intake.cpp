#include "oracles/c/intake.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>

#include "mutators/c/tokens.h"

namespace emifuzz::oracles::c {
namespace {

namespace fs = std::filesystem;

class Embedder {
 public:
  explicit Embedder(const Words& flags) {
    for (std::size_t index = 0; index < flags.size(); ++index) {
      if (flags[index] == "-I" && index + 1 < flags.size()) folders_.emplace_back(flags[index + 1]);
      if (flags[index].starts_with("-I") && flags[index].size() > 2)
        folders_.emplace_back(flags[index].substr(2));
    }
  }

  std::string embed(llvm::StringRef content, const fs::path& path) {
    content.consume_front("\xEF\xBB\xBF");
    const std::string text = content.str();
    const std::vector<lang::Token> tokens = lang::tokenize(text);
    std::vector<lang::Edit> edits;
    for (std::size_t index = 2; index < tokens.size(); ++index) {
      const std::size_t start = tokens[index].directive;
      if (start != tokens[index - 2].range.begin) continue;
      const lang::Range line{start, tokens[index].range.end};
      if (!open_.empty() && tokens[index - 1].text == "pragma" && tokens[index].text == "once") {
        finished_.insert(path);
        edits.push_back({line, ""});
      }
      if (tokens[index - 1].text != "include") continue;
      const bool is_quoted = tokens[index].text.starts_with('"');
      const std::size_t begin = tokens[index].range.begin + 1;
      const std::size_t end = text.find_first_of("\">\n", begin);
      const auto header =
          end == std::string::npos ? std::nullopt : find(text.substr(begin, end - begin), is_quoted, path);
      if (!header) continue;
      const auto number = 1 + std::ranges::count(std::string_view(text).substr(0, start), '\n');
      edits.push_back({{start, end + 1}, fmt::format("{}\n#line {}\n", contents_of(*header), number)});
    }
    return lang::apply_edits(text, std::move(edits));
  }

 private:
  [[nodiscard]] std::optional<fs::path> find(const std::string& name, bool is_quoted,
                                             const fs::path& includer) const {
    std::vector<fs::path> folders = folders_;
    if (is_quoted) folders.insert(folders.begin(), includer.parent_path());
    for (const fs::path& folder : folders)
      if (std::error_code error; fs::is_regular_file(folder / name, error))
        return fs::canonical(folder / name, error);
    return std::nullopt;
  }

  /// A header that includes itself again has a guard, or could not be compiled at all.
  std::string contents_of(const fs::path& header) {
    if (finished_.contains(header) || bytes_ > lang::kLargestProgram || !open_.insert(header).second)
      return "";
    const auto file = llvm::MemoryBuffer::getFile(header.string());
    const std::string text = file ? embed((*file)->getBuffer(), header) : "#error a header cannot be read";
    bytes_ += file ? (*file)->getBufferSize() : 0;
    open_.erase(header);
    return text;
  }

  std::vector<fs::path> folders_;
  std::set<fs::path> open_;
  std::set<fs::path> finished_;
  std::size_t bytes_ = 0;
};

}  // namespace

Case self_contained(const Setup& setup, const Case& source) {
  if (source.text.size() > lang::kLargestProgram) return source;
  Case whole = source;
  if (source.text.find("include") != std::string::npos)
    whole.text = Embedder(setup.reference.language_flags()).embed(source.text, source.name);
  if (lang::runs_of(whole.text) == std::vector<lang::Run>(1) && whole.text.find("main") != std::string::npos)
    for (const lang::Run& run : setup.runs)
      whole.text += (whole.text.ends_with('\n') ? "" : "\n") + lang::to_pragma(run);
  return whole;
}

}  // namespace emifuzz::oracles::c
