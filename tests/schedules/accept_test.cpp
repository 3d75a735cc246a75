// retick accept, as a user types it.
#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

using namespace retick::test;

namespace {

/// A model whose outputs are a Python expression of the tick's number `t` and its input `n`.
void writeModel(const Sandbox& box, const std::string& outputs, const std::string& name = "m.py") {
    box.write(name,
              "import json, os, sys\n"
              "for t, line in enumerate(sys.stdin):\n"
              "    n = json.loads(line).get('N', 0)\n"
              "    print(json.dumps(" +
                  outputs + "), flush=True)\n");
}

void writeSchedule(const Sandbox& box, const std::string& rules = "",
                   const std::string& keys = "") {
    box.write("retick.json", R"({"models": "*.py", "chain": [{"use": "replay"},
        {"use": "exec", "command": ["python3", "-S", "{model}"]}, {"use": "validate")" +
                                 rules + "}]" + keys + "}");
}

/// Gives the exit status too, so that one check shows all.
std::string accept(const Sandbox& box, const std::string& options = "--yes") {
    const Run run = box.run("retick accept " + options);
    return run.all() + "exit " + std::to_string(run.status);
}

}  // namespace

TEST_CASE("accept changes only the outputs that differ", "[accept]") {
    const Sandbox box;
    writeSchedule(box);
    writeModel(box, "{'X': min(n, 5), 'BIG': n > 5}");
    const std::string passing = "\xEF\xBB\xBF% by hand\r\n!reset;\r\nN=1 %Output: X (0x1);\r\n";
    box.write("m.eso", passing +
                           "! reset;\r\nN(2)  % two\r\n% Output: X(0x2) OLD\r\n;\r\n"
                           "N(9)\r\n% Output: X(9) % nine\r\n;\r\n% end");
    const std::string before = box.read("m.eso");
    const std::string change =
        "CHANGE  m.py  trace 1: 3 values in 2 ticks\n"
        "m.eso:6:18: tick 0: OLD -> no OLD\n"
        "m.eso:9:11: tick 1: X(9) -> X(5)\n"
        "m.eso:9:1: tick 1: no BIG -> BIG\n\n";
    CHECK(accept(box, "") == change +
                                 "there is no terminal to ask on; give --yes to accept\n"
                                 "no file was changed\nexit 1");
    CHECK(box.run("yes | retick accept").status == 1);
    CHECK(box.read("m.eso") == before);

    CHECK(accept(box) == change + "accepted 1 trace in m.eso\nexit 0");
    CHECK(box.read("m.eso") == passing +
                                   "! reset;\r\nN(2)  % two\r\n% Output: X(0x2)\r\n;\r\n"
                                   "N(9)\r\n% Output: X(5) BIG % nine\r\n;\r\n% end");
    CHECK_THAT(accept(box), contains("nothing to accept: 2 passed"));
}

TEST_CASE("accept asks on a terminal", "[accept]") {
    const Sandbox box;
    writeSchedule(box);
    writeModel(box, "{'X': 2}");
    box.write("m.eso", "% Output: X(1);");
    for (const char* answer : {"\n", "n\n", "yesterday\n"}) {
        const Run run = box.run("script -qec 'retick accept' /dev/null", answer);
        CHECK_THAT(run.out, contains("Accept the change to 1 trace? [y/N]"));
        CHECK(run.status == 1);
        CHECK(box.read("m.eso") == "% Output: X(1);");
    }
    CHECK(box.run("script -qec 'retick accept' /dev/null", "y\n").status == 0);
    CHECK(box.read("m.eso") == "% Output: X(2);");
}

TEST_CASE("accept leaves a trace that ends in an error, also behind its difference", "[accept]") {
    const Sandbox box;
    writeSchedule(box);
    writeModel(box, "{'X': 6 // n}");
    const std::string crashing = "! reset; N(1) % Output: X(1); N(0) % Output: X(0);\n";
    box.write("m.eso", crashing + "! reset; N(2) % Output: X(2);\n");
    const std::string output = accept(box);
    CHECK_THAT(output, contains("ZeroDivisionError") && contains("1 case cannot be accepted") &&
                           contains("exit 2"));
    CHECK(box.read("m.eso") == crashing + "! reset; N(2) % Output: X(3);\n");
}

