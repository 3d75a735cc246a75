// Hints appear where the traces bear them out, and nowhere else.
#include <fmt/format.h>

#include <sstream>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

/// A word for each tick, and "." for one with nothing. `cat` answers with the inputs, so they are
/// what is observed.
std::string hintFor(const std::string& expected, const std::string& observed,
                    std::string_view options = {}) {
    std::istringstream wanted(expected);
    std::istringstream given(observed);
    std::string trace;
    for (std::string output, input; wanted >> output && given >> input;) {
        trace += fmt::format("{}\n% Output: {}\n;\n", input == "." ? "" : input,
                             output == "." ? "" : output);
    }
    const Sandbox box;
    box.write("m.txt", "");
    box.write("m.eso", trace);
    const Run run = box.run(fmt::format("retick check m.txt --exec cat {}", options));
    REQUIRE(run.status == 1);
    const std::size_t at = run.out.find("hint: ");
    return at == std::string::npos ? "" : run.out.substr(at, run.out.find("  debug:") - at);
}

}  // namespace

TEST_CASE("a plain shape gets its hint", "[hints]") {
    const auto [expected, observed, hint] = GENERATE(table<std::string, std::string, std::string>({
        {". A . . A .", ". . A . . A",
         "A comes one tick late: what the trace expects in tick 1 is observed in tick 2"},
        {". . A . . A", ". A . . A .",
         "A comes one tick early: what the trace expects in tick 2 is observed in tick 1"},
        {"N(1) N(5) N(2)", ". N(1) N(5)", "one tick late"},
        {"A . A . . A .", "A . . A . A .", "one tick late"},
        {"A . A", "B . B", R"(A may have been renamed to B)"},
        {"A(1) A(2)", "B(1),C(1) B(2),C(3)", R"("rename": {"B": "A"})"},
        {"X(0.3) X(2.0)", "X(0.30000000000000004) X(2.0)", R"("tolerance": {"X": {"rel": 1e-15}})"},
        {"X(1.0) X(0.0)", "X(1.0) X(3e-17)", R"("tolerance": {"X": {"abs": 1e-16}})"},
    }));
    CAPTURE(expected, observed);
    CHECK_THAT(hintFor(expected, observed), contains(hint));
    CHECK_THAT(hintFor(expected, observed, "--html page.html"), contains(hint));
}

TEST_CASE("a shape that the traces do not bear out gets no hint", "[hints]") {
    const auto [expected, observed] = GENERATE(table<std::string, std::string>({
        {". A . . .", ". . . A ."},
        {". A . .", ". . . ."},
        {". A", ". ."},
        {"A A A A", "A . A A"},
        {". A . .", ". A A ."},
        {". A A .", ". A . ."},
        {". A A .", ". . A ."},
        {"N(1) N(2) N(3)", "N(1) N(2) N(2)"},
        {". N(1) .", ". . N(2)"},
        {". A . . . . . . . . A .", ". . A . . . . . . . . ."},
        {"A . A", "B B B"},
        {"A(1)", "B(2)"},
        {"A . A", "A . B"},
        {"A", "B,C"},
        {"X(1.0)", "X(1.01)"},
        {"X(1e-15)", "X(2e-15)"},
        {"X(1.0) X(2.0)", "X(1.0000000001) X(7.0)"},
        {"X(1000000000)", "X(1000000001)"},
        {"X(1.0)", "."},
    }));
    CAPTURE(expected, observed);
    CHECK(hintFor(expected, observed).empty());
}

}  // namespace retick::test
