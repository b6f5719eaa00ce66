#pragma once

#include "targets/process/words.h"

/// These functions sort the words of a compiler's command line by what they are for.
namespace emifuzz::targets::cc {

using process::concatenate;
using process::Words;

/// Returns each option together with the words that are its value, such as {"--param", "x=0"}. Any words
/// before the first option, which name the compiler, are one entry too.
std::vector<Words> options_in(const Words& words);

/// Returns the flags that say where headers are and which macros are defined, each with its value.
Words preprocessor_flags_of(const Words& flags);

/// Returns the other flags that a source may need for its meaning, such as -std and -fno-strict-aliasing.
Words language_flags_of(const Words& flags);

/// Returns the flags of both kinds that change the meaning even of a program that keeps to the standard.
Words meaning_of(const Words& flags);

/// Returns the flags that name libraries or say how to link them. None of them makes the linker run anything.
Words link_flags_of(const Words& flags);

/// Makes the relative paths in -I and the like absolute, as commands run in a sandbox. A word that only
/// shares its name with a folder, such as "gcc" after "ccache", stays.
Words anchored(Words arguments);

/// Returns the words of `flags` but for those of these options.
Words without_options(const Words& flags, const std::vector<Words>& options);

/// This flag makes a compiler round each product before it adds to it, as the reference does.
inline constexpr std::string_view kNoContraction = "-ffp-contract=off";

/// Tells whether the flag is a level such as -O2. -Ofast is none, as it also changes arithmetic.
bool is_level(std::string_view flag);

/// Tells whether the flag chooses the whole instruction set, as -march does.
bool names_processor(std::string_view flag);

/// Returns the last -O flag, or "-O0" if there is none.
std::string level_of(const Words& flags);

/// Returns false if the last -O flag is -O0, or if there is none.
bool optimises(const Words& flags);

}  // namespace emifuzz::targets::cc
