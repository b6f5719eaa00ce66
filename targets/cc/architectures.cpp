#include "targets/cc/architectures.h"

#include <sys/utsname.h>

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "targets/process/words.h"

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kSse4Probe = R"c(__asm__("pcmpgtq %xmm0, %xmm0");)c";
constexpr std::string_view kAvx2Probe = R"c(__asm__("vpaddd %ymm0, %ymm0, %ymm0");)c";
constexpr std::string_view kAvx512Probe = R"c(__asm__("vpaddw %zmm0, %zmm0, %zmm0");)c";

Architecture x86_64() {
  return {.name = "x86_64",
          .triple = "x86_64-linux-gnu",
          .processors = "x86_64|amd64",
          .debian_name = "amd64",
          .emulator = "qemu-x86_64",
          .has_signed_char = true,
          .always_fuses = false,
          .instruction_sets = {{"-march=x86-64-v2", 6, kSse4Probe},
                               // GCC before 11 and Clang before 12 know only processors.
                               {"-march=nehalem", 1, kSse4Probe},
                               {"-march=x86-64-v3", 24, kAvx2Probe},
                               {"-march=haswell", 2, kAvx2Probe},
                               {"-march=znver3", 2},
                               {"-march=x86-64-v4", 14, kAvx512Probe},
                               {"-march=skylake-avx512", 2},
                               {"-march=icelake-server", 5},
                               {"-march=znver4", 5},
                               {"-march=znver5", 2},
                               {"-march=native", 2}},
          .tunings = {"-mprefer-vector-width=512", "-mprefer-vector-width=128", "-mtune=znver2",
                      "-mtune=znver4", "-mtune=haswell", "-mtune=icelake-server"}};
}

Architecture x86_32() {
  return {.name = "i386",
          .triple = "i686-linux-gnu",
          .processors = "i[3-6]86",
          .debian_name = "i386",
          .emulator = "qemu-i386",
          .pointer_bytes = 4,
          .has_signed_char = true,
          .arithmetic_flags = "-msse2 -mfpmath=sse",
          .always_fuses = false,
          .instruction_sets = {{"-march=nehalem", 2, kSse4Probe},
                               {"-march=haswell", 3, kAvx2Probe},
                               {"-march=skylake-avx512", 2, kAvx512Probe}},
          .tunings = {"-mtune=znver2", "-mtune=atom", "-mprefer-vector-width=128"}};
}

Architecture aarch64() {
  return {.name = "aarch64",
          .triple = "aarch64-linux-gnu",
          .processors = "aarch64|arm64",
          .debian_name = "arm64",
          .emulator = "qemu-aarch64",
          .emulated_processors = {{"max,sve-default-vector-length=32"}},
          .instruction_sets =
              {{"-march=armv8.6-a", 2, R"c(__asm__("usdot v0.4s, v0.16b, v0.16b");)c"},
               {"-march=armv8.2-a+sve", 4, R"c(__asm__("ptrue p0.b");)c"},
               {"-march=armv9-a", 8, R"c(__asm__("shadd z0.b, p0/m, z0.b, z0.b");)c"},
               {"-march=armv9-a -msve-vector-bits=256", 3,
                R"c(long n; __asm__("shadd z0.b, p0/m, z0.b, z0.b\ncntb %0" : "=r"(n)); return n != 32;)c"}},
          .tunings = {"-mtune=neoverse-v1", "-mtune=neoverse-v2", "-mtune=a64fx", "-mtune=cortex-a53"}};
}

Architecture arm() {
  return {
      .name = "arm",
      .triple = "arm-linux-gnueabihf",
      .processors = "arm(v[5-8].*)?",
      .debian_name = "armhf",
      .emulator = "qemu-arm",
      .pointer_bytes = 4,
      .instruction_sets = {{"-march=armv7-a -mfpu=neon", 3, R"c(__asm__("vadd.i32 q0, q0, q0");)c"},
                           {"-march=armv8-a -mfpu=neon-fp-armv8", 2, R"c(__asm__("vrintz.f32 q0, q0");)c"}},
      .tunings = {"-mthumb", "-marm", "-mtune=cortex-a15"}};
}

