#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace emifuzz::corpus {

using Path = std::filesystem::path;

inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

/// Closes a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// Returns false, with `errno` set, if not all bytes could be written.
  [[nodiscard]] bool write_all(std::string_view bytes) const;

 private:
  int number_;
};

/// Throws `BadInput`, also for a file of more than `kMaxFileBytes`.
std::string read_file(const Path& path);

/// Lists the entries of a folder that are not hidden, sorted. A missing folder has none.
std::vector<Path> list_folder(const Path& folder);

// These throw `WriteFailed`. Wherever they are interrupted, a reader sees the old content or the new.

void make_folder(const Path& folder);
void write_file(const Path& path, std::string_view text);
/// Does not wait for the disk, so the file's reader must be able to tell if a power cut has damaged it.
void write_file_unsynced(const Path& path, std::string_view text);
/// Writes all of `files` or none. Other files that `folder` already holds stay.
void write_folder(const Path& folder, const std::map<std::string, std::string_view>& files);
void remove_folder(const Path& folder);

/// Deletes what interrupted writes have left in `folder`.
void remove_unfinished_writes(const Path& folder);

/// Returns the SHA-1 in hexadecimal, which is how libFuzzer names the files of a corpus.
std::string digest(std::string_view text);

}  // namespace emifuzz::corpus
