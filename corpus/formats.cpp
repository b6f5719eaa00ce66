#include "corpus/formats.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <nlohmann/json.hpp>

#include "corpus/errors.h"

namespace emifuzz::corpus {

using Json = nlohmann::json;

// A target's options are stored beside its other members.
static void to_json(Json& json, const Target& target) {
  json = {{"name", target.name},
          {"version", target.version},
          {"location", target.location},
          {"build", target.build}};
  json.update(target.options);
}

static void from_json(const Json& json, Target& target) {
  target = {json.value("name", ""), json.value("version", ""), json.value("location", ""),
            json.value("build", "")};
  for (const auto& [key, value] : json.items())
    if (value.is_string() || target.options.contains(key)) value.get_to(target.options[key]);
  for (const char* key : {"name", "version", "location", "build"}) target.options.erase(key);
}

// A list of objects would take a thousand lines, so the blocks are one string of "ADDRESS:WEIGHT" in
// hexadecimal.
static void to_json(Json& json, const Clues& clues) {
  std::string blocks;
  for (const auto& [address, weight] : clues.blocks)
    blocks += fmt::format("{}{:x}:{:x}", blocks.empty() ? "" : " ", address, weight);
  json = {{"symptom", clues.symptom},
          {"cures", clues.cures},
          {"stack", clues.stack},
          {"binary", clues.binary},
          {"blocks", blocks}};
}

static void from_json(const Json& json, Clues& clues) {
  using Names = std::vector<std::string>;
  clues = {json.value("symptom", ""), json.value("cures", Names()), json.value("stack", Names()),
           json.value("binary", "")};
  const std::string blocks = json.value("blocks", "");
  for (llvm::StringRef rest = blocks; !rest.empty(); rest = rest.ltrim()) {
    WeightedBlock& block = clues.blocks.emplace_back();
    if (rest.consumeInteger(16, block.address) || !rest.consume_front(":") ||
        rest.consumeInteger(16, block.weight))
      throw std::invalid_argument("bad list of blocks");
  }
}

// A key that is absent keeps its default, so one can be added without a new format number.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Confirmation, reproduced, tries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reduction, cpu_seconds, attempts, original_bytes, complete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RelationTally, held, violated, crashed, inconclusive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KindTally, cpu_seconds, compared, new_features)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Tally, cases, refused, target_cpu_seconds, relations,
                                                tool_errors, counters, refusals, kinds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Suspect, function, score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Fact, topic, text, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ReleaseResult, version, build, fails, answer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sighting, version, build, at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Walk, model, strength, digest, rows, paired_rows, tuples,
                                                rows_run, tuples_covered)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SeedFigures, cases, checks, failures, cpu_seconds, refusal,
                                                notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CampaignState, id, target, flag_sets, relations, search,
                                                coverage, walk, seed, jobs, started_at, updated_at, scratch,
                                                wall_seconds, cpu_seconds, triage_cpu_seconds,
                                                last_feature_cpu_seconds, tally, failures, restarts,
                                                corpus_cases, features, peak_worker_bytes, seeds, seal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GroupRecord, reduced, alike, first_cpu_seconds, relations,
                                                origins, known, found_by, case_kinds, first_seen, last_seen,
                                                title, buckets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SignatureRecord, repeats, group)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sample, cpu_seconds, checks, features)

