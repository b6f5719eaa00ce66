#include "mutators/c/frontend/parse.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/core.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/thread.h>

#include "mutators/c/frontend/export.h"
#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr unsigned kStackBytes = 128 << 20;
constexpr const char* kFileName = "/emifuzz/case.c";

/// Undefined behaviour that Clang may fold away before a sanitizer sees it, or that none looks for.
constexpr std::array<std::string_view, 9> kHazardWarnings = {
    "unsequenced",      "shift-count-overflow", "shift-count-negative",
    "shift-overflow",   "shift-sign-overflow",  "division-by-zero",
    "integer-overflow", "shift-negative-value", "format-insufficient-args"};

constexpr std::array<std::string_view, 14> kUntidyWarnings = {"return-type",
                                                              "uninitialized",
                                                              "sometimes-uninitialized",
                                                              "implicit-function-declaration",
                                                              "implicit-int",
                                                              "int-conversion",
                                                              "incompatible-pointer-types",
                                                              "incompatible-library-redeclaration",
                                                              "pointer-to-int-cast",
                                                              "pointer-integer-compare",
                                                              "array-bounds",
                                                              "excess-initializers",
                                                              "deprecated-non-prototype",
                                                              "format"};

struct Warning {
  std::size_t offset;
  int line;
  std::string message;
};

struct Listener : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level < clang::DiagnosticsEngine::Warning) return;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    Warning warning{kNone, 0, message.str().str()};
    if (info.hasSourceManager() && info.getLocation().isValid()) {
      const clang::SourceManager& sources = info.getSourceManager();
      const clang::SourceLocation place = sources.getExpansionLoc(info.getLocation());
      if (sources.isWrittenInMainFile(place)) {
        warning.offset = sources.getFileOffset(place);
        warning.line = static_cast<int>(sources.getPresumedLineNumber(place));
      }
    }
    const std::string_view option = clang::DiagnosticIDs::getWarningOptionForDiag(info.getID());
    if (level >= clang::DiagnosticsEngine::Error) {
      if (!error) error = std::move(warning);
    } else if (std::ranges::count(kHazardWarnings, option) != 0) {
      hazards.push_back(std::move(warning));
    } else if (std::ranges::count(kUntidyWarnings, option) != 0) {
      is_untidy = true;
    }
  }

  std::optional<Warning> error;
  std::vector<Warning> hazards;
  bool is_untidy = false;
};

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(Program& program, Listener& listener) : program_(&program), listener_(&listener) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!listener_->error && !export_tree(context, *program_))
      listener_->error = {kNone, 0, fmt::format("nested more than {} levels deep", kDeepestNesting)};
  }

 private:
  Program* program_;
  Listener* listener_;
};

class Action : public clang::ASTFrontendAction {
 public:
  explicit Action(std::unique_ptr<Consumer> consumer) : consumer_(std::move(consumer)) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::move(consumer_);
  }

 private:
  std::unique_ptr<Consumer> consumer_;
};

NodeId innermost_node_at(const Program& program, std::size_t offset) {
  NodeId found = kNone;
  for (const NodeId id : program.all())
    if (program[id].range.contains(offset)) found = id;
  return found;
}

/// Clang's parser recurses without a limit on chains of operators, casts, labels or `else if`, and would
/// overflow our stack. It limits the nesting of brackets itself.
bool has_endless_chain(const std::string& text) {
  constexpr int kMostLinks = 4000;
  std::vector<int> links = {0};
  int total = 0;
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view token = tokens[index].text;
    if (tokens[index].directive != kNone || tokens[index].kind == TokenKind::quoted) continue;
    if (token == "(" || token == "[" || token == "{") {
      links.push_back(0);
      continue;
    }
    if ((token == ")" || token == "]" || token == "}") && links.size() > 1) {
      total -= links.back();
      links.pop_back();
    }
    const bool goes_on = index + 1 < tokens.size() && tokens[index + 1].text == "else";
    if ((token == ";" || token == "," || token == "}") && !goes_on) {
      total -= std::exchange(links.back(), 0);
    } else {
      ++links.back();
      if (++total > kMostLinks) return true;
    }
  }
  return false;
}

}  // namespace

Parsed parse(std::string text, const ParseOptions& options) {
  if (text.size() > kLargestProgram)
    return {.error = fmt::format("larger than {} MiB", kLargestProgram >> 20)};
  if (text.find('\0') != std::string::npos) return {.error = "holds NUL bytes; it is binary, or UTF-16 text"};
  if (has_endless_chain(text)) return {.error = "a statement is too long or nested too deeply"};
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  Program program{.text = std::move(text)};
  for (const char* sign : {"__LINE__", "__COUNTER__", "undef", "pop_macro", "include \""})
    if (program.text.find(sign) != std::string::npos) program.has_shifting_macros = true;

  std::vector<std::string> command = {options.clang,         "-fsyntax-only",   "-fno-caret-diagnostics",
                                      "-fno-spell-checking", "-Wuninitialized", "-Wshift-sign-overflow"};
  command.insert(command.end(), options.flags.begin(), options.flags.end());
  command.emplace_back(kFileName);
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  disk->pushOverlay(memory);
  memory->addFile(kFileName, 0, llvm::MemoryBuffer::getMemBuffer(program.text));
  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), disk);

  Listener listener;
  clang::tooling::ToolInvocation invocation(
      std::move(command), std::make_unique<Action>(std::make_unique<Consumer>(program, listener)),
      files.get());
  invocation.setDiagnosticConsumer(&listener);
  // Each level of nesting costs the parser several kilobytes of stack.
  bool ran = false;
  llvm::thread(std::optional(kStackBytes), [&] { ran = invocation.run(); }).join();
  if (listener.error) return {.error = listener.error->message, .error_line = listener.error->line};
  if (!ran) return {.error = "Clang's front end did not run"};

  program.is_untidy = listener.is_untidy;
  for (Warning& warning : listener.hazards)
    program.hazards.push_back({warning.line, "undefined behaviour: " + warning.message,
                               innermost_node_at(program, warning.offset)});
  return {.program = std::move(program)};
}

}  // namespace emifuzz::mutators::c
