#include "fuzzer/campaign/jobs/job.h"

#include <unistd.h>

#include <csignal>

#include <gtest/gtest.h>

#include "fuzzer/triage/records.h"
#include "tests/planted/toy/toy_system.h"
#include "tests/temporary_folder.h"

namespace emifuzz::fuzzer::campaign {
namespace {

TEST(Job, AStuckWorkerThatIsStoppedDoesNotGetTheNextOneKilled) {
  const tests::TemporaryFolder folder;
  const Settings settings{.system = tests::toy_system(),
                          .domain = {.release = "1.0:hang"},
                          .out = folder / "out",
                          .seeds = {{"hang.toy", "99"}}};
  const TargetFacts facts{triage::target_of(settings.system.open(settings.domain)), "portable"};
  const Observer observer{.on_start = [](const auto&, bool) {}, .on_notice = [](const auto&) {}};
  Recorder recorder(settings, facts, observer, {[] { return 0.0; }, [] { return corpus::Tally(); }});
  Job job(settings, recorder.start().front(), recorder, [] {});
  const auto let_it_use = [&](double cpu_seconds) {
    targets::process::Child& worker = *job.children().front();
    while (usage_of(worker.pid()).own_cpu_seconds < cpu_seconds && !worker.has_exited()) usleep(10'000);
  };

  job.fuzz();
  let_it_use(3 * settings.system.stuck_cpu_seconds);
  job.poll();
  job.stop_worker();
  ASSERT_EQ(recorder.state().restarts, 0);

  // The next worker is stopped from outside, so that it cannot be stuck for a cause of its own.
  job.fuzz();
  const targets::process::Child& next = *job.children().front();
  kill(next.pid(), SIGSTOP);
  job.poll();
  job.poll();
  EXPECT_TRUE(job.is_fuzzing());
  EXPECT_EQ(recorder.state().restarts, 0);
}

}  // namespace
}  // namespace emifuzz::fuzzer::campaign
