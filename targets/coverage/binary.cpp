#include "targets/coverage/binary.h"

#include <algorithm>
#include <map>

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Endian.h>

#include "targets/coverage/disassembler.h"

namespace emifuzz::targets::coverage {

struct Binary::File {
  llvm::object::OwningBinary<llvm::object::ObjectFile> owner;

  [[nodiscard]] const llvm::object::ELFObjectFileBase& elf() const {
    return *llvm::cast<llvm::object::ELFObjectFileBase>(owner.getBinary());
  }
};

namespace {

/// This is version 1, with the encodings of 32 bits that every linker writes.
constexpr std::string_view kUsualIndexHeader = "\x01\x1b\x03\x3b";

std::int32_t word_at(std::string_view bytes, std::uint64_t offset) {
  return offset < bytes.size() && bytes.size() - offset >= 4
             ? static_cast<std::int32_t>(llvm::support::endian::read32le(&bytes[offset]))
             : 0;
}

}  // namespace

std::string plain_name(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('.')));
  llvm::ItaniumPartialDemangler demangler;
  if (!name.starts_with("_Z") || demangler.partialDemangle(name.c_str()) || !demangler.isFunction())
    return name;
  const std::unique_ptr<char, decltype(&std::free)> readable(demangler.getFunctionName(nullptr, nullptr),
                                                             &std::free);
  return readable ? readable.get() : name;
}

std::optional<Binary> Binary::read(const std::string& path) {
  auto owner = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(path));
  if (!owner || !owner->getBinary()->isELF()) return std::nullopt;
  Binary binary;
  binary.file_ = std::make_shared<const File>(File{std::move(*owner)});
  return binary;
}

std::string_view Binary::bytes() const { return file_->elf().getData(); }

std::optional<Binary::Section> Binary::section(std::string_view name) const {
  for (const llvm::object::ELFSectionRef candidate : file_->elf().sections())
    if (llvm::expectedToOptional(candidate.getName()) == llvm::StringRef(name))
      return Section{candidate.getAddress(), candidate.getOffset(), candidate.getSize()};
  return std::nullopt;
}

bool Binary::imports(std::string_view symbol) const {
  return llvm::any_of(file_->elf().getDynamicSymbolIterators(),
                      [&](const llvm::object::ELFSymbolRef& candidate) {
                        return llvm::expectedToOptional(candidate.getName()) == llvm::StringRef(symbol) &&
                               (llvm::expectedToOptional(candidate.getFlags()).value_or(0) &
                                llvm::object::SymbolRef::SF_Undefined) != 0;
                      });
}

bool Binary::has_blocks() const {
  const auto is_in_file = [&](const std::optional<Section>& part) {
    return part && part->file_offset + part->size <= bytes().size() &&
           part->address + part->size < UINT32_MAX;
  };
  const std::optional<Section> index = section(".eh_frame_hdr");
  return file_->elf().getEMachine() == llvm::ELF::EM_X86_64 && is_in_file(section(".text")) &&
         is_in_file(section(".eh_frame")) && is_in_file(index) &&
         bytes().substr(index->file_offset).starts_with(kUsualIndexHeader);
}

Blocks Binary::blocks() const {
  if (!has_blocks()) return {};
  // The unwinder's index has the bounds of every function, even in a stripped file. LLVM's reader of
  // .eh_frame would decode all the unwinding rules too, which for a compiler takes hundreds of megabytes.
  const Section text = *section(".text");
  const Section frames = *section(".eh_frame");
  const Section index = *section(".eh_frame_hdr");
  const std::string_view entries = bytes().substr(index.file_offset, index.size);
  const std::string_view records = bytes().substr(frames.file_offset, frames.size);
  constexpr std::size_t kFirstEntry = 12;
  constexpr std::size_t kLengthInRecord = 12;
  std::vector<FunctionCode> functions;
  for (std::size_t at = kFirstEntry; at + 8 <= entries.size(); at += 8) {
    const std::uint64_t start = index.address + word_at(entries, at);
    const std::uint64_t record = index.address + word_at(entries, at + 4) - frames.address;
    const auto length = static_cast<std::uint32_t>(word_at(records, record + kLengthInRecord));
    if (start < text.address || start + length > text.address + text.size) continue;
    functions.push_back({static_cast<std::uint32_t>(start),
                         bytes().substr(text.file_offset + (start - text.address), length)});
  }
  Blocks blocks = blocks_of(functions);
  if (!std::ranges::is_sorted(blocks)) std::ranges::sort(blocks);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  return blocks;
}

std::vector<std::string> Binary::functions_at(const Blocks& addresses) const {
  // The functions are sorted by where they end. The full table also has the functions that the loader does
  // not know.
  std::map<std::uint64_t, llvm::object::ELFSymbolRef> functions;
  for (const auto& table : {file_->elf().symbols(), file_->elf().getDynamicSymbolIterators()})
    for (const llvm::object::ELFSymbolRef& symbol : table)
      if (const auto start = llvm::expectedToOptional(symbol.getAddress());
          start && symbol.getELFType() == llvm::ELF::STT_FUNC && symbol.getSize() > 0)
        functions.emplace(*start + symbol.getSize(), symbol);
  std::vector<std::string> names;
  for (const std::uint32_t address : addresses) {
    const auto found = functions.upper_bound(address);
    const bool is_inside = found != functions.end() && found->first - found->second.getSize() <= address;
    names.push_back(is_inside ? plain_name(llvm::expectedToOptional(found->second.getName()).value_or(""))
                              : "");
  }
  return names;
}

}  // namespace emifuzz::targets::coverage