Architecture riscv64() {
  constexpr std::string_view kVectorProbe = R"c(__asm__("vsetivli zero, 1, e8, m1, ta, ma");)c";
  return {
      .name = "riscv64",
      .triple = "riscv64-linux-gnu",
      .processors = "riscv64",
      .debian_name = "riscv64",
      .emulator = "qemu-riscv64",
      // Ones in the lanes that a program must not rely on show more bugs. They are new to the emulator, so
      // only recent releases are asked for them.
      .emulated_processors = {{"rv64,v=true,vlen=256,vext_spec=v1.0,zicond=true,zvbb=true,"
                               "rvv_ta_all_1s=true,rvv_ma_all_1s=true",
                               10},
                              {"rv64,v=true,vlen=256,vext_spec=v1.0"}},
      .instruction_sets =
          {{"-march=rv64gc_zba_zbb_zbs", 2,
            R"c(__asm__("sh1add t0, t0, t0\nclz t0, t0\nbset t0, t0, t0");)c"},
           {"-march=rv64gcv", 6, kVectorProbe},
           {"-march=rv64gcv_zba_zbb_zbs", 4,
            R"c(__asm__("vsetivli zero, 1, e8, m1, ta, ma\nsh1add t0, t0, t0\nclz t0, t0\nbset t0, t0, t0");)c"},
           {"-march=rv64gcv_zvl256b -mrvv-vector-bits=zvl", 3,
            R"c(long n; __asm__("csrr %0, vlenb" : "=r"(n)); return n != 32;)c"},
           {"-march=rv64gcv_zicond_zba_zbb_zbs_zvbb", 4,
            R"c(__asm__("vsetivli zero, 1, e8, m1, ta, ma\nvclz.v v1, v2\nczero.eqz t0, t0, t0\nclz t0, t0");)c"}},
      .tunings = {"-mtune=sifive-7-series", "-mtune=generic-ooo", "-mrvv-max-lmul=m4",
                  "-mrvv-max-lmul=dynamic"}};
}

Architecture s390x() {
  return {.name = "s390x",
          .triple = "s390x-linux-gnu",
          .processors = "s390x",
          .debian_name = "s390x",
          .emulator = "qemu-s390x",
          .byte_order = std::endian::big,
          .instruction_sets = {{"-march=z13", 2, R"c(__asm__("vzero %v0");)c"},
                               {"-march=z14", 2, R"c(__asm__("vnx %v0, %v0, %v0");)c"},
                               {"-march=z15", 3, R"c(__asm__("vsld %v0, %v0, %v0, 1");)c"}}};
}

Architecture ppc64le() {
  return {.name = "ppc64le",
          .triple = "powerpc64le-linux-gnu",
          .processors = "(powerpc|ppc)64le",
          .debian_name = "ppc64el",
          .emulator = "qemu-ppc64le",
          .emulated_processors = {{"power10"}},
          .instruction_sets = {{"-mcpu=power9", 1, R"c(__asm__("vabsdub 0, 0, 0");)c"},
                               {"-mcpu=power10", 1, R"c(__asm__("vmulld 0, 0, 0");)c"}}};
}

template <typename Predicate>
const Architecture* find_architecture(Predicate matches) {
  const auto found = std::ranges::find_if(architectures(), matches);
  return found == architectures().end() ? nullptr : &*found;
}

}  // namespace

const std::vector<Architecture>& architectures() {
  static const std::vector<Architecture> kAll = {aarch64(), arm(),   x86_32(), ppc64le(),
                                                 riscv64(), s390x(), x86_64()};
  return kAll;
}

const Architecture* architecture_named(std::string_view name) {
  return find_architecture([&](const Architecture& architecture) { return architecture.name == name; });
}

const Architecture* architecture_of(std::string_view triple) {
  return find_architecture([&](const Architecture& architecture) {
    return llvm::Regex(fmt::format("^({})(-|$)", architecture.processors)).match(triple);
  });
}

const Architecture* host_architecture() {
  utsname host{};
  uname(&host);
  return architecture_of(host.machine);
}

bool is_listed_flag(std::string_view flag) {
  const auto has_it = [&](const InstructionSet& set) {
    return std::ranges::count(process::split_words(set.flags), flag) != 0;
  };
  return std::ranges::any_of(architectures(), [&](const Architecture& architecture) {
    return std::ranges::count(architecture.tunings, flag) != 0 ||
           std::ranges::any_of(architecture.instruction_sets, has_it);
  });
}

}  // namespace emifuzz::targets::cc
