// The comparison rules, as a user meets them in a schedule.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

using namespace retick::test;

namespace {

/// A simulator that answers each tick with the next line of its model.
class Scripted : public Sandbox {
public:
    /// `answers` are JSON objects with a blank between them, and without their braces.
    explicit Scripted(const std::string& answers) {
        std::string lines = "{";
        for (const char letter : answers) {
            lines += letter == ' ' ? "}\n{" : std::string(1, letter);
        }
        write("m.txt", lines + "}\n");
        write("answer.sh",
              "while read -r in; do echo \"$in\" >>inputs; read -r out <&3; echo \"$out\"; done "
              "3<\"$1\"\n");
    }

    /// `rules` are keys of the validate link, and `keys` are the schedule's, ending in a comma.
    Run check(const std::string& rules, const std::string& keys = {},
              const std::string& replays = R"({"use": "replay"})") const {
        write("retick.json", fmt::format(R"({{"models": "*.txt", {} "chain": [{},
            {{"use": "exec", "command": ["sh", "answer.sh", "{{model}}"]}}, {{"use": "validate"{}{}}}]}})",
                                         keys, replays, rules.empty() ? "" : ", ", rules));
        return run("retick check");
    }
    /// "pass", "error", or the tick of the failure.
    std::string verdict(const std::string& rules, const std::string& keys = {}) const {
        const Run result = check(rules, keys);
        UNSCOPED_INFO(result.all());
        const std::size_t tick = result.out.find(", tick ");
        return result.status == 0 ? "pass"
               : result.status == 1
                   ? result.out.substr(tick + 2,
                                       result.out.find_first_of(", ", tick + 7) - tick - 2)
                   : "error";
    }
    /// `outputs` are those of each tick, with a `;` between them.
    void expect(const std::string& outputs) const {
        std::string text = "! reset;\n% Output: ";
        for (const char letter : outputs) {
            text += letter == ';' ? "\n;\n% Output: " : std::string(1, letter);
        }
        write("m.eso", text + "\n;\n");
    }
};

}  // namespace

TEST_CASE("A tolerance is absolute or relative, and includes its bound", "[rules]") {
    const Scripted box(R"("v":100.5 "v":-202)");
    box.expect("v(100);v(-200)");
    CHECK(box.verdict("") == "tick 0");
    CHECK(box.verdict(R"("tolerance": {"v": {"abs": 0.5}})") == "tick 1");
    CHECK(box.verdict(R"("tolerance": {"v": {"abs": 2}})") == "pass");
    CHECK(box.verdict(R"("tolerance": {"v": {"rel": 0.01}})") == "pass");
    CHECK(box.verdict(R"("tolerance": {"v": {"rel": 0.009}})") == "tick 1");
    CHECK(box.verdict(R"("tolerance": {"v": {"abs": -1}})") == "error");
    CHECK(box.verdict(R"("tolerance": {"v": {"absolute": 2}})") == "error");
    CHECK_THAT(box.check(R"("tolerance": {"v": {"abs": 0.5}})").out,
               contains("off by 2, tolerance 0.5"));
}

TEST_CASE("One signal's tolerance never reaches another", "[rules]") {
    const Scripted box(
        R"("speed":11,"speed2":10,"top.speed":10 "speed":10,"speed2":11,"top.speed":10 )"
        R"("speed":10,"speed2":10,"top.speed":11)");
    const std::string tick = "speed(10) speed2(10) top.speed(10)";
    box.expect(tick + ";" + tick + ";" + tick);
    CHECK(box.verdict(R"("tolerance": {"speed": {"abs": 1}})") == "tick 1");
    CHECK(box.verdict(R"("tolerance": {"speed*": {"abs": 1}})") == "tick 2");
    CHECK(box.verdict(R"("tolerance": {"*": {"abs": 1}})") == "pass");
    CHECK(box.verdict(R"("tolerance": {"speed2": {}, "*": {"abs": 1}})") == "tick 1");
    // The last pattern counts as it stands in the file, whatever the alphabet says.
    CHECK(box.verdict(R"("tolerance": {"speed*": {}, "*": {"abs": 1}})") == "pass");
    CHECK(box.verdict(R"("tolerance": {"*": {"abs": 1}, "speed*": {}})") == "tick 0");
    CHECK_THAT(box.check(R"("tolerance": {"*": {"abs": 1}, "sped": {}})").all(),
               contains("did you mean 'speed'?"));
}

