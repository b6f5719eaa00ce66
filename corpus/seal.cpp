#include "corpus/seal.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

namespace emifuzz::corpus {
namespace {

constexpr std::size_t kKeyBytes = 32;

Path key_path() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/')
    return Path(state) / "emifuzz/key";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? Path(home) / ".local/state/emifuzz/key" : Path();
}

/// Returns an empty key if there is no whole one.
std::string read_key() {
  std::string key;
  std::ifstream(key_path()) >> key;
  return key.size() == 2 * kKeyBytes ? key : "";
}

/// The key is linked into place, so that of several campaigns that start at once all get the same one.
void make_key(const Path& path) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::string draft = path.string() + ".XXXXXX";
  const Descriptor file(mkstemp(draft.data()));
  if (!file) return;
  std::array<std::uint8_t, kKeyBytes> bytes{};
  if (getentropy(bytes.data(), bytes.size()) == 0 && file.write_all(llvm::toHex(bytes) + '\n') &&
      fsync(file.get()) == 0)
    std::filesystem::create_hard_link(draft, path, ignored);
  std::filesystem::remove(draft, ignored);
}

std::string keyed_hash(const std::string& key, std::string_view text) {
  if (key.empty()) return "";
  llvm::BLAKE3 hasher;
  hasher.update(key);
  hasher.update(llvm::StringRef(text));
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

std::string framed(std::string_view part) { return fmt::format("{}:{}", part.size(), part); }

std::string framed(const Target& target) {
  std::string text = framed(target.name) + framed(target.location);
  for (const auto& [key, value] : target.options)
    if (!value.empty()) text += framed(key) + framed(value);
  return framed(text);
}

}  // namespace

std::string sealed_text(const Finding& finding) {
  const Evidence& evidence = finding.evidence;
  // A finding that has no source of its own is read back with its first case as the source.
  std::string text = "finding" + framed(finding.target) + framed(evidence.repro) + framed(evidence.twin) +
                     framed(evidence.source.empty() ? finding.first_case : evidence.source);
  for (const auto* list : {&evidence.flags, &evidence.steps}) {
    for (const std::string& word : *list) text += framed(word);
    text += ';';
  }
  return text;
}

std::string sealed_text(const Path& root, const Target& target) {
  struct stat status{};
  stat(root.c_str(), &status);
  return fmt::format("campaign{}{}", framed(target), status.st_ino);
}

std::string seal_of(std::string_view text) {
  if (const Path path = key_path(); !path.empty() && read_key().empty()) make_key(path);
  return keyed_hash(read_key(), text);
}

bool is_seal_of(const std::string& seal, std::string_view text) {
  return !seal.empty() && seal == keyed_hash(read_key(), text);
}

}  // namespace emifuzz::corpus
