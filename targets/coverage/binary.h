#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::targets::coverage {

/// A basic block goes by its address in the file, which is the same wherever that is loaded.
using Blocks = std::vector<std::uint32_t>;

/// Returns a symbol as in the source: without its parameters, or the suffix of a compiler's clone such as
/// ".isra.0".
std::string plain_name(std::string_view symbol);

/// A program or a shared library in the ELF format.
class Binary {
 public:
  struct Section {
    std::uint64_t address = 0;
    std::uint64_t file_offset = 0;
    std::uint64_t size = 0;
  };

  /// Returns nothing if the path names no such file.
  static std::optional<Binary> read(const std::string& path);

  [[nodiscard]] std::string_view bytes() const;
  [[nodiscard]] std::optional<Section> section(std::string_view name) const;
  [[nodiscard]] bool imports(std::string_view symbol) const;

  /// Says whether `blocks` can find any, which needs x86-64 code with unwinding tables.
  [[nodiscard]] bool has_blocks() const;
  /// Returns the blocks in ascending order. A function with anything but instructions in it is left out
  /// whole.
  [[nodiscard]] Blocks blocks() const;

  /// Returns the name of each address's function as in the source, or an empty one where no symbol tells.
  [[nodiscard]] std::vector<std::string> functions_at(const Blocks& addresses) const;

 private:
  struct File;

  std::shared_ptr<const File> file_;
};

}  // namespace emifuzz::targets::coverage
