#include "mutators/c/frontend/headers.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include "mutators/c/frontend/invocation.h"
#include "mutators/c/frontend/tokens.h"
#include "mutators/c/project.h"
#include "mutators/text.h"

namespace emifuzz::mutators::c {
namespace {

namespace fs = std::filesystem;

/// An `Inclusion` holds what the preprocessor made of one #include that it came to.
struct Inclusion {
  /// This is unset for a system header and for a missing one.
  clang::OptionalFileEntryRef header;
  /// This is invalid if a guard made the preprocessor skip the header.
  clang::FileID entered;
};

/// The key is the including file and the offset of the `#`.
using Inclusions = std::map<std::pair<clang::FileID, std::size_t>, Inclusion>;

class InclusionRecorder : public clang::PPCallbacks {
 public:
  InclusionRecorder(const clang::SourceManager& sources, Inclusions& inclusions)
      : sources_(&sources), inclusions_(&inclusions) {}

  void InclusionDirective(clang::SourceLocation hash, const clang::Token& /*keyword*/,
                          llvm::StringRef /*name*/, bool /*is_angled*/, clang::CharSourceRange /*range*/,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*folder*/,
                          llvm::StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*is_imported*/, clang::SrcMgr::CharacteristicKind kind) override {
    last_ = &(*inclusions_)[sources_->getDecomposedLoc(hash)];
    if (kind == clang::SrcMgr::C_User) last_->header = file;
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/,
                        clang::SourceLocation /*place*/) override {
    if (last_ != nullptr && reason == LexedFileChangeReason::EnterFile) last_->entered = file;
    last_ = nullptr;
  }

 private:
  const clang::SourceManager* sources_;
  Inclusions* inclusions_;
  Inclusion* last_ = nullptr;
};

bool is_pragma_once(const Directive& directive) {
  return directive.name == "pragma" && !directive.operands.empty() && directive.operands[0].text == "once";
}

/// Follows the inclusions that the preprocessor made. It also follows those in the branches that Clang did
/// not take, since another compiler may take them.
class Inliner {
 public:
  Inliner(clang::Preprocessor& preprocessor, const Inclusions& inclusions)
      : sources_(preprocessor.getSourceManager()),
        search_(preprocessor.getHeaderSearchInfo()),
        inclusions_(inclusions) {}

  /// `id` is invalid if the preprocessor did not come this way.
  std::string expand(clang::FileEntryRef file, clang::FileID id, const std::string& name) {
    const std::string text = text_of(file);
    const std::vector<Directive> directives = directives_in(tokenize(text));
    const bool is_header = !open_.empty();
    const bool is_once = std::ranges::any_of(directives, is_pragma_once);
    // Clang knows the guard only of a header that it has read.
    const bool has_guard = is_header && !is_once &&
                           (id.isValid() ? search_.isFileMultipleIncludeGuarded(file)
                                         : !directives.empty() && directives.front().name == "ifndef");
    if (has_guard || is_once) inlined_under_.emplace(&file.getFileEntry(), branches_);
    open_.push_back(&file.getFileEntry());

    std::vector<Edit> edits;
    // For each open conditional, this holds the number of edits that there were when it began.
    std::vector<std::size_t> conditionals;
    const std::size_t outer_branches = branches_.size();
    for (const Directive& directive : directives) {
      const auto resume = [&] { return line_after(directive, text, id, name); };
      if (directive.name.starts_with("if")) {
        conditionals.push_back(edits.size());
        branches_.push_back(has_guard && &directive == directives.data() ? kAlways : ++last_branch_);
      } else if ((directive.name.starts_with("el") || directive.name == "endif") && !conditionals.empty()) {
        // The lines of a header count in a branch that is skipped, but its #line directives do not.
        if (conditionals.back() != edits.size())
          edits.push_back({{directive.range.end, directive.range.end}, "\n" + resume()});
        branches_.back() = ++last_branch_;
        if (directive.name != "endif") continue;
        conditionals.pop_back();
        branches_.pop_back();
      } else if (is_header && is_pragma_once(directive)) {
        edits.push_back({directive.range, ""});
      } else if (directive.name.starts_with("include")) {
        if (const std::optional<std::string> header = header_for(directive, text, file, id))
          edits.push_back({directive.range, header->empty() ? "" : *header + "\n" + resume()});
      }
    }
    branches_.resize(outer_branches);
    open_.pop_back();

    std::string whole = apply_edits(text, std::move(edits));
    if (!is_header) return whole;
    whole = fmt::format("#line 1 {}\n{}\n", string_literal(name), whole);
    if (!is_once) return whole;
    return fmt::format("#ifndef ONCE_{0:X}\n#define ONCE_{0:X}\n{1}#endif", llvm::xxh3_64bits(text), whole);
  }

