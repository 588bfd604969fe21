#include <algorithm>

#include <docalc/base/error.hpp>
#include <docalc/base/rational.hpp>
#include <docalc/base/text.hpp>
#include <doctest/doctest.h>

namespace docalc {
namespace {

TEST_CASE("names sort as people sort them") {
  const std::vector<std::string> sorted = {"",    "1",  "2",   "10",  "V",   "V.1", "V1",
                                           "V1x", "V2", "V01", "V10", "V12", "Va",  "é"};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (std::size_t j = 0; j < sorted.size(); ++j) CHECK(natural_less(sorted[i], sorted[j]) == (i < j));
  }
}

TEST_CASE("a source is the same however it was saved") {
  CHECK(Source("f",
               "\xEF\xBB\xBF"
               "a\r\nb\rCafe\u0301\n")
            .text() == "a\nb\nCafé\n");
  CHECK_THROWS_WITH_AS(Source("f", "ok\nCaf\xE9"), doctest::Contains("f:2:4: this is not UTF-8 text"),
                       InputError);
}

TEST_CASE("carets stand under the place, whatever comes before it") {
  const Source source("f", "first\né\t年 wrong end");
  const std::size_t begin = source.text().find("wrong");
  CHECK(std::string(InputError({source, {begin, begin + 5}}, "cause", "Help.").what()) ==
        "f:2:5: cause\n    2 | é 年 wrong end\n      |      ^^^^^\n  Help.");
}

TEST_CASE("only a near word is suggested") {
  const std::vector<std::string> words = {"Smoking", "Cancer", "X"};
  CHECK(nearest_word("smokign", words) == "Smoking");
  CHECK_FALSE(nearest_word("Tar", words));
  CHECK_FALSE(nearest_word("Y", words));
}

TEST_CASE("numbers are read exactly") {
  CHECK(Rational::parse("0.2") == Rational(1, 5));
  CHECK(Rational::parse("010") == Rational(10));
  CHECK(Rational::parse("-2/4") == Rational(-1, 2));
  CHECK(Rational::parse("1.5e-3") == Rational(3, 2000));
  for (const char* const text : {"", ".", "1/0", "1e99999", "1 2", "0x10"})
    CHECK_FALSE(Rational::parse(text));
  CHECK_THROWS_AS(Rational(1) / 0, std::domain_error);
}

}  // namespace
}  // namespace docalc
