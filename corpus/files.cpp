#include "corpus/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA1.h>

#include "corpus/errors.h"

namespace emifuzz::corpus {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinishedPrefix = ".unfinished-";

[[noreturn]] void fail_to_write(const Path& path, int error = errno) {
  throw WriteFailed(fmt::format("{}: cannot write: {}", path.string(), std::strerror(error)));
}

/// A hidden name beside `path`. Whatever has that name in the end is deleted.
class Sibling {
 public:
  explicit Sibling(const Path& path, std::string_view role = "new")
      : path_(path.parent_path() /
              fmt::format("{}{}-{}-{}", kUnfinishedPrefix, role, getpid(), path.filename().string())) {}
  Sibling(const Sibling&) = delete;
  Sibling& operator=(const Sibling&) = delete;
  ~Sibling() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

Descriptor create(const Path& path) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

void write_and_sync(const Path& path, std::string_view text, const Path& destination) {
  const Descriptor file = create(path);
  if (!file || !file.write_all(text) || fsync(file.get()) != 0) fail_to_write(destination);
}

void sync_folder(const Path& folder) {
  const Descriptor handle(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems cannot sync a folder, and the data itself is safe by now.
  if (handle) fsync(handle.get());
}

void move(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_to_write(to);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::string read_file(const Path& path) {
  const auto unreadable = [&] {
    return BadInput(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw unreadable();
  std::string text;
  std::array<char, 1 << 16> block;
  while (const ssize_t count = read(file.get(), block.data(), block.size())) {
    if (count < 0 && errno != EINTR) throw unreadable();
    if (count > 0) text.append(block.data(), static_cast<std::size_t>(count));
    if (text.size() > kMaxFileBytes)
      throw BadInput(fmt::format("{}: larger than the limit of {} MiB", path.string(), kMaxFileBytes >> 20));
  }
  return text;
}

std::vector<Path> list_folder(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error))
    if (!entry.path().filename().native().starts_with('.')) entries.push_back(entry.path());
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
    throw BadInput(fmt::format("{}: {}", folder.string(), error.message()));
  std::ranges::sort(entries, {}, [](const Path& entry) -> auto& { return entry.native(); });
  return entries;
}

void make_folder(const Path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) fail_to_write(folder, error.value());
}

void write_file(const Path& path, std::string_view text) {
  const Sibling draft(path);
  write_and_sync(draft.path(), text, path);
  move(draft.path(), path);
  sync_folder(path.parent_path());
}

void write_file_unsynced(const Path& path, std::string_view text) {
  const Sibling draft(path);
  if (const Descriptor file = create(draft.path()); !file || !file.write_all(text)) fail_to_write(path);
  move(draft.path(), path);
}

void write_folder(const Path& folder, const std::map<std::string, std::string_view>& files) {
  const Sibling draft(folder);
  make_folder(draft.path());
  for (const auto& [name, text] : files) write_and_sync(draft.path() / name, text, folder / name);
  const bool replaces = fs::exists(folder);
  if (replaces) {
    std::error_code error;
    fs::copy(folder, draft.path(),
             fs::copy_options::recursive | fs::copy_options::skip_existing | fs::copy_options::copy_symlinks,
             error);
    if (error) fail_to_write(folder, error.value());
  }
  sync_folder(draft.path());
  if (!replaces) {
    move(draft.path(), folder);
  } else if (renameat2(AT_FDCWD, draft.path().c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) != 0) {
    if (errno != EINVAL && errno != ENOSYS) fail_to_write(folder);
    // NFS cannot exchange two names. There each file is still replaced whole.
    for (const auto& [name, text] : files) move(draft.path() / name, folder / name);
  }
  sync_folder(folder.parent_path());
}

void remove_folder(const Path& folder) {
  const Sibling doomed(folder, "old");
  if (std::rename(folder.c_str(), doomed.path().c_str()) != 0 && errno != ENOENT) fail_to_write(folder);
}

void remove_unfinished_writes(const Path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored))
    if (entry.path().filename().native().starts_with(kUnfinishedPrefix)) fs::remove_all(entry, ignored);
}

std::string digest(std::string_view text) {
  return llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(text)), /*LowerCase=*/true);
}

}  // namespace emifuzz::corpus