TEST_CASE("2^53 + 1 differs from 2^53 in every format", "[rules]") {
    const std::string format = GENERATE("eso", "jsonl", "csv", "rif", "vcd", "ktrace");
    const Scripted box(R"("n":9007199254740993 "n":9007199254740992)");
    box.expect("n(9007199254740993);n(9007199254740993)");
    REQUIRE(box.run("mv m.eso old.eso && retick convert old.eso m." + format + " && rm old.eso")
                .status == 0);
    CHECK(box.verdict("") == "tick 1");
    CHECK(box.verdict(R"("tolerance": {"n": {"abs": 0.5}})") == "tick 1");
    CHECK(box.verdict(R"("tolerance": {"n": {"abs": 1}})") == "pass");
}

TEST_CASE("NaN and infinity are within no tolerance", "[rules]") {
    const auto [observed, expected, verdict] =
        GENERATE(table<std::string, std::string, std::string>({{"NaN", "1.0", "tick 0"},
                                                               {"1.0", "nan", "tick 0"},
                                                               {"NaN", "nan", "pass"},
                                                               {"Infinity", "1e308", "tick 0"},
                                                               {"1e308", "inf", "tick 0"},
                                                               {"-Infinity", "inf", "tick 0"},
                                                               {"Infinity", "inf", "pass"},
                                                               {"[1,NaN]", "[1,2]", "tick 0"}}));
    const Scripted box(R"("v":)" + observed);
    box.expect("v(" + expected + ")");
    CHECK(box.verdict(R"("tolerance": {"v": {"abs": 1e308, "rel": 1e308}})") == verdict);
}

TEST_CASE("A tolerance does not make up for absence", "[rules]") {
    const Scripted box(R"("v":0 )");
    box.expect(GENERATE(as<std::string>(), "v(0);v(0)", ";"));
    CHECK_THAT(box.verdict(R"("tolerance": {"v": {"abs": 5}})"), contains("tick"));
}

TEST_CASE("Lead lets a value come early, and lag late", "[rules]") {
    const Scripted box(R"(   "P":true  )");
    const auto [expected, rule, verdict] = GENERATE(
        table<std::string, std::string, std::string>({{";;P;;;", R"("lag": 1)", "pass"},
                                                      {";;P;;;", R"("lead": 1)", "tick 2"},
                                                      {";P;;;;", R"("lag": 1)", "tick 1"},
                                                      {";P;;;;", R"("lag": 2)", "pass"},
                                                      {";;;;P;", R"("lead": 1)", "pass"},
                                                      {";;;;P;", R"("lag": 1)", "tick 3"},
                                                      {";;;;;", R"("lead": 2, "lag": 2)", "tick 3"},
                                                      {";;;P;;P", R"("lag": 1)", "tick 5"},
                                                      {";;;P;;", R"("lag": 1001)", "error"}}));
    box.expect(expected);
    CAPTURE(expected, rule);
    CHECK(box.verdict(R"("tolerance": {"P": {)" + rule + "}}") == verdict);
}

TEST_CASE("A signal that is late throughout is within its lag", "[rules]") {
    const Scripted box(R"("v":0 "v":0 "v":1 "v":2 "v":3)");
    box.expect("v(0);v(1);v(2);v(3);v(3)");
    CHECK(box.verdict(R"("tolerance": {"v": {"lag": 1}})") == "pass");
    // Nothing shows that the last value would still have come.
    box.expect("v(0);v(1);v(2);v(3);v(4)");
    CHECK(box.verdict(R"("tolerance": {"v": {"lag": 1}})") == "tick 4");
}

TEST_CASE("Skipped ticks are not compared, and the others are", "[rules]") {
    const Scripted box(R"("a":9,"b":0 "a":9,"b":0 "a":0,"b":0 "a":0,"b":9)");
    box.expect("a(0) b(0);a(0) b(0);a(0) b(0);a(0) b(0)");
    CHECK(box.verdict(R"("skip": [0, 0])") == "tick 1");
    CHECK(box.verdict(R"("skip": [0, 1])") == "tick 3");
    CHECK(box.verdict(R"("skip": [[0, 1], [3, 3]])") == "pass");
    CHECK(box.verdict(R"("skip": {"a": [0, 3]})") == "tick 3");
    CHECK(box.verdict(R"("skip": {"a": [0, 1], "b": [3, 100]})") == "pass");
    CHECK(box.verdict(R"("skip": [0, 3])") == "error");
    CHECK(box.verdict(R"("skip": [1, 0])") == "error");
}

TEST_CASE("A don't-care leaves one value open", "[rules]") {
    const Scripted box(R"("a":9,"b":1 "b":1 "a":9,"b":1)");
    box.expect("a(*) b(1);a(*) b(1);a(*) b(2)");
    CHECK(box.verdict("") == "tick 2");
    box.expect("a(*) b(1);a(*) b(1);a(*) b(1)");
    CHECK(box.verdict("") == "pass");
    box.expect("a(*) b(*);a(*) b(*);a(*) b(*)");
    CHECK(box.verdict("") == "error");
}

