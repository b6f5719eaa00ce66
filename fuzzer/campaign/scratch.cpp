#include "fuzzer/campaign/scratch.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include "corpus/errors.h"

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr std::string_view kPrefix = "emifuzz-run-";
constexpr const char* kLockFile = "in-use";

}  // namespace

Scratch::Scratch() {
  const char* configured = std::getenv("TMPDIR");
  const corpus::Path parent = std::filesystem::absolute(configured && *configured ? configured : "/tmp");
  std::string pattern = parent / fmt::format("{}XXXXXX", kPrefix);
  if (mkdtemp(pattern.data()) == nullptr) {
    throw corpus::WriteFailed(
        fmt::format("{}: cannot make a temporary folder: {}", parent.string(), std::strerror(errno)));
  }
  path_ = pattern;
  lock_ = corpus::Descriptor(open((path_ / kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  flock(lock_.get(), LOCK_EX);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Scratch::remove_abandoned(const corpus::Path& path) {
  if (!path.filename().native().starts_with(kPrefix)) return;
  const corpus::Descriptor lock(open((path / kLockFile).c_str(), O_RDWR | O_CLOEXEC));
  std::error_code ignored;
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) std::filesystem::remove_all(path, ignored);
}

}  // namespace emifuzz::fuzzer::campaign
