#pragma once

#include <functional>
#include <memory>

#include "targets/sql/engine.h"

namespace emifuzz::targets::sql {

/// The engine that this makes must call `on_progress` now and then while a statement runs.
using EngineFactory = std::function<std::unique_ptr<Engine>(std::function<void()> on_progress)>;

/// Unless it is `in_process`, the engine runs in a child process, so that its crash or hang is a result. The
/// next call then finds an empty database. `library` is the loaded file whose frames describe a crash.
/// An exception of the engine, or its death for lack of memory, is thrown as a `std::runtime_error`.
std::unique_ptr<Engine> open_engine(EngineFactory factory, std::string library, bool in_process);

}  // namespace emifuzz::targets::sql
