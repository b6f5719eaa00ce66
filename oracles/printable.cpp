#include "oracles/printable.h"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace emifuzz::oracles {

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto* begin = reinterpret_cast<const llvm::UTF8*>(text.data());
    const llvm::UTF8* end = begin;
    llvm::UTF32 code = *begin;
    const bool is_wide =
        code >= 0x80 && llvm::convertUTF8Sequence(&end, begin + text.size(), &code, llvm::strictConversion) ==
                            llvm::conversionOK;
    const std::size_t length = is_wide ? static_cast<std::size_t>(end - begin) : 1;
    if (is_wide ? llvm::sys::unicode::isPrintable(static_cast<int>(code))
                : (*begin >= ' ' && *begin <= '~') || *begin == '\n' || *begin == '\t') {
      shown += text.substr(0, length);
    } else if (is_wide) {
      shown += code > 0xffff ? fmt::format("\\U{:08x}", code) : fmt::format("\\u{:04x}", code);
    } else {
      shown += fmt::format("\\x{:02x}", *begin);
    }
    text.remove_prefix(length);
  }
  return shown;
}

}  // namespace emifuzz::oracles
