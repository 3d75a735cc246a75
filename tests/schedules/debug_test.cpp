// The debugger, as a user drives it from a pipe.
#include <fmt/format.h>

#include <random>
#include <sstream>

#include "schedules/debug/tick_log.h"
#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

// Both add up N, and R takes the sum back to 0.
constexpr std::string_view kSumInS = R"(synchronous program Sum (1)
input signal N : integer;
input signal R;
output signal SUM : integer;
state (first) { emit(SUM(0)); }
state (next) {
    pause();
    if (R) { emit(SUM(0)); trans(next); };
    if (N) { emit(SUM(pre(?SUM) + ?N)); };
    trans(next);
}
)";
constexpr std::string_view kSumInPython = R"(import json, sys
total = None
for line in sys.stdin:
    given = json.loads(line)
    if total is None or "R" in given:
        total = 0
    elif "N" in given:
        total += given["N"]
    else:
        print("{}", flush=True)
        continue
    print(json.dumps({"SUM": total}), flush=True)
)";
constexpr std::string_view kPython = " --exec 'python3 -S {model}'";

/// Each tick's input: 0 for none, -1 for R, and else the value of N.
using Inputs = std::vector<int>;

std::string inputText(int input) {
    return input == 0 ? "" : input < 0 ? "R" : fmt::format("N({})", input);
}

/// The outputs of a straight run, worked out with neither simulator.
std::vector<std::string> straightRun(const Inputs& inputs) {
    std::vector<std::string> outputs;
    int sum = 0;
    for (const int input : inputs) {
        sum = outputs.empty() || input < 0 ? 0 : sum + input;
        outputs.push_back(outputs.empty() || input != 0 ? fmt::format("SUM({})", sum) : "");
    }
    return outputs;
}

std::string traceText(const Inputs& inputs) {
    std::string text = "! reset;\n";
    const std::vector<std::string> outputs = straightRun(inputs);
    for (std::size_t tick = 0; tick < inputs.size(); ++tick) {
        text += fmt::format("{}\n% Output: {}\n;\n", inputText(inputs[tick]), outputs[tick]);
    }
    return text;
}

/// The lines that say which tick a move has reached, without the remark in parentheses.
std::vector<std::string> ticksShown(const std::string& output) {
    std::vector<std::string> shown;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("tick ") && line.find(" -> ") != std::string::npos) {
            shown.push_back(line.substr(0, line.find_first_of(" :", 5)) +
                            line.substr(line.find(':')));
        } else if (line == "before tick 0") {
            shown.push_back(line);
        }
    }
    return shown;
}

struct Walk {
    std::string script;
    std::vector<std::string> shown{"before tick 0"};
};

Walk randomWalk(Inputs inputs, int moves, bool sets, std::mt19937& random) {
    Walk walk;
    std::size_t position = 0;
    for (int move = 0; move < moves; ++move) {
        const std::size_t distance = random() % 2 == 0 ? 1 : random() % 300;
        const unsigned choice = random() % (sets ? 4 : 3);
        if (choice == 3 && position < inputs.size()) {
            inputs[position] = static_cast<int>(random() % 10) - 1;
            walk.script += fmt::format("set {}\nstep\n", inputText(inputs[position++]));
        } else if (choice == 0 && position < inputs.size()) {
            walk.script += fmt::format("step {}\n", distance);
            position = std::min(position + distance, inputs.size());
        } else if (choice == 1) {
            walk.script += fmt::format("back {}\n", distance);
            position -= std::min(position, distance);
        } else {
            position = 1 + random() % inputs.size();
            walk.script += fmt::format("goto {}\n", position - 1);
        }
        const auto orElse = [](const std::string& text, const char* none) {
            return text.empty() ? none : text;
        };
        walk.shown.push_back(
            position == 0 ? "before tick 0"
                          : fmt::format("tick {}: {} -> {}", position - 1,
                                        orElse(inputText(inputs[position - 1]), "no input"),
                                        orElse(straightRun(inputs)[position - 1], "no output")));
    }
    return walk;
}

struct WrongLamp : Sandbox {
    WrongLamp() {
        copy("examples/wrong/lamp.s", "lamp.s");
        copy("examples/wrong/lamp.eso", "lamp.eso");
    }
    Run debug(std::string_view script) const { return run("retick debug lamp.s", script); }
};

}  // namespace

