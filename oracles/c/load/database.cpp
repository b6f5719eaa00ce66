#include <algorithm>
#include <filesystem>
#include <set>

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <nlohmann/json.hpp>

#include "mutators/c/frontend/headers.h"
#include "mutators/c/reduction/linking.h"
#include "oracles/c/load/load.h"

namespace emifuzz::oracles::c {
namespace {

namespace fs = std::filesystem;

struct Entry {
  fs::path file;
  fs::path output;
  Words flags;
};

/// An entry's paths go from its own folder.
Words with_absolute_paths(Words flags, const fs::path& folder) {
  for (std::size_t index = 0; index < flags.size(); ++index) {
    for (const std::string_view option :
         {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"}) {
      if (!flags[index].starts_with(option)) continue;
      const bool is_separate = flags[index] == option && index + 1 < flags.size();
      std::string& word = flags[is_separate ? ++index : index];
      const std::size_t start = is_separate ? 0 : option.size();
      // A header that is not in the folder is looked for like any other.
      if (const fs::path path = folder / word.substr(start); fs::exists(path))
        word = word.substr(0, start) + path.string();
      break;
    }
  }
  return flags;
}

std::vector<Entry> read_entries(const Case& database) {
  const auto unusable = [&](const std::string& cause) {
    return Unavailable(fmt::format("{}: is no compilation database: {}", database.name, cause));
  };
  // Clang's reader takes any YAML, recurses without a limit, and prints its complaints itself.
  try {
    constexpr int kDeepest = 64;
    std::ignore = nlohmann::json::parse(database.text, [&](int depth, auto /*event*/, auto& /*value*/) {
      if (depth > kDeepest) throw unusable("it is nested too deeply");
      return true;
    });
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();  // "[json.exception.kind.number] cause"
    throw unusable(fmt::format("it is not JSON: {:.160}", cause.substr(cause.find("] ") + 2)));
  }
  std::string error;
  auto parsed = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      database.text, error, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!parsed) throw unusable(error);

  std::vector<Entry> entries;
  const fs::path home = fs::absolute(database.name).parent_path();
  for (const clang::tooling::CompileCommand& command :
       clang::tooling::expandResponseFiles(std::move(parsed), llvm::vfs::getRealFileSystem())
           ->getAllCompileCommands()) {
    const fs::path folder = home / command.Directory;
    const Words& words = command.CommandLine;
    const auto output = std::ranges::find(words, "-o");
    entries.push_back({fs::weakly_canonical(folder / command.Filename),
                       folder / (words.end() - output > 1 ? output[1] : command.Output),
                       with_absolute_paths(words, folder)});
  }
  return entries;
}

std::ptrdiff_t common_length(const fs::path& one, const fs::path& other) {
  return std::distance(one.begin(), std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first);
}

struct Candidate {
  lang::Source source;
  /// If Clang cannot parse the source, the two lists are empty.
  bool parses = false;
  Words defined;
  Words used;
};

Candidate read_candidate(const Setup& setup, const Case& file, const Words& flags) {
  Candidate candidate{load_source(setup, file, flags, /*is_named=*/true)};
  // With a second source it is parsed as it will be when it is checked, and that tree is kept.
  const ParsedProject parsed = setup.parse_project({.sources = {candidate.source, {}}});
  if (!parsed.programs.front()) return candidate;
  return {std::move(candidate.source), true, lang::external_definitions(parsed.first()),
          lang::external_references(parsed.first())};
}

class Resolver {
 public:
  Resolver(const Setup& setup, std::vector<Entry> entries)
      : setup_(setup),
        entries_(std::move(entries)),
        candidates_(entries_.size()),
        is_taken_(entries_.size()) {}

  std::vector<lang::Source> resolve(const Candidate& first) {
    take(first);
    const auto supplies = [&](const Candidate& candidate) {
      return !std::ranges::binary_search(candidate.defined, "main") &&
             std::ranges::any_of(candidate.defined,
                                 [&](const std::string& name) { return missing_.contains(name); });
    };
    for (bool has_taken = true; has_taken;) has_taken = take_one(supplies);
    // A file that Clang cannot parse may be the one that is needed. Its own error is then the best message.
    take_one([&](const Candidate& candidate) {
      return !candidate.parses && std::ranges::any_of(missing_, [&](const std::string& name) {
        return mentions(candidate.source.text, name);
      });
    });
    return std::move(sources_);
  }

 private:
  void take(const Candidate& candidate) {
    sources_.push_back(candidate.source);
    defined_.insert(candidate.defined.begin(), candidate.defined.end());
    missing_.insert(candidate.used.begin(), candidate.used.end());
    std::erase_if(missing_, [&](const std::string& name) { return defined_.contains(name); });
  }

  /// Takes the nearest entry that `fits`. Entries are read only as they are asked about.
  template <typename Predicate>
  bool take_one(Predicate fits) {
    for (std::size_t index = 0; index < entries_.size() && !missing_.empty(); ++index) {
      const Entry& entry = entries_[index];
      if (!candidates_[index])
        candidates_[index] = read_candidate(setup_, {entry.file, read_bytes(entry.file)}, entry.flags);
      if (is_taken_[index] || !fits(*candidates_[index])) continue;
      is_taken_[index] = true;
      take(*candidates_[index]);
      return true;
    }
    return false;
  }

  const Setup& setup_;
  std::vector<Entry> entries_;
  std::vector<std::optional<Candidate>> candidates_;
  std::vector<bool> is_taken_;
  std::vector<lang::Source> sources_;
  std::set<std::string> defined_;
  std::set<std::string> missing_;
};

}  // namespace

std::vector<lang::Source> sources_from_database(const Setup& setup, const Case& database, const Case& file) {
  std::vector<Entry> entries = read_entries(database);
  const fs::path path = fs::weakly_canonical(fs::absolute(file.name));
  const auto found = std::ranges::find(entries, path, &Entry::file);
  if (found == entries.end())
    throw Unavailable(fmt::format("{}: has no entry for {}", database.name, file.name));
  const Entry own = std::move(*found);
  entries.erase(found);
  // A crash needs no other file.
  if (setup.program.is_compile_only) return {load_source(setup, file, own.flags, /*is_named=*/true)};

  std::erase_if(entries, [&](const Entry& entry) {
    return entry.file == path || (entry.file.extension() != ".c" && entry.file.extension() != ".i");
  });
  for (const Entry& entry : entries)
    if (!fs::exists(entry.file))
      throw Unavailable(
          fmt::format("{}: lists {}, which does not exist", database.name, lang::display_path(entry.file)));
  // Where several files define a name, the one that is built beside this file is likeliest to be its own.
  std::ranges::sort(entries, std::greater(), [&](const Entry& entry) {
    return std::tuple(common_length(entry.output, own.output), common_length(entry.file, own.file),
                      entry.file, entry.output);
  });
  return Resolver(setup, std::move(entries)).resolve(read_candidate(setup, file, own.flags));
}

}  // namespace emifuzz::oracles::c
