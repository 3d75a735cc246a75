// The rules that keep a run from passing in silence.
#include <random>

#include "tests/support/suite.h"

namespace retick::test {

TEST_CASE("a failure names its place, tick and values, and the command to debug it", "[verdicts]") {
    const Sandbox box;
    writePair(box, "m", std::string(kGoodTrace) + kBadTrace);
    box.write("retick.json", scheduleText());
    const Run run = expect(box, "retick check", 1,
                           "FAIL  m.s  trace 1, tick 1  (schedule: retick.json)\nm.eso:13:11: "
                           "error: expected M(3), observed M(2)\n");
    CHECK_THAT(run.out, contains("  debug: retick debug m.s --trace 1\n"));
    CHECK_THAT(run.out, contains("1 failed, 1 passed; 4 ticks and 8 values compared in "));
    CHECK(run.out.find('\x1b') == std::string::npos);
}

TEST_CASE("one planted difference is reported at just that place", "[verdicts]") {
    constexpr int kFiles = 150;
    const Sandbox box;
    std::mt19937 random(2);
    std::vector<nlohmann::json> planted;
    for (int file = 0; file < kFiles; ++file) {
        const std::size_t traces = 1 + random() % 3;
        const std::size_t wrongTrace = random() % traces;
        std::string text;
        for (std::size_t trace = 0; trace < traces; ++trace) {
            const std::size_t ticks = 1 + random() % (file % 10 == 0 ? 3000 : 70);
            const std::size_t wrongTick = file % 7 == 0 ? ticks - 1 : random() % ticks;
            text += "! reset;\n";
            for (std::size_t tick = 0; tick < ticks; ++tick) {
                bool hasB = random() % 2 == 0;
                bool hasM = random() % 2 == 0;
                int value = static_cast<int>(random() % 200) - 100;
                text += fmt::format("{} {}\n", hasB ? "A" : "",
                                    hasM ? fmt::format("N({})", value - 1) : "");
                if (trace == wrongTrace && tick == wrongTick) {
                    const unsigned change = random() % 3;
                    hasB = hasB != (change == 0);
                    hasM = change == 2 || hasM != (change == 1);
                    value += change == 2 ? 1 : 0;
                    planted.push_back({trace, tick, std::count(text.begin(), text.end(), '\n') + 1,
                                       change == 0 ? "B" : "M"});
                }
                text += fmt::format("% Output: {} {}\n;\n", hasB ? "B" : "",
                                    hasM ? fmt::format("M({})", value) : "");
            }
        }
        writePair(box, fmt::format("m{:03}", file), text);
    }
    const nlohmann::json result = resultOf(box);
    std::vector<nlohmann::json> found;
    for (const nlohmann::json& one : result["cases"]) {
        if (one["verdict"] != "pass") {
            const nlohmann::json& divergence = one.at("divergence");
            CHECK(divergence["signals"].size() == 1);
            found.push_back({one["trace"], divergence["tick"], divergence["line"],
                             divergence["signals"][0]["name"]});
        }
    }
    CHECK(found == planted);
}

TEST_CASE("each kind of trace gets its verdict", "[verdicts]") {
    struct Row {
        const char* trace;
        int status;
        const char* text;
    };
    const Row rows[] = {
        {"\n% Output:\n;", 0, "1 passed"},
        {"A\n% Output:\n;\n", 1, "expected no B, observed B"},
        {"\n% Output: B\n;\n", 1, "expected B, observed no B"},
        {"N(4)\n% Output: M\n;\n", 0, "1 passed"},
        {"A(1)\n% Output: B(true)\n;\nA(0)\n% Output: B(0)\n;\n", 0, "1 passed"},
        {"\n% Output:\n;\n\n% Output: C\n;\n", 1, "tick 1"},
        {"A;\nA;\n", 2, "it is a stimulus"},
        {"A\n% Output: B\n;\nA\n% Output: B\n", 2, "m.eso:"},
        {"", 2, "no trace"},
        {"! reset;\n", 2, "nothing was checked"},
        {"! reset;\n! reset;\nA\n% Output:\n;\n", 1, "trace 1, tick 0"},
        {"NN(1)\n% Output:\n;\n", 2, "m.eso:1:1: error: the simulator has no input 'NN'"},
        {"NN(1)\n% Output:\n;\n", 2, "did you mean 'N'?"},
        {"N(1.5)\n% Output:\n;\n", 2, "N(1.5) does not fit"},
        {"N(4294967297)\n% Output: M(2)\n;\n", 2, "does not fit"},
        {"N(1)\n% Output: M(4294967298)\n;\n", 1, "observed M(2)"},
        {"A\n% Output:\n;\nN(\"x\")\n% Output:\n;\n", 1, "tick 0"},
        {"\xEF\xBB\xBF! reset;\r\nA\r\n% Output: B\r\n;\r\n", 0, "1 passed"},
    };
    for (const Row& row : rows) {
        const Sandbox box;
        writePair(box, "m", row.trace);
        INFO(row.trace);
        expect(box, "retick check", row.status, row.text);
    }
}

TEST_CASE("a model with no outputs passes on empty expectations", "[verdicts]") {
    const Sandbox box;
    box.write("m.s", "synchronous program M (1) input signal A; state (top) { halt(); }");
    box.write("m.eso", "A\n% Output:\n;\n");
    expect(box, "retick check", 0, "1 passed; 1 tick and 0 values compared");
}

TEST_CASE("a run that checks nothing is an error", "[verdicts]") {
    const Sandbox box;
    expect(box, "retick check", 2, "nothing was checked");
    expect(box, "retick check gone.s", 2, "gone.s");
    writePair(box, "m");
    expect(box, "retick check --filter 'x*'", 2, "nothing was checked");
    expect(box, "retick check --trace 1", 2, "there is no trace 1");
    expect(box, "retick check --filter 'm.*' --trace 0", 0, "1 passed");
    expect(box, "retick check --shard 1/2", 0, "0 passed");
}

TEST_CASE("one broken pair stops no other, and an error outranks a failure", "[verdicts]") {
    const Sandbox box;
    writePair(box, "a");
    box.write("a.s", "synchronous program A (1)\nstate (top) { emit(X); }\n");
    writePair(box, "b", kBadTrace);
    writePair(box, "c");
    CHECK(verdictsOf(box) == "a.eso:error b.eso:fail c.eso:pass");
    expect(box, "retick check", 2, "a.s:2:20: error:");
    CHECK(verdictsOf(box, "-j 1 --fail-fast b.s c.s") == "b.eso:fail c.eso:skip");
}

TEST_CASE("ignore, only and ignore_extra narrow the comparison, but never to nothing",
          "[verdicts]") {
    const Sandbox box;
    const auto with = [&](const char* rules, int status, const char* text) {
        box.write("retick.json", scheduleText(rules));
        INFO(rules);
        expect(box, "retick check", status, text);
    };
    writePair(box, "m", kBadTrace);
    with(R"(, "ignore": ["M"])", 0, "2 values");
    with(R"(, "ignore": ["B"])", 1, "M(3)");
    with(R"(, "only": ["B"])", 0, "2 values");
    with(R"(, "only": ["M"])", 1, "M(3)");
    with(R"(, "ignore_extra": true)", 1, "M(3)");
    with(R"(, "ignore": ["*"])", 2, "to compare");
    with(R"(, "only": [])", 2, "nothing to compare");
    with(R"(, "ignore": ["M", "BB"])", 2, "no model of this schedule has a signal 'BB'");
    expect(box, "retick check m.s", 0);
    writePair(box, "m", "A N(1)\n% Output: M(2)\n;\n");
    with(R"(, "ignore_extra": true)", 0, "1 passed");
    with("", 1, "observed B");
}

TEST_CASE("a trace whose outputs are all unknown passes nothing when x is ignored", "[verdicts]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    box.write("retick.json", scheduleText("", R"(, "x": "ignore")"));
    box.write("m.csv", "N,M\n1,0bx\n2,0bxz\n");
    expect(box, "retick check", 2, "nothing is left to compare");
    box.write("m.csv", "N,M\n1,0bx\n2,0b1x\n");
    expect(box, "retick check", 0, "2 ticks and 1 value compared");
}

TEST_CASE("a trace in which nothing is compared is no pass", "[verdicts]") {
    const Sandbox box;
    writePair(box, "m", std::string(kGoodTrace) + "! reset;\nA\n% Output: M(7)\n;\n");
    box.write("retick.json", scheduleText(R"(, "skip": [0, 0])"));
    CHECK(verdictsOf(box) == "m.eso:pass m.eso:skip");
}

TEST_CASE("a column that an undeclared simulator never shows is no evidence", "[verdicts]") {
    const Sandbox box;
    box.write("m.sh", R"(while read -r line; do echo '{"RENAMED":true}'; done)");
    box.write("m.csv", "in:A,out:ALARM\n1,FALSE\n1,\n");
    expect(box, "retick check --ext sh --exec 'sh {model}'", 2, "nothing is left to compare");
}

TEST_CASE("a rename that meets no signal is an error", "[verdicts]") {
    const Sandbox box;
    writePair(box, "m");
    box.write(
        "retick.json",
        R"({"chain": [{"use": "replay"}, {"use": "s", "rename": {"TYPO": "X"}}, {"use": "validate"}]})");
    expect(box, "retick check", 2, "no model of this schedule has a signal 'TYPO'");
}

TEST_CASE("a long lag reaches across blocks, and hides no earlier divergence", "[verdicts]") {
    const Sandbox box;
    box.write("retick.json", scheduleText(R"(, "tolerance": {"B": {"lag": 100}})"));
    std::string late;
    for (int tick = 0; tick < 5000; ++tick) {
        late += fmt::format("{}\n% Output: {}\n;\n", tick % 250 == 95 ? "A" : "",
                            tick % 250 == 5 ? "B" : "");
    }
    writePair(box, "m", late);
    expect(box, "retick check", 0, "1 passed");
    std::string lost;
    for (int tick = 0; tick < 300; ++tick) {
        lost += fmt::format("\n% Output: {}\n;\n", tick == 20 ? "B" : tick == 25 ? "M(1)" : "");
    }
    writePair(box, "m", lost);
    expect(box, "retick check", 1, "trace 0, tick 20");
}

TEST_CASE("of several diverging signals, the earliest tick is reported", "[verdicts]") {
    const Sandbox box;
    for (const char* trace :
         {"\n% Output: M(1)\n;\n\n% Output: B\n;\n", "\n% Output: B\n;\n\n% Output: M(1)\n;\n"}) {
        writePair(box, "m", trace);
        expect(box, "retick check", 1, "trace 0, tick 0");
    }
}

TEST_CASE("a log of inputs alone is a stimulus in JSON Lines too", "[verdicts]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    box.write("m.jsonl", "{\"in\": {}}\n{\"in\": {\"A\": false}}\n");
    expect(box, "retick check", 2, "it is a stimulus");
}

TEST_CASE("an expected failure must happen, and in just that way", "[verdicts]") {
    const Sandbox box;
    const auto with = [&](const std::string& entry) {
        box.write("retick.json",
                  scheduleText("", R"(, "expect": [{"match": "m.s", )" + entry + "}]"));
        return verdictsOf(box);
    };
    writePair(box, "m", std::string(kGoodTrace) + kBadTrace);
    CHECK(with(R"("verdict": "fail", "trace": 1, "tick": 1, "signal": "M")") ==
          "m.eso:pass m.eso:xfail");
    expect(box, "retick check", 0, "1 failed as expected");
    for (const char* other :
         {R"("verdict": "fail", "trace": 0)", R"("verdict": "fail", "tick": 0)",
          R"("verdict": "fail", "signal": "B")", R"("verdict": "fail", "message": "other")",
          R"("verdict": "error")"}) {
        CHECK(with(other) == "m.eso:pass m.eso:fail");
    }
    writePair(box, "m");
    CHECK(with(R"("verdict": "fail")") == "m.eso:fail");
    box.write("m.s", "nonsense");
    CHECK(with(R"("verdict": "fail")") == "m.eso:fail");
    std::filesystem::remove(box.path("m.eso"));
    CHECK(with(R"("verdict": "error")") == "m.s:xfail");
    box.write("m.s", kEcho);
    CHECK(with(R"("verdict": "error")") == "m.s:fail");
    std::filesystem::remove(box.path("m.s"));
    writePair(box, "n");
    expect(box, "retick check", 2, "matches no model");
}

TEST_CASE("a broken schedule gives its place and a suggestion", "[verdicts]") {
    const std::pair<std::string, const char*> rows[] = {
        {scheduleText(R"(, "ignor": ["M"])"), "did you mean 'ignore'?"},
        {scheduleText("", ",\n \"modles\": \"*.s\""), "retick.json:2:2: error:"},
        {scheduleText("", R"(, "version": 2)"), "version 1"},
        {scheduleText("", R"(, "chain": [])"), "twice"},
        {scheduleText("", R"(, "timeout": {"tick": 0})"), "more than 0"},
        {R"({"chain": [{"use": "replay"}, {"use": "validate"}, {"use": "s"}]})",
         "'validate' stands before 's'"},
        {R"({"chain": [{"use": "replay"}, {"use": "s"}, {"use": "validat"}]})",
         "did you mean 'validate'?"},
        {R"({"chain": [{"use": "replay"}, {"use": "s"}]})", "no validate link"},
        {R"({"chain": [{"use": "replay"}, {"use": "s"}, {"use": "validate", "enabled": false}]})",
         "no validate link"},
        {R"({"chain": [{"use": "replay"}, {"use": "s"}, {"use": "s"}, {"use": "validate"}]})",
         "two links write"},
        {"{\n\"chain\": [,]}", "retick.json:2:11: error:"},
        {"", "retick.json"},
        {std::string(100000, '['), "nest"},
    };
    const Sandbox box;
    writePair(box, "m");
    for (const auto& [text, message] : rows) {
        box.write("retick.json", text);
        expect(box, "retick check", 2, message);
    }
    box.write("retick.json", "\xEF\xBB\xBF// A comment.\r\n" + scheduleText() + "\r\n");
    expect(box, "retick check", 0);
}

TEST_CASE("a repeat exposes a simulator that is not deterministic", "[verdicts]") {
    const Sandbox box;
    box.write(
        "m.sh",
        R"(read -r line; if mkdir ran 2>/dev/null; then echo '{}'; else echo '{"B":true}'; fi)");
    box.write("m.eso", "A\n% Output: B\n;\n");
    expect(box, "retick check --ext sh --exec 'sh {model}' --repeat 3", 1, "not deterministic");
    expect(box, "retick check --ext sh --exec 'sh {model}' --repeat 3", 0, "1 passed");
}

}  // namespace retick::test
