// The exec link with real child processes: its protocols, and all that a child can do wrong.
#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/processes.h"
#include "tests/support/schedules.h"

namespace retick::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

Run checkOne(const std::string& model, const std::string& trace, const std::string& linkKeys = {},
             const std::string& options = {}) {
    const Sandbox box;
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{model}"])" + linkKeys + "}");
    box.write("m.sh", model);
    box.write("m.eso", trace);
    return box.run("retick check " + options);
}

/// A model that greets, keeps its requests in a file, and gives these answers.
std::string scripted(const std::string& greeting, const std::vector<std::string>& answers) {
    const auto say = [](const std::string& text) {
        return text.empty() ? "" : "cat <<'END'\n" + text + "\nEND\n";
    };
    std::string script = say(greeting);
    for (const std::string& answer : answers) {
        script += "read -r line || exit 0\nprintf '%s\\n' \"$line\" >>requests\n" + say(answer);
    }
    return script + "cat >/dev/null\n";
}

struct Conversation {
    Run run;
    std::string requests;
};

Conversation converse(const std::string& protocol, const std::string& model,
                      const std::string& trace) {
    const Sandbox box;
    writeSchedule(
        box, R"({"use": "exec", "command": ["sh", "{model}"], "protocol": ")" + protocol + "\"}");
    box.write("m.sh", model);
    box.write("m.eso", "! reset;\n" + trace);
    box.write("requests", "");
    const Run run = box.run("retick check");
    return {run, box.read("requests")};
}

}  // namespace

TEST_CASE("A child's fault is an error of its case, and the batch goes on", "[exec]") {
    const auto [action, message] = GENERATE(table<std::string, std::string>({
        {"ulimit -c 0; kill -SEGV $$", "was killed by SIGSEGV"},
        {"exit 0", "exited with status 0 before it answered"},
        {"exit 3", "exited with status 3 before it answered"},
        {"echo 'not json'", "no answer"},
        {"echo", "empty line"},
        {"printf '{\"O\":tr'; exit 1", "exited with status 1"},
        {"echo '[1]'", "no answer"},
        {"exec sleep 100 >&-", "closed its output"},
    }));
    CAPTURE(action);
    const Sandbox box;
    writeSchedule(box);
    box.write("bad.sh", steadyModel(2, "echo last words >&2; " + action));
    box.write("good.sh", steadyModel());
    box.write("bad.eso", steadyTrace(5));
    box.write("good.eso", steadyTrace(5));
    const Run run = box.run("retick check --json result.json");
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains(message) && contains("tick 2") && contains("last words"));
    const json cases = json::parse(box.read("result.json"))["cases"];
    CHECK(cases[0]["verdict"] == "error");
    CHECK(cases[1]["verdict"] == "pass");
    CHECK(fs::is_empty(box.temporaryFolder()));
}

TEST_CASE("A child that hangs times out, and its children end with it", "[exec]") {
    const std::string hang = GENERATE("wait", "while :; do echo busy >&2; done",
                                      "while printf ' '; do sleep 0.01; done");
    const Sandbox box;
    writeSchedule(box);
    box.write("m.sh", steadyModel(1, "trap '' TERM; sleep 100 & echo $! >pid; " + hang));
    box.write("m.eso", steadyTrace(3));
    const Run run = box.run("retick check --timeout 1.5");
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains("timed out") && contains("tick 1"));
    CHECK(endsSoon(std::stoi(box.read("pid"))));
}

TEST_CASE("What a child does behind its last answer counts", "[exec]") {
    CHECK(checkOne(steadyModel(), steadyTrace(3)).status == 0);
    const auto [tail, message] = GENERATE(table<std::string, std::string>({
        {"exit 4", "exited with status 4 after its last answer"},
        {"echo '{}'", "more than one answer"},
    }));
    const Run run = checkOne(steadyModel() + tail, steadyTrace(3));
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains(message));
}