  [[nodiscard]] bool is_too_large() const { return bytes_ > kLargestProgram; }

 private:
  /// Stands for the conditional of an include guard, which does not decide whether its text has been read.
  static constexpr int kAlways = 0;

  std::string text_of(clang::FileEntryRef file) {
    const auto buffer = sources_.getMemoryBufferForFileOrNone(file);
    std::string text = (buffer ? decode_text(buffer->getBuffer()) : std::nullopt)
                           .value_or("#error this header cannot be read");
    bytes_ += text.size();
    return text;
  }

  /// Returns the length of a byte-order mark that `text_of` has taken off.
  [[nodiscard]] std::size_t offset_in(clang::FileID id, const std::string& text) const {
    return sources_.getBufferData(id).size() - text.size();
  }

  /// Returns the directive that gives the line after this one its number and its file.
  [[nodiscard]] std::string line_after(const Directive& directive, const std::string& text, clang::FileID id,
                                       const std::string& name) const {
    auto line = 1 + std::ranges::count(std::string_view(text).substr(0, directive.range.end), '\n');
    std::string file = name;
    if (id.isValid()) {
      // The file may have #line directives of its own, as generated parsers do.
      const clang::SourceLocation end =
          sources_.getComposedLoc(id, static_cast<unsigned>(offset_in(id, text) + directive.range.end));
      const clang::PresumedLoc place = sources_.getPresumedLoc(end);
      line = place.getLine();
      if (sources_.getFilename(end) != place.getFilename()) file = place.getFilename();
    }
    return fmt::format("#line {} {}", line + 1, string_literal(file));
  }

