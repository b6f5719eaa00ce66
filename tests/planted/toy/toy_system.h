#pragma once

#include "oracles/system.h"

namespace emifuzz::tests {

/// A system whose cases are lists of numbers, one on each line, and whose bugs are chosen with
/// `--lib VERSION:BUG,BUG`:
///
///   wrong      13 gives a wrong result, and so does 77, for another cause
///   raw        the wrong result is no valid UTF-8
///   crash      66 crashes the engine
///   hang       99 makes it spin
///   once       42 crashes it, but only when it runs in the caller's process
///   flaky      55 gives a wrong result, but never when it is replayed
///   fitful     every other case holds, whatever the other bugs
///   assert     88 aborts the oracle itself
///   undecided  every check is inconclusive
///   broken     every check is a tool error
///   patchy     21 is a tool error
///   diskless   opening it fails, by a fault of the environment
///   lto        a failure gets the flag -flto, without which it does not replay
///   picky      every case is refused under -flto
///   masked     shrinking drops the flag -g, with which a reduced case does not replay
///   hopeless   every check is violated
///   blind      the self-test's mismatch goes unnoticed
///   leak       every case costs a worker 32 MiB for good
///   endless    shrinking goes on until it is stopped
///   orphan     every domain leaves a process behind
///
/// A negative number goes through no relation.
oracles::System toy_system();

}  // namespace emifuzz::tests