TEST_CASE("any walk gives the frames of a straight run", "[debug]") {
    const bool isBuiltIn = GENERATE(true, false);
    const bool sets = GENERATE(false, true);
    for (unsigned seed = 0; seed < (isBuiltIn ? 8U : 1U); ++seed) {
        CAPTURE(isBuiltIn, sets, seed);
        std::mt19937 random(seed);
        // Long enough for several snapshots, and for the ticks to go to disk.
        Inputs inputs(isBuiltIn ? 1500 : 600);
        std::generate(inputs.begin(), inputs.end(),
                      [&] { return random() % 200 == 0 ? -1 : static_cast<int>(random() % 9); });
        const Sandbox box;
        box.write(isBuiltIn ? "sum.s" : "sum.py", isBuiltIn ? kSumInS : kSumInPython);
        box.write("sum.eso", traceText(inputs));
        const Walk walk = randomWalk(inputs, isBuiltIn ? 200 : 40, sets, random);
        const Run run = box.run(
            isBuiltIn ? "retick debug sum.s" : fmt::format("retick debug sum.py{}", kPython),
            walk.script);
        CHECK(run.err.empty());
        CHECK(ticksShown(run.out) == walk.shown);
        CHECK_THAT(run.out, !contains("not deterministic") && !contains("diverges:"));
        CHECK(std::filesystem::is_empty(box.temporaryFolder()));
    }
}

TEST_CASE("a tick log gives back what it was given, across pages and cuts", "[debug]") {
    std::mt19937 random(1);
    TickLog log;
    std::vector<std::string> records;
    for (int round = 0; round < 4000; ++round) {
        if (random() % 300 == 0) {
            records.resize(random() % (records.size() + 1));
            log.truncate(records.size());
        }
        records.emplace_back(random() % 3 == 0 ? 0 : random() % 3000, static_cast<char>(round));
        log.append(records.back());
        const std::size_t tick = random() % records.size();
        REQUIRE((log.size() == records.size() && log.at(tick) == records[tick]));
    }
}

TEST_CASE("the debugger opens at the first divergence", "[debug]") {
    const WrongLamp box;
    const Run run = box.debug("print GLOW\ncontinue\ncontinue\n");
    CHECK(run.status == 0);
    CHECK_THAT(run.out,
               contains("lamp.s, trace 1 of lamp.eso: 7 ticks\ntick 4: no input -> GLOW(2)\n"));
    CHECK_THAT(run.out, contains("tick 4 diverges: expected GLOW(3), observed GLOW(2)"));
    CHECK_THAT(run.out, contains("output GLOW(2), expected GLOW(3)"));

    CHECK_THAT(run.out, contains("tick 5 diverges") && contains("the trace ends here"));

    CHECK_THAT(box.run("retick debug lamp.s --trace 0").out,
               contains("3 ticks, and none diverges\nbefore tick 0"));
    const Run missing = box.run("retick debug lamp.s --trace 2");
    CHECK(missing.status == 2);
    CHECK_THAT(missing.err, contains("there is no trace 2: lamp.eso has 2 traces"));
}

TEST_CASE("why names the lines behind a present and an absent signal", "[debug]") {
    const Run run = WrongLamp().debug("why\ngoto 1\nwhy GLOW\n");
    CHECK(run.status == 0);
    const std::size_t middle = run.out.find("goto 1");
    CHECK_THAT(run.out.substr(0, middle),
               contains("lamp.s:15: GLOW(2) is present") && contains("lamp.s:14: "));
    CHECK_THAT(run.out.substr(middle), contains("GLOW is absent") && contains("lamp.s:8: "));
}

TEST_CASE("why hands native code to gdb, at the tick that diverges", "[debug]") {
    if (!available("gdb")) {
        return;
    }
    const Sandbox box;
    box.write("m.c", "int n, sum;\nvoid step(void) { sum += n; }\n");
    box.write(
        "m.eso",
        "n(5)\n% Output: sum(5)\n;\nn(6)\n% Output: sum(11)\n;\nn(7)\n% Output: sum(0)\n;\n;\n");
    box.write("retick.json", R"json({"models": "*.c", "chain": [{"use": "replay"},
        {"use": "c", "step": "step()", "inputs": ["n"], "outputs": ["sum"]}, {"use": "validate"}]})json");
    const Run run = box.run(
        "echo 'why sum' | retick debug m.c | grep '^  gdb' > gdb.sh; echo 'print sum' | sh gdb.sh");
    CHECK_THAT(run.out, contains("$1 = 11"));
}