TEST_CASE("A volatile signal must be there, with any value or with another one", "[rules]") {
    const Scripted box(R"("stamp":17,"O":true "stamp":18)");
    box.expect("stamp(1) O;stamp(18)");
    CHECK(box.verdict(R"("volatile": ["stamp"])") == "pass");
    CHECK(box.verdict(R"("volatile": {"stamp": "differs"})") == "tick 1");
    box.expect("stamp(1) O;stamp(2)");
    CHECK(box.verdict(R"("volatile": {"stamp": "differs"})") == "pass");
    box.expect("stamp(1) O;");
    CHECK(box.verdict(R"("volatile": ["stamp"])") == "tick 1");
    box.write("m.txt", "{\"O\":true}\n{\"stamp\":1}\n");
    box.expect("stamp(1) O;stamp(2)");
    CHECK(box.verdict(R"("volatile": ["stamp"])") == "tick 0");
}

TEST_CASE("Ignoring narrows the comparison, but never to nothing", "[rules]") {
    const Scripted box(R"("a":1,"b":1 "a":2,"b":9,"c":true)");
    box.expect("a(1) b(1);a(2) b(2)");
    CHECK(box.verdict(R"("ignore": ["b"])") == "tick 1");
    CHECK(box.verdict(R"("ignore": ["b"], "ignore_extra": true)") == "pass");
    CHECK(box.verdict(R"("ignore_extra": true)") == "tick 1");
    CHECK(box.verdict(R"("only": ["a"])") == "pass");
    CHECK(box.verdict(R"("ignore": ["*"])") == "error");
}

TEST_CASE("Inputs and expectations may stand in separate files", "[rules]") {
    const Scripted box(R"("y":1 "y":2)");
    const std::string replays = R"({"use": "replay", "file": "{stem}_in.csv", "side": "in"},
                                   {"use": "replay", "file": "{stem}_out.csv", "side": "out"})";
    box.write("m_in.csv", "u\n5\n6\n");
    box.write("m_out.csv", "y\n1\n2\n");
    CHECK(box.check("", "", replays).status == 0);
    CHECK(box.read("inputs") == "{\"u\":5}\n{\"u\":6}\n");
    box.write("m_out.csv", "y\n1\n3\n");
    CHECK_THAT(box.check("", "", replays).out,
               contains("m_out.csv:3:1: error: expected y(3), observed y(2)"));
    box.write("m_out.csv", "y\n1\n");
    CHECK_THAT(box.check("", "", replays).out, contains("m_out.csv ends before this tick"));
    box.write("m_out.csv", "y\n1\n2\n3\n");
    CHECK_THAT(box.check("", "", replays).out, contains("m_in.csv ends before this tick"));
    CHECK(box.run("rm m_out.csv && retick check").status == 2);
}

TEST_CASE("Extra variables are recorded behind %% and validated", "[rules]") {
    const Scripted box(R"("O":true,"state":"idle" "state":"busy")");
    box.write("m.esi", "A;\n;\n");
    box.check(R"("variables": ["state"])");
    REQUIRE(box.run("retick record m.txt --inputs m.esi").status == 0);
    CHECK_THAT(box.read("m.eso"), contains("% Output: O\n%% state = \"idle\"\n"));
    CHECK(box.verdict(R"("variables": ["state"])") == "pass");
    box.write("m.txt", "{\"O\":true,\"state\":\"idle\"}\n{\"state\":\"idle\"}\n");
    CHECK(box.verdict(R"("variables": ["state"])") == "tick 1");
    CHECK(box.verdict("") == "tick 1");
    // As KART wrote it.
    box.write("m.eso",
              "! reset;\nA\n% Output: O\n%% state : idle\n;\n% Output:\n%% state : idle\n;\n");
    CHECK(box.verdict("") == "pass");
    box.write("m.txt", "{\"O\":true,\"state\":\"idle\"}\n{}\n");
    CHECK(box.verdict("") == "tick 1");
}

TEST_CASE("An undeclared output is left unchecked only in the traces that have it", "[rules]") {
    const Sandbox box;
    box.write("m.sh", R"(while read -r in; do case $in in
                         *A*) echo '{"O":1,"Y":2,"X":3}';; *) echo '{"O":1}';; esac; done)");
    box.write("m.csv", "trace,tick,in:A,out:O\n0,0,true,1\n1,0,,1\n");
    const nlohmann::json cases = nlohmann::json::parse(
        box.run("retick check m.sh --exec 'sh {model}' -j 1 --json -").out)["cases"];
    CHECK(cases.at(0).at("unchecked") == nlohmann::json::array({"X", "Y"}));
    CHECK_FALSE(cases.at(1).contains("unchecked"));
}
