#include "mutators/text.h"

#include <gtest/gtest.h>

namespace emifuzz::mutators {
namespace {

using namespace std::string_view_literals;

TEST(DecodeText, GivesTheSameTextForEveryWayToSaveIt) {
  for (const std::string_view bytes :
       {"a\xC3\xA9"sv, "\xEF\xBB\xBF\x61\xC3\xA9"sv, "\xFF\xFE\x61\0\xE9\0"sv, "\xFE\xFF\0a\0\xE9"sv})
    EXPECT_EQ(decode_text(bytes), "aé");
}

TEST(DecodeText, KeepsLatin1AndRefusesBrokenUtf16) {
  EXPECT_EQ(decode_text("caf\xE9"), "caf\xE9");
  EXPECT_EQ(decode_text("\xFF\xFE\x61"), std::nullopt);
  EXPECT_EQ(decode_text("\xFF\xFE\0\xD8\x61\0"sv), std::nullopt);
}

}  // namespace
}  // namespace emifuzz::mutators
