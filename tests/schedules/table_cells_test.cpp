// What the cells of a table mean for variables, and what a new recording does to a table.
#include "tests/support/suite.h"

using namespace retick::test;

namespace {

constexpr const char* kAdder = R"(synchronous program Adder (1)
input int a;
input int b;
output int sum;
state (top) { sum = a + b; pause(); trans(top); }
)";

struct Adder : Sandbox {
    /// `replay` and `keys` are more members of the replay link and of the schedule.
    explicit Adder(std::string_view replay = "", std::string_view keys = "") {
        write("m.s", kAdder);
        write(
            "retick.json",
            fmt::format(
                R"({{"chain": [{{"use": "replay"{}}}, {{"use": "s"}}, {{"use": "validate"}}]{}}})",
                replay, keys));
    }
};

}  // namespace

TEST_CASE("A variable's empty cell is an error, 0 or the last value", "[cells]") {
    const std::string hold = R"(, "empty": "hold")";
    const auto [replay, csv, status,
                text] = GENERATE_REF(table<std::string, std::string, int, std::string>({
        {"", "a,b,sum\n1,2,3\n,2,3\n", 2, "m.csv:3:1: error: the variable 'a' has an empty cell"},
        {"", "a,b,sum\n1,2,3\n1,2,\n", 2, "the variable 'sum' has an empty cell"},
        {"", "in:a,in:b,out:sum\n1,2,3\n,2,2\n2,-2,\n", 0, "3 values compared"},
        {"", "in:a,in:b,out:sum\n1,2,\n", 1, "expected sum(0), observed sum(3)"},
        {hold, "a,b,sum\n1,2,3\n,5,6\n2,4,\n", 0, "3 values compared"},
        {hold, "a,b,sum\n1,2,3\n,5,\n", 1, "expected sum(3), observed sum(6)"},
        {hold, "a,b,sum\n1,2,\n", 2, "there is no earlier value to hold"},
    }));
    const Adder box(replay);
    box.write("m.csv", csv);
    expect(box, "retick check", status, text);
}

TEST_CASE("A held value lasts over many blocks of ticks, but not into the next trace", "[cells]") {
    const Adder box(R"(, "empty": "hold")");
    std::string csv = "trace,a,b,sum\n0,7,0,7\n";
    for (int tick = 1; tick < 3000; ++tick) {
        csv += fmt::format("0,,{},{}\n", tick, tick + 7);
    }
    box.write("m.csv", csv + "1,1,1,\n");
    CHECK(verdictsOf(box) == "m.csv:pass m.csv:error");
}

TEST_CASE("An input with no column takes its default, which must fit", "[cells]") {
    const auto [value, status, text] = GENERATE(table<std::string, int, std::string>(
        {{"4", 0, "1 passed"}, {"5", 1, "observed sum(6)"}, {"0.5", 2, "the input 'b' is"}}));
    const Adder box("", R"(, "defaults": {"b": )" + value + "}");
    box.write("m.csv", "a,sum\n1,5\n");
    expect(box, "retick check", status, text);
}

TEST_CASE("An unknown digit of an input is an error, or with \"x\": \"ignore\" a 0", "[cells]") {
    const std::string csv = "a,b,sum\n0b1x1z,0,10\n0b1" + std::string(31, 'x') + ",0,-2147483648\n";
    const Adder strict;
    strict.write("m.csv", csv);
    expect(strict, "retick check", 2, "x and z drive 0");
    const Adder lenient("", R"(, "x": "ignore")");
    lenient.write("m.csv", csv);
    expect(lenient, "retick check", 0, "1 passed");
}

