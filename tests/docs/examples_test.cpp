// Runs each ```console block of the manual. A line that starts with "$ " is a command, one with
// "> " continues it, and the others are its output, in which "..." stands for any text.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace fs = std::filesystem;
namespace {

struct Step {
    std::string command;
    std::string output{};
};

std::vector<Step> stepsOf(const fs::path& page) {
    std::vector<Step> steps;
    std::ifstream file(page);
    bool isInBlock = false;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("```")) {
            isInBlock = line == "```console";
        } else if (isInBlock && line.starts_with("$ ")) {
            steps.push_back({line.substr(2)});
        } else if (isInBlock && (line == ">" || line.starts_with("> ")) &&
                   steps.at(steps.size() - 1).output.empty()) {
            steps.back().command += "\n" + line.substr(std::min<std::size_t>(2, line.size()));
        } else if (isInBlock) {
            steps.at(steps.size() - 1).output += line + "\n";
        }
    }
    return steps;
}

/// Without the times, which differ from run to run, and without blanks at the ends of lines.
std::string steady(const std::string& text) {
    static const std::regex kTime(R"( in \d+\.\d+ s)");
    static const std::regex kBlanks(R"( +\n)");
    const std::string result =
        std::regex_replace(std::regex_replace(text, kTime, " in T s"), kBlanks, "\n");
    return result.substr(0, result.find_last_not_of('\n') + 1);
}

bool matches(const std::string& expected, std::string_view output) {
    static const std::regex kGapLine(R"((^|\n) *\.\.\.(\n|$))");
    const std::string pattern = std::regex_replace(expected, kGapLine, "...");
    for (std::size_t start = 0;;) {
        const std::size_t gap = pattern.find("...", start);
        const std::string part = pattern.substr(start, gap - start);
        if (gap == std::string::npos) {
            return start == 0 ? output == part : output.ends_with(part);
        }
        const std::size_t found = output.find(part);
        if (found == std::string::npos || (start == 0 && found != 0)) {
            return false;
        }
        output.remove_prefix(found + part.size());
        start = gap + 3;
    }
}

/// A page's commands run in one shell, in a folder that holds the examples.
void checkPage(const fs::path& page) {
    constexpr char kMark = '\x1e';
    const std::vector<Step> steps = stepsOf(page);
    std::string script = "exec 2>&1\n";
    for (const Step& step : steps) {
        script += fmt::format("{}\nstatus=$?; printf '{}'; (exit $status)\n", step.command, kMark);
    }
    const Sandbox box;
    box.copy("examples", "examples");
    std::istringstream outputs(box.run(script).out);
    for (const Step& step : steps) {
        std::string output;
        REQUIRE(std::getline(outputs, output, kMark));
        INFO(page.filename().string() << ": $ " << step.command << "\n--- the page says\n"
                                      << step.output << "--- but it prints\n"
                                      << output);
        CHECK(matches(steady(step.output), steady(output)));
    }
}

}  // namespace

TEST_CASE("a gap in a page's output stands for any text, and nothing else does", "[docs]") {
    CHECK(matches("a\n...\nc", "a\nb\nb\nc"));
    CHECK(matches("a ... c", "a b c"));
    CHECK_FALSE(matches("a", "a\nb"));
    CHECK_FALSE(matches("b...", "ab"));
    CHECK_FALSE(matches("...b", "bc"));
    CHECK_FALSE(matches("", "error"));
}

TEST_CASE("the README's examples run as shown", "[docs]") {
    REQUIRE_FALSE(stepsOf(sourceFolder() / "README.md").empty());
    checkPage(sourceFolder() / "README.md");
}

TEST_CASE("the manual's examples run as shown", "[docs]") {
    for (const fs::directory_entry& page : fs::directory_iterator(sourceFolder() / "docs")) {
        if (page.path().extension() == ".md") {
            checkPage(page.path());
        }
    }
}

TEST_CASE("the examples pass, and the wrong one shows its failure", "[docs]") {
    const Sandbox box;
    box.copy("examples", "examples");
    const Run run = box.run("retick check examples");
    INFO(run.all());
    CHECK(run.status == 0);
    CHECK_THAT(run.out, contains("XFAIL  examples/wrong/lamp.s  trace 1, tick 4"));
    CHECK_THAT(run.out, contains("expected GLOW(3), observed GLOW(2)"));
}

}  // namespace retick::test