TEST_CASE("A later crash hides no divergence, which shows the child's log", "[exec]") {
    const Run run =
        checkOne(steadyModel(1, "echo giving up >&2; echo '{}'; exit 9"), steadyTrace(9));
    CHECK(run.status == 1);
    CHECK_THAT(run.out, contains("tick 1") && contains("expected O, observed no O") &&
                            contains("giving up"));
}

TEST_CASE("A child that fills every pipe does not block", "[exec]") {
    const Sandbox box;
    const std::string text(5000, 'x');
    const std::string line = "S(\"" + text + "\")\n% Output: S(\"" + text + "\")\n;\n";
    std::string trace = "! reset;\n";
    for (int tick = 0; tick < 600; ++tick) {
        trace += line;
    }
    box.write("m.eso", trace);
    box.write("m.sh", "head -c 1000000 /dev/zero >&2; exec tee /dev/stderr");
    const Run run = box.run("retick check --ext sh --exec 'sh {model}'");
    CHECK(run.status == 0);
    CHECK_THAT(run.out, contains("600 ticks"));
}

TEST_CASE("A signal ends all children, and what ran is still reported", "[exec]") {
    const std::string signal = GENERATE("INT", "TERM", "KILL");
    const Sandbox box;
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{model}", "{work}"]})");
    box.write("a.sh", steadyModel());
    box.write("b.sh", steadyModel(1, "touch \"$1/file\"; sleep 100 & echo $! >pid; wait"));
    box.write("a.eso", steadyTrace(3));
    box.write("b.eso", steadyTrace(3));
    const Run run = box.run("set -m\nretick check -j 1 --json result.json &\n" + awaitFile("pid") +
                            "kill -" + signal + " $!; wait $!");
    CHECK(endsSoon(std::stoi(box.read("pid"))));
    CHECK(becomesTrue([&] { return fs::is_empty(box.temporaryFolder()); }));
    if (signal != "KILL") {
        CHECK(run.status == 2);
        CHECK_THAT(run.all(), contains("interrupted") && contains("1 passed"));
        CHECK(json::parse(box.read("result.json"))["summary"]["pass"] == 1);
    }
}

TEST_CASE("No shell sees a file's name", "[exec]") {
    const Sandbox box;
    for (const std::string name : {"a b", "it's", "say \"x\"", "$(touch planted)",
                                   "`touch planted`", "-rf", "{stem}", "a;b*", "line\nbreak"}) {
        box.write("odd $(touch planted)/" + name + ".sh", steadyModel());
        box.write("odd $(touch planted)/" + name + ".eso", steadyTrace(1));
    }
    CHECK_THAT(box.run("retick check --ext .sh --exec 'sh {model}'").out, contains("9 passed"));
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{work}/{stem}"]})",
                  R"("models": "*.sh", "build": ["cp", "{model}", "{work}/{stem}"],)");
    CHECK_THAT(box.run("retick check").out, contains("9 passed"));
    CHECK(box.run("find . -name planted").out.empty());
    CHECK(fs::is_empty(box.temporaryFolder()));
}

TEST_CASE("The printed debug command quotes no more than it must", "[exec]") {
    const Sandbox box;
    box.write("{a,b}.sh", steadyModel(0, "echo '{}'"));
    box.write("{a,b}.eso", steadyTrace(1));
    CHECK_THAT(box.run("retick check --ext .sh --exec 'sh {model}'").out,
               contains("retick debug '{a,b}.sh' --trace 0 --ext .sh --exec 'sh {model}'"));
}

TEST_CASE("A model may be a program, and start its output with a byte order mark", "[exec]") {
    const Sandbox box;
    box.write("m.sh", "#!/bin/sh\nprintf '\\357\\273\\277'\n" + steadyModel());
    box.write("m.eso", steadyTrace(2));
    CHECK(box.run("chmod +x m.sh; retick check m.sh --exec './{model}'").status == 0);
}

