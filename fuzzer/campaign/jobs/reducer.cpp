#include "fuzzer/campaign/jobs/reducer.h"

#include "corpus/formats.h"
#include "fuzzer/triage/backlog.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reduce.h"
#include "fuzzer/triage/releases.h"

namespace emifuzz::fuzzer::campaign {
namespace {

/// An engine that still runs does most of the work, and its time is costly to read.
constexpr double kEngineTimePerOwn = 4;
/// A target may leak.
constexpr int kMostOrders = 400;

class ReductionServer {
 public:
  ReductionServer(const Settings& settings, const corpus::Finding& first, Channel& channel)
      : settings_(settings),
        channel_(channel),
        target_(first.target),
        domain_(open_with(first.evidence.flags)) {}

  void serve(const ReductionOrder& order, double cpu_seconds_before) {
    const corpus::Finding finding = corpus::unpack(order.packed_finding);
    if (const std::optional<std::string> group = well_known_cause(finding, order)) {
      channel_.send(Message{Message::Kind::alike, *group});
      return;
    }
    const double limit = cpu_seconds_before + order.cpu_seconds;
    const double limit_with_engine = (kEngineTimePerOwn * order.cpu_seconds) + cpu_seconds_with_descendants();
    const auto should_stop = [&] {
      return cpu_seconds_so_far() > limit ||
             (engine_timer_.is_due() && cpu_seconds_with_descendants() > limit_with_engine);
    };
    const auto send_progress = [&](const corpus::Finding& so_far) {
      if (progress_timer_.is_due()) channel_.send(Message{Message::Kind::reduced, pack(so_far)});
    };
    const bool watches_blocks = settings_.domain.watches_blocks;
    corpus::Finding result = triage::reduce(
        domain_, finding,
        {.should_stop = should_stop,
         .last_attempt = finding.reduction.attempts + 1 >= triage::Backlog::kMaxAttempts,
         .on_progress = send_progress,
         .wants_suspects =
             [&](const corpus::Finding& reduced) { return watches_blocks && may_begin_group(reduced); },
         .watches_blocks = watches_blocks,
         .open_with = [&](const std::vector<std::string>& flags) { return open_with(flags); }});
    if (settings_.baseline && result.stage == corpus::Stage::reduced)
      triage::record_release(result, on_baseline(result));
    channel_.send(Message{Message::Kind::reduced, pack(result)});
  }

 private:
  [[nodiscard]] oracles::Domain open_with(const std::vector<std::string>& flags) const {
    // A finding records all of its target but the server, whose name may hold a password.
    oracles::DomainOptions given;
    if (const oracles::Option* server = settings_.system.option_for(oracles::Option::Role::server))
      given.arguments = settings_.domain.all(*server);
    return settings_.system.open(triage::replay_options(settings_.system, target_, flags, given));
  }

  /// The supervisor decides that. This goes by the groups that it has saved.
  bool may_begin_group(const corpus::Finding& reduced) {
    const std::vector<corpus::StoredFinding> alone = {{.finding = reduced}};
    if (triage::best_match(settings_.known.groups, alone).group != nullptr ||
        triage::best_match(groups_, alone).group != nullptr)
      return false;
    groups_ = triage::survey(settings_.out).groups;
    return triage::best_match(groups_, alone).group == nullptr;
  }

  triage::CaseResult on_baseline(const corpus::Finding& finding) {
    return baseline_.replay(
        triage::on_target(settings_.system, settings_.baseline.value(), finding.evidence.flags, finding));
  }

  std::optional<std::string> well_known_cause(const corpus::Finding& finding, const ReductionOrder& order) {
    std::vector<std::string> groups;
    std::vector<oracles::Clues> causes;
    for (const std::string& packed : order.well_known) {
      const corpus::Finding core = corpus::unpack(packed);
      groups.push_back(core.group);
      causes.push_back(triage::clues_of(core));
    }
    const std::optional<std::size_t> place =
        domain_.diagnoser->first_alike(triage::failure_of(finding), causes);
    // A regression may well look like an old bug.
    if (!place || (settings_.baseline && on_baseline(finding).status != triage::CaseStatus::fails))
      return std::nullopt;
    return groups[*place];
  }

  const Settings& settings_;
  Channel& channel_;
  corpus::Target target_;
  oracles::Domain domain_;
  triage::Replayer baseline_;
  std::vector<triage::Group> groups_;
  Timer progress_timer_{1};
  Timer engine_timer_{0.2};
};

}  // namespace

void serve_reductions(const Settings& settings, ReductionOrder order, Channel& channel) {
  ReductionServer server(settings, corpus::unpack(order.packed_finding), channel);
  // The flags of a compiler differ from one finding to the next.
  const bool stays = settings.system.option_for(oracles::Option::Role::flags) == nullptr;
  for (int count = 1;; ++count) {
    server.serve(order, count > 1 ? cpu_seconds_so_far() : 0);
    if (!stays || count == kMostOrders) return;
    channel.send(Message{Message::Kind::reduction_done});
    std::optional<ReductionOrder> next = channel.receive<ReductionOrder>();
    if (!next) return;
    order = std::move(*next);
  }
}

}  // namespace emifuzz::fuzzer::campaign
