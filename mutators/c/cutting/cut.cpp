#include "mutators/c/cutting/cut.h"

#include <memory>

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>

#include "mutators/c/cutting/copier.h"
#include "mutators/c/cutting/entry.h"
#include "mutators/c/cutting/real_names.h"
#include "mutators/c/frontend/invocation.h"

namespace emifuzz::mutators::c {
namespace {

/// A file that a macro fills with hundreds of like functions must not crowd out the other files.
constexpr std::size_t kMostFunctionsOfFile = 24;
constexpr std::size_t kLongestCut = 5000;

class CutAction : public clang::SyntaxOnlyAction {
 public:
  CutAction(CutFile& result, std::string entry, bool is_portable)
      : result_(&result), entry_(std::move(entry)), is_portable_(is_portable) {}

 protected:
  void ExecuteAction() override {
    SyntaxOnlyAction::ExecuteAction();
    clang::ASTContext& context = getCompilerInstance().getASTContext();
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function == nullptr || !function->doesThisDeclarationHaveABody() ||
          context.getSourceManager().isInSystemHeader(function->getLocation()))
        continue;
      try {
        result_->functions.push_back(cut(context, *function));
      } catch (const Unfit& unfit) {
        ++result_->left[unfit.what()];
      }
    }
    thin_out();
  }

 private:
  [[nodiscard]] CutFunction cut(clang::ASTContext& context, const clang::FunctionDecl& function) const {
    // Only a first copy shows how long the arrays and loops are.
    const Scale scale = Copier(context, function, {}, is_portable_).fitting_scale();
    Copier copier(context, function, scale, is_portable_);
    add_entry(copier, entry_);
    CutFunction copy = copier.take();
    if (copy.text.size() > kLongestCut) throw Unfit("too long");
    return copy;
  }

  void thin_out() {
    std::vector<CutFunction>& all = result_->functions;
    if (all.size() <= kMostFunctionsOfFile) return;
    for (std::size_t index = 1; index < kMostFunctionsOfFile; ++index)
      std::swap(all[index], all[index * all.size() / kMostFunctionsOfFile]);
    result_->left["one of many in its file"] += static_cast<int>(all.size() - kMostFunctionsOfFile);
    all.resize(kMostFunctionsOfFile);
  }

  CutFile* result_;
  std::string entry_;
  bool is_portable_;
};

}  // namespace

CutFile cut_functions(const std::string& text, const std::string& path, const ParseOptions& options,
                      bool is_portable) {
  ParseOptions lenient = options;
  // Old code does not parse as C23, and Clang does not know `noipa`.
  lenient.flags.insert(lenient.flags.end(),
                       {"-std=gnu17", "-w", "-ferror-limit=0", "-Dnoipa=noinline", "-D__noipa__=noinline"});
  CutFile result;
  run_frontend(std::make_unique<CutAction>(result, real_entry_name(path), is_portable), text,
               "/emifuzz/case.c", lenient);
  return result;
}

}  // namespace emifuzz::mutators::c