TEST_CASE("With few descriptors a run passes whole or is an error", "[exec]") {
    const Sandbox box;
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{model}", "{work}"]})");
    for (int model = 0; model < 30; ++model) {
        box.write(std::to_string(model) + ".sh", steadyModel());
        box.write(std::to_string(model) + ".eso", steadyTrace(2));
    }
    const auto checkWith = [&](int limit, int jobs) {
        return box.run("ulimit -n " + std::to_string(limit) + "; exec retick check -j " +
                       std::to_string(jobs));
    };
    CHECK_THAT(checkWith(32, 1).out, contains("30 passed"));
    CHECK_THAT(box.run("ulimit -Sn 10; exec retick check -j 8").out, contains("30 passed"));
    CHECK_THAT(checkWith(10, 1).all(), contains("Too many open files"));
    for (const int limit : {6, 8, 12, 16, 24}) {
        const Run run = checkWith(limit, 4);
        CAPTURE(limit, run.all());
        CHECK(run.status == (run.out.find("30 passed") == std::string::npos ? 2 : 0));
        CHECK(becomesTrue([&] { return fs::is_empty(box.temporaryFolder()); }));
    }
}

TEST_CASE("A closed output pipe is an error, and leaves nothing behind", "[exec]") {
    const Sandbox box;
    writeSchedule(box, R"({"use": "exec", "command": ["sh", "{model}", "{work}"]})");
    box.write("m.sh", awaitFile("closed") + "sleep 100 & echo $! >pid\n" + steadyModel());
    box.write("m.eso", steadyTrace(2));
    const Run run = box.run("set -o pipefail; retick check | { exec <&-; echo yes >closed; }");
    CHECK(run.status == 2);
    CHECK_THAT(run.err, contains("standard output was closed"));
    CHECK(endsSoon(std::stoi(box.read("pid"))));
    CHECK(fs::is_empty(box.temporaryFolder()));
}

TEST_CASE("Declared signals are checked both ways", "[exec]") {
    const std::string signals =
        R"(, "signals": {"N": {"dir": "in", "type": "uint8"}, "O": {"dir": "out", "type": "uint8"}})";
    const auto [input, answer, message] = GENERATE(table<std::string, std::string, std::string>({
        {"N(256)", R"({"O":1})", "N(256) does not fit"},
        {"M(1)", R"({"O":1})", "no input 'M'"},
        {"N(1)", R"({"O":256})", "wrote O(256)"},
        {"N(1)", R"({"O":1,"P":1})", "wrote 'P'"},
    }));
    const Run run =
        checkOne(scripted("", {answer}), "! reset;\n" + input + "\n% Output: O(1)\n;\n", signals);
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains(message));
}

TEST_CASE("The json protocol carries signals as the guide spells them", "[exec]") {
    const auto [run, requests] = converse(
        "json",
        scripted(
            "", {R"({"GLOW":3,"OFF":false,"NONE":null})",
                 R"({"a":{"b":"x"},"K":{"present":true,"value":2},"L":{"present":false,"value":2}})"
                 "\r",
                 "{}"}),
        "ON LEVEL(3)\n% Output: GLOW(3)\n;\nR(0.5) S(\"a\\\"b\")\n% Output: a.b(\"x\") K(2)\n;\n% "
        "Output:\n;\n");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK(requests == "{\"ON\":true,\"LEVEL\":3}\n{\"R\":0.5,\"S\":\"a\\\"b\"}\n{}\n");
}

