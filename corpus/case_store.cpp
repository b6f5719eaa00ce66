#include "corpus/case_store.h"

#include <fmt/format.h>
#include <llvm/Support/Endian.h>

#include "corpus/errors.h"
#include "corpus/formats.h"

namespace emifuzz::corpus {
namespace {

constexpr std::size_t kFeatureBytes = sizeof(Features::value_type);

std::optional<std::string> read_if_there(const Path& path) {
  try {
    return read_file(path);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}  // namespace

CaseStore::CaseStore(const Path& root, std::string_view scheme)
    : cases_(root / "corpus"),
      features_(root / "features"),
      header_(fmt::format("emifuzz features {} {}\n", kFormat, scheme)) {}

std::vector<std::string> CaseStore::names() const {
  std::vector<std::string> names;
  for (const Path& path : list_folder(cases_)) names.push_back(path.filename().string());
  return names;
}

std::optional<std::string> CaseStore::text(const std::string& name) const {
  return read_if_there(cases_ / name);
}

std::optional<Features> CaseStore::features(const std::string& name) const {
  const std::optional<std::string> bytes = read_if_there(features_ / name);
  if (!bytes || !bytes->starts_with(header_) || (bytes->size() - header_.size()) % kFeatureBytes != 0)
    return std::nullopt;
  Features features;
  for (std::size_t at = header_.size(); at < bytes->size(); at += kFeatureBytes)
    features.push_back(llvm::support::endian::read32le(&(*bytes)[at]));
  return features;
}

std::string CaseStore::add(std::string_view text, const Features& features) {
  std::string name = digest(text);
  std::string bytes = header_ + std::string(features.size() * kFeatureBytes, '\0');
  for (std::size_t i = 0; i < features.size(); ++i)
    llvm::support::endian::write32le(&bytes[header_.size() + i * kFeatureBytes], features[i]);
  make_folder(features_);
  make_folder(cases_);
  // A young campaign adds hundreds a second. A case is named by its digest, and features can be measured
  // again.
  write_file_unsynced(features_ / name, bytes);
  write_file_unsynced(cases_ / name, text);
  return name;
}

void CaseStore::add_unchecked(std::string_view text) {
  make_folder(cases_);
  write_file_unsynced(cases_ / digest(text), text);
}

void CaseStore::forget_features() { remove_folder(features_); }

void CaseStore::remove(const std::string& name) {
  std::error_code ignored;
  std::filesystem::remove(cases_ / name, ignored);
  std::filesystem::remove(features_ / name, ignored);
}

}  // namespace emifuzz::corpus
