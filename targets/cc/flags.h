#pragma once

#include <string_view>

#include "targets/process/words.h"

/// Sorts the words of a compiler's command line by what they are for.
namespace emifuzz::targets::cc {

using process::Words;

/// The flags that say where headers are and which macros are defined, each with its value.
Words preprocessor_flags_of(const Words& flags);

/// The other flags that a source may need for its meaning, such as -std, -fwrapv and -fno-strict-aliasing.
Words language_flags_of(const Words& flags);

/// The flags of both kinds that change the meaning even of a program that keeps to the standard.
Words meaning_of(const Words& flags);

/// The flags that let the compiler use an extension of the instruction set, such as -mavx2.
Words instruction_flags_of(const Words& flags);

/// The flags that name libraries or say how to link them. None of them makes the linker run anything.
Words link_flags_of(const Words& flags);

/// Makes the relative paths in -I and the like absolute, as commands run in a sandbox.
Words anchored(Words arguments);

/// False if the last -O flag is -O0, or if there is none.
bool optimises(const Words& flags);

}  // namespace emifuzz::targets::cc