TEST_CASE("The kieler protocol clears signals, and compares only outputs", "[exec]") {
    const std::string model = scripted(
        R"({"go":false,"k":0,"n":false,"n_val":0,"local":0,"#ticktime":0,"#interface":{)"
        R"("go":{"type":"bool","properties":["input","signal"]},"k":{"type":"int","properties":["input"]},)"
        R"("n":{"type":"bool","properties":["output","signal"]},"n_val":{"type":"int","properties":["output","signal-value"]},)"
        R"("local":{"type":"int","properties":[]}}})",
        {"printed by the model\n"
         R"({"go":true,"k":2,"n":true,"n_val":4,"local":1,"#ticktime":310})",
         R"(more {"go":false,"k":0,"n":false,"n_val":4,"local":2,"#ticktime":17})"});
    const auto [run, requests] =
        converse("kieler", model, "go k(2)\n% Output: n(4)\n;\n% Output:\n;\n");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK(requests == "{\"go\":true,\"k\":2}\n{\"go\":false,\"k\":0}\n");

    const Run changed = converse("kieler", model, "go k(2)\n% Output: n(5)\n;\n").run;
    CHECK(changed.status == 1);
    CHECK_THAT(changed.out,
               contains("expected n(5), observed n(4)") && contains("printed by the model"));
    CHECK_THAT(converse("kieler", model, "og\n% Output:\n;\n").run.out, contains("no input 'og'"));
}

TEST_CASE("The kieler protocol works with a greeting that has no interface", "[exec]") {
    const std::string model =
        scripted(R"({"A":false,"O":false,"O_val":0})",
                 {R"({"A":true,"O":true,"O_val":7})", R"({"A":false,"O":false,"O_val":7})"});
    const auto [run, requests] = converse("kieler", model, "A\n% Output: O(7)\n;\n% Output:\n;\n");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK(requests == "{\"A\":true}\n{\"A\":false}\n");
    CHECK(converse("kieler", model, "A\n% Output:\n;\n").run.status == 1);
    CHECK_THAT(converse("kieler", model, "B\n% Output: O(7)\n;\n").run.out,
               contains("has no input 'B'"));
}

TEST_CASE("The csimul protocol passes over prompts and echoes", "[exec]") {
    const std::string model =
        scripted("", {"M> GO S(\"a\"\"b\");\n--- Output: X Y(-3) T(\"say \"\"x\"\"\") B(true) ",
                      "M> ;\n--- Output: "});
    const std::string first =
        "GO S(\"a\\\"b\")\n% Output: X Y(-3) T(\"say \\\"x\\\"\") B(true)\n;\n";
    const auto [run, requests] = converse("csimul", model, first + "% Output:\n;\n");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK(requests == "GO S(\"a\"\"b\");\n;\n");
    CHECK(converse("csimul", model, first + "% Output: X\n;\n").run.status == 1);
}

TEST_CASE("An event that csimul refuses does not take the next one's answer", "[exec]") {
    const std::string model = R"(while read -r line; do echo "M> $line"
        case $line in BAD*) echo '*** Error: not an input: BAD' >&2 ;; *) echo '--- Output: ' ;; esac
        done)";
    const std::string rest = GENERATE("", "% Output:\n;\n");
    const Run run = converse("csimul", model, "% Output:\n;\nBAD\n% Output:\n;\n" + rest).run;
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains("tick 1") && contains("not an input: BAD"));
}

TEST_CASE("The rif protocol takes its interface from the child", "[exec]") {
    const std::string greeting =
        GENERATE("#inputs \"go\":bool \"n\":int\n#outputs \"y\":real \"ok\":bool",
                 "#program \"p\"\n#@inputs\ngo:bool\nn:int\n@#\n@#outputs y:real\nok:bool\n#@");
    const std::string model =
        scripted(greeting, {"#step 1\nt 3 #outs 0.5 t", "\n-2.0\nf # a comment"});
    const std::string first = "go n(3)\n% Output: y(0.5) ok\n;\n";
    const auto [run, requests] = converse("rif", model, first + "n(-1)\n% Output: y(-2.0)\n;\n");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK(requests == "t 3\nf -1\n");
    CHECK(converse("rif", model, first + "n(-1)\n% Output: y(-2.0) ok\n;\n").run.status == 1);
    CHECK_THAT(converse("rif", scripted(greeting, {"0.5 t 1"}), first).run.out,
               contains("more values"));
    CHECK_THAT(converse("rif", scripted(greeting, {"oops t"}), first).run.out,
               contains("fits 'y'"));
}

}  // namespace retick::test
