// Longer chains, fixtures and several implementations, end to end.
#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/processes.h"
#include "tests/support/schedules.h"

namespace retick::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// A link that answers each tick with a Python expression over its inputs `i`.
std::string python(const std::string& expression, const std::string& keys = {}) {
    const std::string program =
        "import sys, json\nfor line in sys.stdin:\n i = json.loads(line)\n print(json.dumps(" +
        expression + "), flush=True)";
    return R"({"use": "exec", "command": )" + json{"python3", "-S", "-c", program}.dump() + keys +
           "}";
}

Run checkChain(const std::string& links, const std::string& ticks, const std::string& keys = {}) {
    const Sandbox box;
    writeSchedule(box, links, R"("models": "*.sh",)" + keys);
    box.write("m.sh", "");
    box.write("m.eso", "! reset;\n" + ticks);
    return box.run("retick check");
}

void writeSteadyPair(const Sandbox& box, int traces = 1) {
    box.write("m.sh", steadyModel());
    std::string text;
    for (int trace = 0; trace < traces; ++trace) {
        text += steadyTrace(2);
    }
    box.write("m.eso", text);
}

}  // namespace

TEST_CASE("A link sees earlier links in this tick, and later ones in the last", "[chains]") {
    const bool isDeclared = GENERATE(false, true);
    const auto signals = [&](const std::string& text) {
        return isDeclared ? R"(, "signals": {)" + text + "}" : "";
    };
    const std::string links =
        python("{'U': i.get('Y', 0) + i.get('K', 0)}",
               signals(R"("K": {"dir": "in"}, "Y": {"dir": "in"}, "U": {"dir": "out"})")) +
        "," +
        python("{'Y': 2 * i['U'] % 1000}", signals(R"("U": {"dir": "in"}, "Y": {"dir": "out"})"));
    std::string ticks;
    for (int tick = 0, y = 0; tick < 100; ++tick) {
        const int u = y + tick;
        y = 2 * u % 1000;
        ticks += "K(" + std::to_string(tick) + ")\n% Output: U(" + std::to_string(u) + ") Y(" +
                 std::to_string(y) + ")\n;\n";
    }
    const Run run = checkChain(links, ticks);
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK_THAT(checkChain(links, ticks + "% Output: U(-1)\n;\n").out,
               contains("FAIL") && contains("tick 100"));
    if (isDeclared) {
        CHECK_THAT(checkChain(links, "K(1) Y(5)\n% Output: U(6) Y(12)\n;\n").out,
                   contains("gives 'Y' as an input, but a link of the chain writes it"));
    }
}

TEST_CASE("An observer fails the tick in which its signal does not hold", "[chains]") {
    const std::string links = python("{'O': i.get('N')}") + "," +
                              python("{'OK': i.get('O', 0) < 3}") +
                              R"(, {"use": "assert", "always": "OK"})";
    const std::string calm = "N(1)\n% Output: O(1)\n;\nN(2)\n% Output: O(2)\n;\n";
    CHECK(checkChain(links, calm).status == 0);
    const Run run = checkChain(links, calm + "N(3)\n% Output: O(3)\n;\n");
    CHECK(run.status == 1);
    CHECK_THAT(run.out, contains("tick 2") && contains("must always hold"));
}

TEST_CASE("The schedule's signals describe the model, and not the links around it", "[chains]") {
    const Sandbox box;
    box.write("m.sh", steadyModel());
    box.write("m.eso", "! reset;\n% Output: A O SEEN\n;\n");
    const std::string links =
        python("{'A': True}") + "," + kShellLink + "," + python("{'SEEN': 'O' in i}");
    writeSchedule(box, links,
                  R"("models": "*.sh", "signals": {"A": {"dir": "in"}, "O": {"dir": "out"}},)");
    CHECK(box.run("retick check").status == 0);
    writeSchedule(box, links,
                  R"("models": "*.sh", "signals": {"A": {"dir": "in"}, "P": {"dir": "out"}},)");
    CHECK_THAT(box.run("retick check").out, contains("wrote 'O'"));
}

