#include "targets/coverage/watch.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <set>
#include <span>
#include <system_error>
#include <utility>

#include "targets/coverage/breakpoints.h"

namespace emifuzz::targets::coverage {
namespace {

constexpr std::string_view kCountersSection = "__sancov_cntrs";
constexpr std::string_view kAddressesSection = "__sancov_pcs";

/// libFuzzer knows these counters too. It finds them at zero, and so keeps to the corpus that we keep.
class SanitizerCounters final : public Watch {
 public:
  SanitizerCounters(const Binary& binary, char* base)
      : base_(base),
        counters_(base + binary.section(kCountersSection)->address, binary.section(kCountersSection)->size),
        places_(reinterpret_cast<const Place*>(base + binary.section(kAddressesSection)->address)),
        reports_(counters_.size()) {
    std::ranges::fill(counters_, 0);
  }

  Blocks take(unsigned times) override {
    Blocks blocks;
    ++runs_;
    for (std::size_t index = 0; index < counters_.size(); ++index) {
      if (std::exchange(counters_[index], 0) == 0 || !stays_watched(reports_[index], times, runs_)) continue;
      ++reports_[index];
      blocks.push_back(static_cast<std::uint32_t>(places_[index].address - base_));
    }
    return blocks;
  }

  void ignore(const Blocks& blocks) override {
    const std::set<std::uint32_t> ignored(blocks.begin(), blocks.end());
    for (std::size_t index = 0; index < counters_.size(); ++index)
      if (ignored.contains(static_cast<std::uint32_t>(places_[index].address - base_)))
        reports_[index] = UINT_MAX;
  }

 private:
  /// This is an entry of SanitizerCoverage's PC table.
  struct Place {
    const char* address;
    std::uintptr_t flags;
  };

  const char* base_;
  std::span<char> counters_;
  const Place* places_;
  std::vector<unsigned> reports_;
  std::uint64_t runs_ = 0;
};

bool has_counters(const Binary& binary) {
  const auto counters = binary.section(kCountersSection);
  const auto addresses = binary.section(kAddressesSection);
  return counters && addresses && addresses->size == counters->size * 2 * sizeof(void*);
}

}  // namespace

std::string_view name_of(Method method) {
  constexpr std::array<std::string_view, 3> kNames = {"portable", "breakpoints", "sanitizer-coverage"};
  return kNames.at(static_cast<std::size_t>(method));
}

Method method_for(const std::string& library) {
  const std::optional<Binary> binary = Binary::read(library);
  if (!binary) return Method::portable;
  if (has_counters(*binary)) return Method::sanitizer_coverage;
  return binary->has_blocks() && Breakpoints::work_here() ? Method::breakpoints : Method::portable;
}

std::unique_ptr<Watch> Watch::start(const std::string& library, void* base) {
  const std::optional<Binary> binary = Binary::read(library);
  if (!binary) throw std::system_error(ENOEXEC, std::generic_category(), "cannot read " + library);
  if (has_counters(*binary)) return std::make_unique<SanitizerCounters>(*binary, static_cast<char*>(base));
  return std::make_unique<Breakpoints>(*binary, static_cast<char*>(base));
}

}  // namespace emifuzz::targets::coverage