TEST_CASE("the debugger judges by the schedule's rules, as check does", "[debug]") {
    const Sandbox box;
    box.write("m.txt", "");
    box.write("retick.json", R"({"models": "*.txt", "chain": [{"use": "replay"},
        {"use": "exec", "command": ["cat"]}, {"use": "validate", "tolerance": {"A": {"lag": 1}}}]})");
    box.write("m.eso",
              "% Output: A\n;\nA\n% Output:\n;\n;\n% Output: A\n;\n;\n;\n% Output: A\n;\n");
    CHECK_THAT(box.run("retick check").out, contains("tick 3"));
    const Run run = box.run("retick debug m.txt", "continue\n");
    CHECK(ticksShown(run.out) == std::vector<std::string>{"tick 3: no input -> no output",
                                                          "tick 6: no input -> no output"});
    CHECK_THAT(run.out, contains("tick 3 diverges") && contains("tick 6 diverges"));
}

TEST_CASE("a stimulus expects nothing, and is saved as a trace beside it", "[debug]") {
    const WrongLamp box;
    box.write("lamp.esi", "ON; ;");
    const Run run = box.run("retick debug lamp.s --trace-file lamp.esi", "continue\nsave\n");
    CHECK_THAT(run.out, contains("saved 2 ticks as trace 2 of lamp.eso") && !contains("diverges:"));
}

TEST_CASE("a mistyped command gets a message and changes nothing", "[debug]") {
    const auto [line, message] = GENERATE(table<std::string, std::string>({
        {"stpe", "did you mean 'step'?"},
        {"step x", "'step' takes a number of ticks, not 'x'"},
        {"back -1", "'back' takes a number of ticks"},
        {"step 99999999999999999999", "'step' takes a number"},
        {"goto", "'goto' takes the number of a tick"},
        {"goto 7", "there is no tick 7: the last one is tick 6"},
        {"continue 3", "takes nothing behind it"},
        {"run fast", "milliseconds"},
        {"set OFF NO", "no input 'NO'"},
        {"set OFF GLOW(1)", "'GLOW' is an output"},
        {"set OFF ON(7)", "ON(7) does not fit"},
        {"set OFF; ON", "one tick"},
        {"set OFF ON(", "error: "},
        {"print GLOE", "did you mean 'GLOW'?"},
        {"why \x1b[2J", "no signal"},
        {"break GLOW >", "expected a value"},
        {"break ON > 2", "cannot be compared"},
        {"break GLOW ON", "expected 'and'"},
        {"break " + std::string(10000, '('), "nested"},
        {"delete 4", "no breakpoint 4"},
        {"save lamp.s", "error: "},
        {"save no/such/folder.eso", "nothing was saved"},
    }));
    CAPTURE(line.substr(0, 40));
    const WrongLamp box;
    const std::string before = box.read("lamp.s") + box.read("lamp.eso");
    const Run run = box.debug(line + "\nstep\n");
    CHECK(run.status == 2);
    CHECK_THAT(run.err, contains(message));
    CHECK_THAT(run.all(), !contains("\x1b"));
    CHECK(ticksShown(run.out) ==
          std::vector<std::string>{"tick 4: no input -> GLOW(2)", "tick 5: no input -> GLOW(2)"});
    CHECK(box.read("lamp.s") + box.read("lamp.eso") == before);
}