TEST_CASE("A command before a built-in simulator is its environment", "[chains]") {
    const Sandbox box;
    box.write("m.strl", "module M: input A; output O; present A then emit O end end module");
    box.write("m.eso", "! reset;\n% Output: A O\n;\n");
    writeSchedule(box, python("{'A': True}") + R"(, {"use": "esterel"})", "");
    CHECK(box.run("retick check").status == 0);
    box.write("untraced.strl", "");
    CHECK_THAT(box.run("retick check").out, contains("untraced.strl"));
}

TEST_CASE("Two links that write one name are refused", "[chains]") {
    const Run run =
        checkChain(python("{'O': 1}") + "," + python("{'O': 1}"), "% Output: O(1)\n;\n");
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains("two links write 'O'"));
}

TEST_CASE("A disabled link does not run", "[chains]") {
    const std::string ticks = "% Output: O(1)\n;\n";
    CHECK(checkChain(python("{'O': 1}") + "," + python("{'P': 1}", R"(, "enabled": false)"), ticks)
              .status == 0);
    CHECK(checkChain(python("{'O': 1}") + "," + python("{'P': 1}", R"(, "enabled": true)"), ticks)
              .status == 1);
    CHECK(checkChain(python("{'O': 1}", R"(, "enabled": false)"), ticks).status == 2);
}

TEST_CASE("Names are mapped between trace and simulator", "[chains]") {
    const std::string renamed =
        python("{'out': i['in'] + 1}", R"(, "rename": {"in": "A", "out": "O"})");
    CHECK(checkChain(renamed, "A(1)\n% Output: O(2)\n;\n").status == 0);
    CHECK(checkChain(renamed, "A(1)\n% Output: out(2)\n;\n").status == 1);
    const std::string swapped =
        python("{'D': i['A'] - i['B']}", R"(, "rename": {"A": "B", "B": "A"})");
    CHECK(checkChain(swapped, "A(1) B(5)\n% Output: D(4)\n;\n").status == 0);
}

TEST_CASE("Each implementation runs the same traces and is reported by name", "[chains]") {
    const Sandbox box;
    writeSteadyPair(box);
    writeSchedule(box, R"({"use": "implementation"})",
                  R"("models": "*.sh", "implementations": {"shell": )" + kShellLink +
                      R"(, "mute": )" + python("{}") +
                      R"(, "missing": {"use": "exec", "command": ["./missing"]}, "off": )" +
                      python("{}", R"(, "enabled": false)") + "},");
    const Run run = box.run("retick check --json result.json");
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains("mute"));
    const json result = json::parse(box.read("result.json"));
    json verdicts;
    for (const json& one : result["cases"]) {
        verdicts[one["implementation"].get<std::string>()] = one["verdict"];
    }
    CHECK(verdicts == json{{"shell", "pass"}, {"mute", "fail"}, {"missing", "error"}});
    CHECK(box.run("retick check --implementation shell").status == 0);
}

TEST_CASE("A model is built once, and each case is set up and torn down", "[fixtures]") {
    const std::string action = GENERATE(":", "echo '{}'", "exit 1");
    const Sandbox box;
    writeSteadyPair(box, 2);
    box.write("m.sh", "echo run >>log\n" + steadyModel(1, action));
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{work}/built"]})", R"("models": "*.sh",
        "build": [["cp", "{model}", "{work}/built"], ["sh", "-c", "echo build >>log"]],
        "setup": ["sh", "-c", "echo setup >>log"], "teardown": ["sh", "-c", "echo teardown >>log"],)");
    CHECK((box.run("retick check -j 4").status == 0) == (action == ":"));
    CHECK(box.read("log") == "build\nsetup\nrun\nteardown\nsetup\nrun\nteardown\n");
    CHECK(fs::is_empty(box.temporaryFolder()));
}

TEST_CASE("A fixture that fails is an error with its output", "[fixtures]") {
    const std::string fixture = GENERATE("build", "setup", "teardown");
    const Sandbox box;
    writeSteadyPair(box);
    box.write("other.sh", steadyModel());
    box.write("other.eso", steadyTrace(1));
    writeSchedule(
        box, kShellLink,
        R"("models": "*.sh", ")" + fixture +
            R"(": ["sh", "-c", "[ {stem} = other ] || { echo the reason; exit 7; }", "{work}"],)");
    const Run run = box.run("retick check");
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains(fixture + " command 'sh' exited with status 7") &&
                            contains("the reason") && contains("1 passed"));
    CHECK(fs::is_empty(box.temporaryFolder()));
}