TEST_CASE("Appending and replacing leave the other traces of any format as they were", "[cells]") {
    const std::string file = "m." + std::string(GENERATE("csv", "rif", "vcd", "ktrace", "jsonl"));
    CAPTURE(file);
    const Adder box;
    const auto record = [&](const std::string& inputs, const std::string& more = "") {
        expect(
            box,
            fmt::format("echo '{}' | retick record m.s --inputs - --overwrite --trace-file {} {}",
                        inputs, file, more),
            0);
    };
    const auto tick = [](int a, int b) {
        return fmt::format("a({}) b({}) % Output: sum({});\n", a, b, a + b);
    };
    record("a(1) b(2); a(3) b(4);");
    record("a(5) b(6);");
    record("a(-7) b(8); a(9) b(100000);");
    record("a(2) b(2); a(3) b(3);", "--replace 1");
    box.write("wanted/t.eso", "! reset;" + tick(1, 2) + tick(3, 4) + "! reset;" + tick(2, 2) +
                                  tick(3, 3) + "! reset;" + tick(-7, 8) + tick(9, 100000));
    expect(box, "retick diff wanted/t.eso " + file, 0, "3 traces with 6 ticks");
}

TEST_CASE("A table gains a new output's column, which its old traces leave open", "[cells]") {
    const std::string file = "m." + std::string(GENERATE("csv", "rif", "vcd"));
    CAPTURE(file);
    const Adder box;
    const std::string record = "retick record m.s --inputs - --overwrite --trace-file " + file;
    expect(box, "echo 'a(1) b(2);' | " + record, 0);
    expect(box, "sed -i 's/int sum;/& output int twice;/; s/pause/twice = 2 * a; &/' m.s", 0);
    expect(box, "echo 'a(4) b(1);' | " + record, 0);
    expect(box, "retick check", 0, "2 passed; 2 ticks and 3 values compared");
    expect(box, "sed -i 's/2 [*] a/3 * a/' m.s", 0);
    CHECK(verdictsOf(box) == fmt::format("{0}:pass {0}:fail", file));

    const std::string before = box.read(file);
    expect(box, "sed -i 's/int b;/& input int c = 5;/' m.s; echo 'c(1);' | " + record, 2,
           "has no column for the input 'c'");
    CHECK(box.read(file) == before);
}

TEST_CASE("Another tool's dump takes no new trace", "[cells]") {
    const Adder box;
    const std::string dump = "$var wire 1 ! clk $end\n$enddefinitions $end\n#0\n0!\n#1\n1!\n";
    box.write("m.vcd", dump);
    expect(box, "echo 'a(1);' | retick record m.s --inputs - --overwrite --trace-file m.vcd", 2,
           "cannot take a new trace");
    CHECK(box.read("m.vcd") == dump);
}

TEST_CASE("accept keeps a spreadsheet's decimal commas", "[cells]") {
    const Sandbox box;
    box.write("m.strl",
              "module M: input I : double; output O : double;\n"
              "loop emit O(?I + 0.25); pause end end module\n");
    box.write("m.csv", "I;O\n1,5;1,5\n");
    expect(box, "retick accept --yes --overwrite", 0);
    CHECK(box.read("m.csv") == "I;O\n1,5;1,75\n");
}

TEST_CASE("A stimulus has the inputs of a trace, and nothing else", "[cells]") {
    const Sandbox box;
    box.write("m.eso", kGoodTrace);
    expect(box, "retick convert m.eso m.esi", 0, "the outputs are left out");
    CHECK(box.read("m.esi") == "! reset;\nA\n;\nN(1)\n;\n");
}

TEST_CASE("Random integers reach both ends of their range, and nothing outside", "[cells]") {
    const auto [low, high] = GENERATE(table<std::string, std::string>(
        {{"-2", "1"}, {"18446744073709551612", "18446744073709551615"}}));
    const Sandbox box;
    box.write("m.sh", "while read -r in; do echo \"$in\" >>seen; echo '{}'; done");
    box.write("retick.json",
              fmt::format(R"({{"models": "m.sh", "signals": {{"n": {{"dir": "in", "type": "{}",
                  "range": [{}, {}]}}}}, "chain": [{{"use": "replay"}},
                  {{"use": "exec", "command": ["sh", "m.sh"]}}, {{"use": "validate"}}]}})",
                          low == "-2" ? "int8" : "uint64", low, high));
    expect(box, "retick record m.sh --random 200 --seed 1", 0);
    CHECK(box.run("grep -oE -- '-?[0-9]+' seen | sort -nu | sed -n '1p; $p; $='").out ==
          low + "\n" + high + "\n4\n");
}