namespace {

constexpr int kMaxDepth = 32;
constexpr const char* kBytesKey = "$hex";

bool is_utf8(const std::string& text) {
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(text.data());
  return llvm::isLegalUTF8String(&begin, begin + text.size()) != 0;
}

/// JSON strings are Unicode, but a target may answer with any bytes, and a path may hold them.
void wrap_raw_bytes(Json& value) {
  if (value.is_structured()) {
    for (Json& member : value) wrap_raw_bytes(member);
  } else if (const auto* text = value.get_ptr<const std::string*>(); text != nullptr && !is_utf8(*text)) {
    value = Json::object({{kBytesKey, llvm::toHex(*text)}});
  }
}

void unwrap_raw_bytes(Json& value, int depth = 0) {
  if (!value.is_structured()) return;
  if (depth > kMaxDepth) throw std::invalid_argument("nested too deeply");
  if (value.contains(kBytesKey)) {
    std::string bytes;
    if (!llvm::tryGetFromHex(value[kBytesKey].get<std::string>(), bytes))
      throw std::invalid_argument("bad hexadecimal digits");
    value = bytes;
    return;
  }
  for (Json& member : value) unwrap_raw_bytes(member, depth + 1);
}

std::string write_document(Json document) {
  document["format"] = kFormat;
  wrap_raw_bytes(document);
  return document.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

template <typename Read>
auto read_document(std::string_view text, const std::string& origin, Read read,
                   std::string_view remedy = "") {
  try {
    Json document = Json::parse(text);
    if (const int format = document.at("format").get<int>(); format > kFormat) {
      throw BadInput(fmt::format("{}: has format {}, and this emifuzz reads up to {}; use a newer emifuzz",
                                 origin, format, kFormat));
    }
    unwrap_raw_bytes(document);
    return read(document);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();  // "[json.exception.kind.number] cause"
    throw BadInput(fmt::format("{}: damaged: {:.160}{}", origin, cause.substr(cause.find("] ") + 2), remedy));
  } catch (const std::invalid_argument& error) {
    throw BadInput(fmt::format("{}: damaged: {}{}", origin, error.what(), remedy));
  }
}

template <typename Enum, std::size_t Size>
Enum named(const std::array<std::string_view, Size>& names, const std::string& name) {
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::invalid_argument(fmt::format("unknown value '{}'", name));
  return static_cast<Enum>(found - names.begin());
}

template <typename T>
void read_optional(const Json& object, const char* key, T& into) {
  if (const auto found = object.find(key); found != object.end() && !found->is_null()) found->get_to(into);
}

/// Visits the members that may change after a finding is filed. None of them decides what runs.
void for_each_revisable_key(auto& finding, auto visit) {
  visit("group", finding.group);
  visit("title", finding.title);
  visit("bucket", finding.bucket);
  visit("former_groups", finding.former_groups);
  visit("pinned", finding.is_pinned);
  visit("clues", finding.clues);
  visit("facts", finding.facts);
  visit("releases", finding.releases);
  visit("last_seen", finding.last_seen);
}

/// Visits each member of a finding that is stored as it is, under a key that may be absent.
void for_each_optional_key(auto& finding, auto visit) {
  visit("id", finding.id);
  visit("extension", finding.extension);
  visit("steps", finding.evidence.steps);
  visit("expected", finding.evidence.expected);
  visit("actual", finding.evidence.actual);
  visit("signature", finding.evidence.signature);
  visit("cpu_seconds", finding.cpu_seconds);
  visit("found_at", finding.found_at);
  visit("confirmation", finding.confirmation);
  visit("reduction", finding.reduction);

  visit("blame", finding.blame);
  visit("shape", finding.shape);
  visit("caught_by", finding.caught_by);
  visit("found_by", finding.found_by);
  visit("case_kind", finding.case_kind);

  visit("origins", finding.origins);
  visit("suspects", finding.suspects);
  for_each_revisable_key(finding, visit);
}

Json write_finding(const Finding& finding) {
  const Evidence& evidence = finding.evidence;
  Json json = {{"kind", evidence.kind}, {"relation", evidence.relation}, {"target", finding.target}};
  json["target"]["flags"] = evidence.flags;
  json["stage"] = name_of(finding.stage);
  for_each_optional_key(finding, [&](const char* key, const auto& member) { json[key] = member; });
  for (const char* key : {"group", "found_by", "case_kind"})
    if (json[key].get_ref<const std::string&>().empty()) json[key] = nullptr;
  return json;
}

Finding read_finding(const Json& json) {
  Finding finding;
  json.at("kind").get_to(finding.evidence.kind);
  json.at("relation").get_to(finding.evidence.relation);
  json.at("target").get_to(finding.target);
  json.at("target").at("flags").get_to(finding.evidence.flags);
  finding.stage = named<Stage>(kStageNames, json.value("stage", "reduced"));
  for_each_optional_key(finding, [&](const char* key, auto& member) { read_optional(json, key, member); });
  return finding;
}

}  // namespace

std::string encode(const Manifest& manifest) {
  Json json = write_finding(manifest.finding);
  json["files"] = manifest.files;
  if (!manifest.seal.empty()) json["seal"] = manifest.seal;
  return write_document(std::move(json));
}

Manifest decode_manifest(std::string_view text, const std::string& origin) {
  return read_document(text, origin, [](const Json& json) {
    Manifest manifest{.finding = read_finding(json)};
    read_optional(json, "files", manifest.files);
    read_optional(json, "seal", manifest.seal);
    return manifest;
  });
}

std::string revise_manifest(std::string_view text, const std::string& origin, const Finding& finding) {
  Json json = read_document(text, origin, [](const Json& document) { return document; });
  for_each_revisable_key(finding, [&](const char* key, const auto& member) { json[key] = member; });
  if (finding.group.empty()) json["group"] = nullptr;
  return write_document(std::move(json));
}

std::string encode(const Mark& mark) {
  return write_document({{"state", name_of(mark.state)}, {"note", mark.note}});
}

Mark decode_mark(std::string_view text, const std::string& origin) {
  return read_document(text, origin, [](const Json& json) {
    return Mark{named<State>(kStateNames, json.at("state").get<std::string>()), json.value("note", "")};
  });
}

std::string encode(const CampaignState& state) { return write_document(state); }

CampaignState decode_campaign(std::string_view text, const std::string& origin) {
  return read_document(text, origin, [](const Json& json) {
    auto state = json.get<CampaignState>();
    if (state.target.name.empty()) throw std::invalid_argument("it names no target");
    return state;
  });
}

std::string pack(const SeedTable& seeds) {
  std::string bytes;
  Json::to_cbor(Json(seeds), bytes);
  return bytes;
}

SeedTable unpack_seeds(std::string_view bytes) { return Json::from_cbor(bytes).get<SeedTable>(); }

std::string encode(const Ledger& ledger) {
  Json json = {{"groups", ledger.groups},
               {"seeds", ledger.seeds},
               {"timeline", ledger.timeline},
               {"builds", ledger.builds}};
  // The signatures are a list, because a key could not hold raw bytes.
  Json& signatures = json["signatures"] = Json::array();
  for (const auto& [signature, record] : ledger.signatures)
    signatures.emplace_back(record)["signature"] = signature;
  return write_document(std::move(json));
}

Ledger decode_ledger(std::string_view text, const std::string& origin) {
  const auto read = [](const Json& json) {
    Ledger ledger;
    json.at("groups").get_to(ledger.groups);
    json.at("seeds").get_to(ledger.seeds);
    read_optional(json, "timeline", ledger.timeline);
    read_optional(json, "builds", ledger.builds);
    for (const Json& entry : json.at("signatures"))
      entry.get_to(ledger.signatures[entry.at("signature").get<std::string>()]);
    return ledger;
  };
  return read_document(text, origin, read, "; delete it to go on, which loses counts but no finding");
}

std::string pack(const Finding& finding) {
  Json json = write_finding(finding);
  json["first_case"] = finding.first_case;
  json["source"] = finding.evidence.source;
  json["repro"] = finding.evidence.repro;
  json["twin"] = finding.evidence.twin;
  json["is_own"] = finding.is_own;
  return write_document(std::move(json));
}

Finding unpack(std::string_view bytes) {
  return read_document(bytes, "a worker's message", [](const Json& json) {
    Finding finding = read_finding(json);
    json.at("first_case").get_to(finding.first_case);
    json.at("source").get_to(finding.evidence.source);
    json.at("repro").get_to(finding.evidence.repro);
    json.at("twin").get_to(finding.evidence.twin);
    json.at("is_own").get_to(finding.is_own);
    return finding;
  });
}

}  // namespace emifuzz::corpus