TEST_CASE("accept refuses what would fail again", "[accept]") {
    const Sandbox box;
    const std::string trace = "% Output: X(1); % Output: X(1);";
    box.write("m.eso", trace);
    writeModel(box, "{'X': 2}");
    std::string reason;
    SECTION("a value that changes from run to run") {
        writeSchedule(box);
        writeModel(box, "{'X': os.urandom(8).hex()}");
        reason = "not deterministic";
    }
    SECTION("another model that owns the file") {
        writeSchedule(box, "", R"(, "traces": ["m.eso"])");
        writeModel(box, "{'X': 1}", "other.py");
        reason = "another model or implementation disagrees";
    }
    SECTION("a failure that the schedule expects elsewhere") {
        writeSchedule(box, "", R"(, "expect": [{"match": "m.py", "verdict": "fail", "tick": 1}])");
        reason = R"("expect" is about this trace)";
    }
    SECTION("an assertion") {
        writeSchedule(box, R"(}, {"use": "assert", "never": "BAD")",
                      R"(, "signals": {"X": {"dir": "out"}, "BAD": {"dir": "out"}})");
        writeModel(box, "{'X': 2, 'BAD': t == 1}");
        reason = "the assertion on BAD fails in tick 1";
    }
    CHECK_THAT(accept(box), contains(reason) && contains("exit 1"));
    CHECK(box.read("m.eso") == trace);
}

TEST_CASE("accept keeps what the rules let pass", "[accept]") {
    const Sandbox box;
    writeSchedule(box, R"(, "tolerance": {"R": {"abs": 0.5}}, "ignore": ["I"], "volatile": ["V"])");
    writeModel(box, "{'R': 1.25, 'I': 7, 'V': 8, 'D': 9, 'X': t}");
    box.write("m.eso", "% Output: R(1.0) I(0) V(0) D(*) X(5);\n% Output: R(3.0) V(0) D(*) X(1);\n");
    CHECK_THAT(accept(box), contains("exit 0"));
    CHECK(box.read("m.eso") ==
          "% Output: R(1.0) I(0) V(0) D(*) X(0);\n% Output: R(1.25) V(0) D(*) X(1);\n");
}

TEST_CASE("accept takes one trace, and writes under the file's own names", "[accept]") {
    const Sandbox box;
    box.write("retick.json",
              R"({"models": "*.py", "chain": [{"use": "replay", "rename": {"OLD": "X"}},
        {"use": "exec", "command": ["python3", "-S", "{model}"]}, {"use": "validate"}]})");
    writeModel(box, "{'X': 2}");
    box.write("m.eso", "! reset; % Output: OLD(0);\n! reset; % Output: OLD(1);\n");
    CHECK_THAT(accept(box, "m.py --trace 1 -y"), contains("exit 0"));
    CHECK(box.read("m.eso") == "! reset; % Output: OLD(0);\n! reset; % Output: OLD(2);\n");
}

TEST_CASE("accept works in every format", "[accept]") {
    const std::string extension = GENERATE("eso.zst", "jsonl", "ktrace", "csv", "vcd", "rif");
    const bool isForeign = extension == "csv" || extension == "vcd" || extension == "rif";
    const std::string file = "m." + extension;
    const Sandbox box;
    writeSchedule(box);
    writeModel(box, "{'X': min(n, 5)}");
    box.write(".in/old.eso", "N(1) % Output: X(1); N(7) % Output: X(7); N(2) % Output: X(2);");
    box.write(".in/new.eso", "N(1) % Output: X(1); N(7) % Output: X(5); N(2) % Output: X(2);");
    REQUIRE(box.run("retick convert .in/old.eso " + file).status == 0);
    if (isForeign) {
        CHECK_THAT(accept(box), contains("--overwrite") && contains("exit 2"));
        CHECK(box.run("retick diff .in/old.eso " + file).status == 0);
    }
    CHECK_THAT(accept(box, isForeign ? "-y --overwrite" : "-y"), contains("exit 0"));
    CHECK_THAT(box.run("retick diff .in/new.eso " + file).all(), contains("no difference"));
}

TEST_CASE("accept makes no trace of a stimulus or of a broken file", "[accept]") {
    const Sandbox box;
    writeSchedule(box);
    writeModel(box, "{'X': 2}");
    for (const char* text : {"N(1);", "% Output: X(1); N(", ""}) {
        box.write("m.eso", text);
        CHECK_THAT(accept(box), contains("exit 2"));
        CHECK(box.read("m.eso") == text);
    }
}

TEST_CASE("accept corrects every tick of a long trace, also under lead and lag", "[accept]") {
    const std::string rules = GENERATE("", R"(, "tolerance": {"X": {"lead": 3, "lag": 3}})");
    const Sandbox box;
    writeSchedule(box, rules);
    writeModel(box, "{'X': t}");
    std::string before;
    std::string after;
    for (int tick = 0; tick < 3000; ++tick) {
        before += "% Output: X(-1);\n";
        after += "% Output: X(" + std::to_string(tick) + ");\n";
    }
    box.write("m.eso", before);
    CHECK_THAT(accept(box), contains("3,000 values in 3,000 ticks") && contains("exit 0"));
    CHECK((box.read("m.eso") == after));
}
