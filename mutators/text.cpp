#include "mutators/text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace emifuzz::mutators {

std::optional<std::string> decode_text(std::string_view bytes) {
  const llvm::ArrayRef<char> view(bytes.data(), bytes.size());
  if (!llvm::hasUTF16ByteOrderMark(view))
    return std::string(bytes.substr(bytes.starts_with("\uFEFF") ? 3 : 0));
  std::string text;
  return llvm::convertUTF16ToUTF8String(view, text) ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace emifuzz::mutators
