#include "targets/cc/opcodes.h"

#include <memory>
#include <mutex>

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/TargetSelect.h>

namespace emifuzz::targets::cc {
namespace {

const llvm::Target* llvm_target_for(const std::string& triple) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllDisassemblers();
  });
  std::string error;
  return llvm::TargetRegistry::lookupTarget(triple, error);
}

/// A file for AArch64 does not say which extensions it uses.
std::string extensions_of(const llvm::object::ObjectFile& object) {
  if (object.getArch() == llvm::Triple::aarch64) return "+all";
  return llvm::expectedToOptional(object.getFeatures()).value_or(llvm::SubtargetFeatures()).getString();
}

llvm::StringRef code_of(const llvm::object::ELFSymbolRef& symbol) {
  const auto address = llvm::expectedToOptional(symbol.getAddress());
  const auto section = llvm::expectedToOptional(symbol.getSection());
  if (!address || !section || *section == symbol.getObject()->section_end()) return {};
  return llvm::expectedToOptional((*section)->getContents())
      .value_or("")
      .substr(*address - (*section)->getAddress(), symbol.getSize());
}

void decode(const llvm::MCDisassembler& decoder, llvm::StringRef code, Opcodes& opcodes) {
  for (std::uint64_t at = 0, size = 0; at < code.size(); at += size) {
    llvm::MCInst instruction;
    if (decoder.getInstruction(instruction, size, llvm::arrayRefFromStringRef(code.substr(at)), at,
                               llvm::nulls()) != llvm::MCDisassembler::Success)
      return;
    opcodes.push_back(instruction.getOpcode());
  }
}

}  // namespace

std::map<std::string, Opcodes> opcodes_by_function(std::string_view file,
                                                   const std::function<bool(std::string_view name)>& wanted) {
  const auto object =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(file, "")));
  const auto* elf = object ? llvm::dyn_cast<llvm::object::ELFObjectFileBase>(object->get()) : nullptr;
  if (elf == nullptr) return {};
  const llvm::Triple triple = elf->makeTriple();
  const llvm::Target* target = llvm_target_for(triple.str());
  if (target == nullptr) return {};
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target->createMCRegInfo(triple.str()));
  const std::unique_ptr<llvm::MCAsmInfo> syntax(target->createMCAsmInfo(*registers, triple.str(), {}));
  const std::unique_ptr<llvm::MCSubtargetInfo> processor(
      target->createMCSubtargetInfo(triple.str(), elf->tryGetCPUName().value_or(""), extensions_of(*elf)));
  llvm::MCContext context(triple, syntax.get(), registers.get(), processor.get());
  const std::unique_ptr<llvm::MCDisassembler> decoder(target->createMCDisassembler(*processor, context));
  if (!decoder) return {};

  std::map<std::string, Opcodes> functions;
  for (const llvm::object::ELFSymbolRef& symbol : elf->symbols()) {
    const llvm::StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("").split('.').first;
    if (symbol.getELFType() == llvm::ELF::STT_FUNC && wanted(name))
      decode(*decoder, code_of(symbol), functions[name.str()]);
  }
  return functions;
}

}  // namespace emifuzz::targets::cc