TEST_CASE("A build that hangs times out", "[fixtures]") {
    const Sandbox box;
    writeSteadyPair(box);
    writeSchedule(box, kShellLink,
                  R"("models": "*.sh", "build": ["sleep", "100"], "timeout": {"build": 0.1},)");
    CHECK_THAT(box.run("retick check").out, contains("the build command 'sleep' timed out"));
}

TEST_CASE("Teardown runs after a failed setup and after Ctrl-C", "[fixtures]") {
    const Sandbox box;
    writeSteadyPair(box);
    const std::string teardown =
        R"("models": "*.sh", "teardown": ["sh", "-c", "echo teardown >>log"],)";
    writeSchedule(box, kShellLink, teardown + R"("setup": ["false"],)");
    CHECK(box.run("retick check").status == 2);
    box.write("m.sh", "echo yes >started; sleep 100");
    writeSchedule(box, kShellLink, teardown);
    CHECK(box.run("set -m\nretick check &\n" + awaitFile("started") + "kill -INT $!; wait $!")
              .status == 2);
    CHECK(box.read("log") == "teardown\nteardown\n");
}

TEST_CASE("What setup starts lives for the case and no longer", "[fixtures]") {
    const Sandbox box;
    writeSteadyPair(box);
    box.write("m.sh", awaitFile("ready") + "kill -0 $(cat pid) || exit 1\n" + steadyModel());
    writeSchedule(box, kShellLink, R"("models": "*.sh",
        "setup": ["sh", "-c", "(head -c 200000 /dev/zero; echo yes >ready; exec sleep 100) & echo $! >pid"],)");
    CHECK(box.run("retick check").status == 0);
    CHECK(endsSoon(std::stoi(box.read("pid"))));
}

TEST_CASE("A build depends on the files that its command names", "[fixtures]") {
    const Sandbox box;
    writeSteadyPair(box);
    box.write("lib/unused", "");
    const std::string make = R"(echo >>log; cp m.sh "$1")";
    box.write("make", make);
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{work}/built"]})",
                  R"("models": "*.sh", "build": {"command": ["sh", "make", "{work}/built"],
                                                 "depends": ["lib"]},)");
    SECTION("between runs") {
        CHECK(box.run("retick check && retick check").status == 0);
        CHECK(box.read("log") == "\n");
        box.write("make", R"(echo exit >"$1")");
    }
    SECTION("while it runs") {
        const std::string edit = GENERATE("echo exit >new; mv new make", "rm make");
        box.write("make", make + "\necho yes >started\n" + awaitFile("edited"));
        CHECK(box.run("retick check &\n" + awaitFile("started") + edit +
                      "; echo yes >edited; wait $!")
                  .status == 0);
    }
    CHECK(box.run("retick check").status == 2);
}

TEST_CASE("A build is cached only while what it depends on is unchanged", "[fixtures]") {
    const Sandbox box;
    writeSteadyPair(box);
    box.write("prelude", "true\n");
    const auto builds = [&](const std::string& depends, int status = 0) {
        box.write("log", "");
        writeSchedule(
            box, R"({"use": "exec", "command": ["sh", "{work}/built"]})",
            R"("models": "*.sh", "build": {"command": ["sh", "-c", "echo >>log; cat prelude \"$0\" >\"$1\"", "{model}", "{work}/built"])" +
                depends + "},");
        CHECK(box.run("retick check").status == status);
        return !box.read("log").empty();
    };
    CHECK(builds(""));
    CHECK(builds(""));
    const std::string depends = R"(, "depends": ["prelude"])";
    CHECK(builds(depends));
    CHECK_FALSE(builds(depends));
    box.write("prelude", "exit\n");
    CHECK(builds(depends, 2));
    box.write("prelude", "true\n");
    box.write("m.sh", steadyModel(0, "echo '{}'"));
    CHECK(builds(depends, 1));
    CHECK_FALSE(builds(R"(, "depends": ["misspelt"])", 2));
}

}  // namespace retick::test
