#include "targets/coverage/breakpoints.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include "targets/coverage/disassembler.h"

namespace emifuzz::targets::coverage {
namespace {

constexpr int kWritableCode = PROT_READ | PROT_WRITE | PROT_EXEC;

// A signal handler is given no context.
Breakpoints* active = nullptr;

#ifdef __x86_64__
constexpr bool kIsX86 = true;
greg_t& next_instruction(void* context) {
  return static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
}
#else
constexpr bool kIsX86 = false;
std::intptr_t& next_instruction(void* context) { return *static_cast<std::intptr_t*>(context); }
#endif

bool is_traced() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("TracerPid:")) return !line.ends_with("\t0");
  return false;
}

}  // namespace

bool Breakpoints::work_here() {
  void* page = mmap(nullptr, 1, kWritableCode, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return false;
  munmap(page, 1);
  return kIsX86 && !is_traced();
}

Breakpoints::Breakpoints(const Binary& binary, char* base)
    : base_(base), blocks_(binary.blocks()), reports_(blocks_.size()) {
  if (active != nullptr)
    throw std::system_error(EBUSY, std::generic_category(), "cannot set breakpoints twice");
  const Binary::Section text = binary.section(".text").value();
  // A library that was rebuilt since it was loaded has its instructions elsewhere.
  if (binary.bytes().substr(text.file_offset, text.size) != std::string_view(base + text.address, text.size))
    throw std::system_error(ESTALE, std::generic_category(), "the library has changed since it was loaded");
  const std::uint64_t into_page = text.address % static_cast<std::uint64_t>(getpagesize());
  if (mprotect(base + text.address - into_page, text.size + into_page, kWritableCode) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot set breakpoints; try --no-breakpoints");
  fired_.resize(blocks_.size());
  active = this;
  struct sigaction action{};
  action.sa_sigaction = on_trap;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGTRAP, &action, &previous_);
  for (const std::uint32_t block : blocks_) originals_.push_back(std::exchange(base_[block], kBreakpoint));
}

Breakpoints::~Breakpoints() {
  for (std::size_t index = 0; index < blocks_.size(); ++index) base_[blocks_[index]] = originals_[index];
  sigaction(SIGTRAP, &previous_, nullptr);
  active = nullptr;
}

bool Breakpoints::disarm(const char* place) {
  const auto found = std::ranges::lower_bound(blocks_, place - base_);
  if (found == blocks_.end() || base_ + *found != place) return false;
  const auto index = static_cast<std::uint32_t>(found - blocks_.begin());
  // Another thread may have met the same breakpoint.
  if (std::atomic_ref(base_[*found]).exchange(originals_[index]) == kBreakpoint)
    fired_[fired_count_++] = index;
  return true;
}

void Breakpoints::on_trap(int signal, siginfo_t* /*info*/, void* context) {
  if (active->disarm(reinterpret_cast<const char*>(next_instruction(context) - 1))) {
    --next_instruction(context);
    return;
  }
  sigaction(signal, &active->previous_, nullptr);
  raise(signal);
}

void Breakpoints::ignore(const Blocks& blocks) {
  for (const std::uint32_t block : blocks)
    if (const auto found = std::ranges::lower_bound(blocks_, block);
        found != blocks_.end() && *found == block)
      base_[block] = originals_[static_cast<std::size_t>(found - blocks_.begin())];
}

Blocks Breakpoints::take(unsigned times) {
  Blocks blocks;
  ++runs_;
  for (const std::uint32_t index : std::span(fired_).first(fired_count_.exchange(0))) {
    blocks.push_back(blocks_[index]);
    if (stays_watched(++reports_[index], times, runs_)) base_[blocks_[index]] = kBreakpoint;
  }
  return blocks;
}

}  // namespace emifuzz::targets::coverage