  clang::OptionalFileEntryRef look_up(const Directive& directive, const std::string& text,
                                      clang::FileEntryRef includer) {
    if (directive.name != "include" || directive.operands.empty()) return std::nullopt;
    const std::size_t begin = directive.operands.front().range.begin;
    const bool is_angled = text[begin] == '<';
    if ((!is_angled && text[begin] != '"') || directive.range.end < begin + 2) return std::nullopt;
    const std::pair<clang::OptionalFileEntryRef, clang::DirectoryEntryRef> origin(includer,
                                                                                  includer.getDir());
    const clang::OptionalFileEntryRef found =
        search_.LookupFile(text.substr(begin + 1, directive.range.end - begin - 2), {}, is_angled, nullptr,
                           nullptr, origin, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    return found && search_.getFileDirFlavor(*found) == clang::SrcMgr::C_User ? found : std::nullopt;
  }

  /// Tells whether any compiler that comes here has read this guarded header before.
  [[nodiscard]] bool is_surely_read(const clang::FileEntry* header) const {
    const auto [first, last] = inlined_under_.equal_range(header);
    return std::any_of(first, last, [&](const auto& entry) {
      return std::ranges::all_of(
          entry.second, [&](int branch) { return branch == kAlways || is_among(branch, branches_); });
    });
  }

  /// Returns the text that replaces an #include, or nothing if the line stays.
  std::optional<std::string> header_for(const Directive& directive, const std::string& text,
                                        clang::FileEntryRef includer, clang::FileID id) {
    const auto recorded = id.isValid() ? inclusions_.find({id, offset_in(id, text) + directive.range.begin})
                                       : inclusions_.end();
    const Inclusion inclusion =
        recorded != inclusions_.end() ? recorded->second : Inclusion{look_up(directive, text, includer)};
    if (!inclusion.header) return std::nullopt;
    const clang::FileEntry* header = &inclusion.header->getFileEntry();
    if (is_too_large() ||
        (inclusion.entered.isInvalid() && (is_surely_read(header) || is_among(header, open_))))
      return "";
    return expand(*inclusion.header, inclusion.entered, display_path(inclusion.header->getName().str()));
  }

  clang::SourceManager& sources_;
  clang::HeaderSearch& search_;
  const Inclusions& inclusions_;
  std::vector<const clang::FileEntry*> open_;
  /// These branches of conditionals lead to the current line. Each has a number of its own.
  std::vector<int> branches_;
  int last_branch_ = kAlways;
  /// For each header that is read only once, this holds the branches in which it has been inlined.
  std::multimap<const clang::FileEntry*, std::vector<int>> inlined_under_;
  std::size_t bytes_ = 0;
};

class ExpandAction : public clang::PreprocessOnlyAction {
 public:
  /// `result` stays unset if it would be too large.
  ExpandAction(std::string name, std::optional<std::string>& result)
      : name_(std::move(name)), result_(&result) {}

 protected:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    preprocessor.addPPCallbacks(std::make_unique<InclusionRecorder>(sources, inclusions_));
    PreprocessOnlyAction::ExecuteAction();
    Inliner inliner(preprocessor, inclusions_);
    const clang::FileID main = sources.getMainFileID();
    std::string text = inliner.expand(*sources.getFileEntryRefForID(main), main, name_);
    if (!inliner.is_too_large()) *result_ = std::move(text);
  }

 private:
  std::string name_;
  std::optional<std::string>* result_;
  Inclusions inclusions_;
};

/// Saves reading the system's headers for the many programs that include no others.
bool may_have_own_headers(const std::string& text, const ParseOptions& options) {
  const bool has_folders = std::ranges::any_of(options.flags, [](const std::string& flag) {
    return flag.starts_with("-I") || flag.starts_with("-i");
  });
  return std::ranges::any_of(directives_in(tokenize(text)), [&](const Directive& directive) {
    return directive.name.starts_with("include") && !directive.operands.empty() &&
           (has_folders || directive.operands.front().text != "<");
  });
}

}  // namespace

std::string display_path(const std::string& path) {
  std::error_code error;
  const fs::path whole = fs::weakly_canonical(path, error);
  const fs::path below = whole.lexically_relative(fs::current_path());
  if (error) return path;
  return below.empty() || *below.begin() == ".." ? whole : below;
}

std::string with_headers_inlined(const std::string& text, const std::string& path, const std::string& name,
                                 const ParseOptions& options) {
  if (!may_have_own_headers(text, options)) return text;
  // Only the system's own headers are sure to be there when a finding is replayed.
  ParseOptions plain = options;
  for (std::string& flag : plain.flags)
    for (const std::string_view option : {"-isystem", "-idirafter"})
      if (flag.starts_with(option)) flag.replace(0, option.size(), "-I");
  std::optional<std::string> result;
  // An error may be Clang's alone, and is reported once the text is parsed.
  const Diagnostics diagnostics =
      run_frontend(std::make_unique<ExpandAction>(name, result), text, fs::absolute(path), plain);
  if (result) return std::move(*result);
  throw InputError(diagnostics.error
                       ? diagnostics.error->message
                       : fmt::format("is larger than {} MiB with its headers", kLargestProgram >> 20));
}

}  // namespace emifuzz::mutators::c
