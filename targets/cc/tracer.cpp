#include "targets/cc/tracer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "targets/cc/tracer_runtime.h"
#include "targets/coverage/breakpoints.h"
#include "targets/coverage/disassembler.h"

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kImageFile = "tracer.image";
constexpr std::string_view kListFile = "tracer.list";
constexpr const char* kRuntimeFile = "tracer.so";
/// The path is relative, as the loader splits at spaces and colons.
constexpr const char* kPreload = "LD_PRELOAD=./tracer.so";

static_assert(sizeof(ImageHeader) + kImageLogCapacity * sizeof(ImageLogEntry) <= kImageCodeOffset);

bool build_runtime(const Compiler& reference, process::Sandbox& sandbox) {
  sandbox.write(kSourceFile, kTracerRuntime);
  const Words flags = {"-O1",
                       "-shared",
                       "-fPIC",
                       fmt::format("-DLOG_CAPACITY={}", kImageLogCapacity),
                       fmt::format("-DCODE_OFFSET={}", kImageCodeOffset),
                       fmt::format("-DIMAGE_FILE=\"{}\"", kImageFile),
                       fmt::format("-DLIST_FILE=\"{}\"", kListFile),
                       "-Wl,--as-needed,-z,now"};
  return reference.build(sandbox, {.flags = flags, .output = kRuntimeFile}).ok();
}

coverage::Binary read_or_fail(const std::string& path) {
  std::optional<coverage::Binary> binary = coverage::Binary::read(path);
  if (!binary || !binary->has_blocks())
    throw std::system_error(ENOEXEC, std::generic_category(), "cannot trace " + path);
  return std::move(*binary);
}

}  // namespace

std::optional<std::string> Tracer::find_optimiser(const Compiler& compiler, const Compiler& reference,
                                                  process::Sandbox& sandbox) {
  if (compiler.family() == Family::other || !coverage::Breakpoints::work_here() ||
      !build_runtime(reference, sandbox))
    return std::nullopt;
  sandbox.write(kSourceFile, "int main(void) { return 0; }\n");
  sandbox.remove(kListFile);
  if (!compiler.build(sandbox, {.links = false, .environment = {kPreload}}).ok()) return std::nullopt;
  const std::string binaries = sandbox.read(kListFile);
  // A Clang that is linked statically holds LLVM itself.
  for (const std::string_view start : {"cc1", "libLLVM", "clang"}) {
    for (const std::string_view line : process::lines_of(binaries)) {
      const std::string path(line);
      if (!std::filesystem::path(path).filename().native().starts_with(start)) continue;
      if (const auto binary = coverage::Binary::read(path); binary && binary->has_blocks()) return path;
    }
  }
  return std::nullopt;
}

Tracer::Tracer(const std::string& optimiser, unsigned times, process::Sandbox& sandbox)
    : sandbox_(sandbox), binary_(read_or_fail(optimiser)), times_(times) {
  const std::string path = fmt::format("{}/{}", sandbox.folder(), kImageFile);
  const auto fail = [&](int error) {
    sandbox.remove(kImageFile);
    throw std::system_error(error, std::generic_category(), "cannot write " + path);
  };
  struct stat status{};
  if (stat(optimiser.c_str(), &status) != 0) fail(errno);
  const coverage::Binary::Section text = *binary_.section(".text");
  const auto page = static_cast<std::uint64_t>(getpagesize());
  const std::uint64_t into_page = text.address % page;
  const ImageHeader header{status.st_dev, status.st_ino, text.address - into_page,
                           text.file_offset - into_page, (into_page + text.size + page - 1) / page * page};

  // With its room reserved, a full disk is an error here and not a signal later.
  mapped_bytes_ = kImageCodeOffset + header.size;
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  const int error = file < 0 ? errno : posix_fallocate(file, 0, static_cast<off_t>(mapped_bytes_));
  void* mapped =
      error != 0 ? MAP_FAILED : mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  const int cause = error != 0 ? error : errno;
  close(file);
  if (mapped == MAP_FAILED) fail(cause);
  image_ = static_cast<char*>(mapped);

  std::memcpy(image_, &header, sizeof header);
  binary_.bytes().copy(image_ + kImageCodeOffset, header.size, header.file_offset);
  for (const std::uint32_t block : binary_.blocks())
    image_[kImageCodeOffset + block - header.address] = coverage::kBreakpoint;
  // The pages stay in the file, and no longer count as this process's memory.
  madvise(image_, mapped_bytes_, MADV_DONTNEED);
}

Tracer::~Tracer() {
  munmap(image_, mapped_bytes_);
  sandbox_.remove(kImageFile);
}

Build Tracer::build(const Compiler& compiler, Job job) {
  job.wants_features = false;
  job.environment.emplace_back(kPreload);
  Build build = compiler.build(sandbox_, job);
  ++builds_;
  auto& header = *reinterpret_cast<ImageHeader*>(image_);
  const std::span log(reinterpret_cast<const ImageLogEntry*>(&header + 1),
                      std::min(std::exchange(header.count, 0), kImageLogCapacity));
  for (const auto& [block, function] : log) {
    // A compiler that was killed may have left an entry unfinished.
    if (block - header.address >= header.size) continue;
    build.features.push_back(block);
    if (function[0] != '\0')
      build.features_by_function[{function.data(), strnlen(function.data(), function.size())}].push_back(
          block);
    // Most blocks are dropped at their first report, and those need no count.
    if (coverage::stays_watched(1, times_, builds_) &&
        coverage::stays_watched(++times_seen_[block], times_, builds_))
      image_[kImageCodeOffset + block - header.address] = coverage::kBreakpoint;
  }
  return build;
}

}  // namespace emifuzz::targets::cc