TEST_CASE("ticks set by hand take a new path, and are saved behind the old traces", "[debug]") {
    const WrongLamp box;
    const std::string old = box.read("lamp.eso");
    const Run run = box.debug("back\r\nset OFF\r\nstep 2\r\nsave\r\nunset\r\n");
    CHECK_THAT(run.out, contains("tick 5 (off the trace, so not compared): no input -> no output"));
    CHECK_THAT(run.out, contains("saved 6 ticks as trace 2 of lamp.eso"));
    CHECK(ticksShown(run.out).back() == "tick 5: no input -> GLOW(2)");
    CHECK(box.read("lamp.eso").starts_with(old));
    CHECK_THAT(box.read("lamp.eso").substr(old.size()), contains("GLOW(2)\n;\nOFF\n% Output:\n;"));
    CHECK_THAT(box.run("retick check --trace 2").out, contains("1 passed; 6 ticks"));
}

TEST_CASE("a model with no trace is recorded by hand", "[debug]") {
    const bool isBuiltIn = GENERATE(true, false);
    const Sandbox box;
    box.write(isBuiltIn ? "sum.s" : "sum.py", isBuiltIn ? kSumInS : kSumInPython);
    const std::string model = isBuiltIn ? "sum.s" : fmt::format("sum.py{}", kPython);
    const Run run = box.run("retick debug " + model,
                            "step\nset N(3)\nstep 2\nset R\nchange !R N(4)\nstep\nsave\nsave 'a "
                            "b.csv'\nsave a b.csv\nsave a b.csv --overwrite\n");
    CHECK_THAT(run.out,
               contains("has no trace") && contains("before tick 0") && contains("SUM(7)"));
    CHECK_THAT(run.out, contains("as trace 0 of sum.eso") && contains("as trace 1 of a b.csv"));
    CHECK_THAT(run.err, contains("give --overwrite"));
    box.write("wanted.eso", traceText({0, 3, 0, 4}));
    CHECK(box.run("retick diff sum.eso wanted.eso").status == 0);
}

TEST_CASE("continue stops where a condition holds", "[debug]") {
    const auto [condition, tick] = GENERATE(table<std::string, std::string>({
        {"R", "4"},
        {"SUM(5)", "3"},
        {"SUM >= 5", "3"},
        {"SUM>5", "5"},
        {"not SUM", "2"},
        {"3", "3"},
        {"tick > 0 && SUM == 0", "4"},
        {"N != 2 and !(N = 3 or R)", "5"},
        {"SUM < 0", "6"},
    }));
    CAPTURE(condition);
    const Sandbox box;
    box.write("sum.s", kSumInS);
    box.write("sum.eso", traceText({0, 2, 0, 3, -1, 8, 1}));
    const Run run =
        box.run("retick debug sum.s", "break " + condition + "\ncontinue\nback 9\nrun 1\n");
    CHECK(run.err.empty());
    CHECK(ticksShown(run.out).at(1).starts_with("tick " + tick + ":"));
    CHECK(ticksShown(run.out).back().starts_with("tick " + tick + ":"));
}

TEST_CASE("a re-run that differs is reported, and is not saved", "[debug]") {
    const Sandbox box;
    box.write("pid.sh", R"(while read -r line; do echo "{\"P\": $$}"; done)");
    const Run run = box.run("retick debug pid.sh --exec 'sh {model}'", "step 3\nback\nsave\n");
    CHECK_THAT(run.out, contains("the simulator is not deterministic: tick 0 gave P("));
    CHECK_THAT(run.err, contains("nothing was saved"));
    CHECK_FALSE(std::filesystem::exists(box.path("pid.eso")));

    box.write("retick.json", R"({"models": "*.sh", "chain": [{"use": "replay"},
        {"use": "exec", "command": ["sh", "{model}"]}, {"use": "validate", "ignore": ["P"]}]})");
    CHECK_THAT(box.run("retick debug pid.sh", "step 3\nback\n").out,
               contains("tick 1") && !contains("deterministic"));
}

TEST_CASE("a tick that fails can be tried with other inputs", "[debug]") {
    const Sandbox box;
    box.write("m.sh",
              "while read -r line; do case $line in *BOOM*) exit 3;; esac; echo '{}'; done");
    box.write("m.eso", "% Output:\n;\nBOOM\n% Output:\n;\n");
    const Run run = box.run("retick debug m.sh --exec 'sh {model}'", "set A\nstep\n");
    CHECK_THAT(run.out, contains("tick 1 fails, with BOOM") &&
                            contains("tick 1 (set by hand): A -> no output") &&
                            !contains("deterministic"));
}

}  // namespace retick::test
