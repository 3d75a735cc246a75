// retick convert and retick diff, as a user types them.
#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

using namespace retick::test;

namespace {

constexpr const char* kLamp =
    "! reset;\nON LEVEL(3)\n% Output: GLOW(3) HUM\n;\n% Output:\n;\n"
    "! reset;\nLEVEL(0)\n% Output: GLOW(0)\n;\n";

Run diff(const std::string& left, const std::string& right, const std::string& extension = ".eso") {
    const Sandbox box;
    box.write("a.eso", left);
    box.write("b" + extension, right);
    Run run = box.run("retick diff a.eso b" + extension);
    CHECK(box.run("retick diff b" + extension + " a.eso").status == run.status);
    return run;
}

}  // namespace

TEST_CASE("convert writes JSON Lines", "[convert]") {
    const Sandbox box;
    box.write("lamp.eso", kLamp);
    const Run run = box.run("retick convert lamp.eso lamp.jsonl");
    CHECK(run.out == "wrote 2 traces with 3 ticks to lamp.jsonl\n");
    CHECK(box.read("lamp.jsonl") == R"({"in":{"ON":true,"LEVEL":3},"out":{"GLOW":3,"HUM":true}}
{"in":{},"out":{}}
{"reset":true}
{"in":{"LEVEL":0},"out":{"GLOW":0}}
)");
    CHECK(box.run("retick convert lamp.jsonl -").out == kLamp);
}

TEST_CASE("A trace survives every format", "[convert]") {
    const std::string name = GENERATE("t.jsonl.zst", "t.ktrace", "t.csv", "t.vcd", "t.rif");
    const Sandbox box;
    box.write("a.eso",
              "ON N(3) % Output: X(1.5) P;\nN(0) % Output: X(-2.0);\nN(7) % Output: X(0.1);");
    const Run run = box.run("retick convert a.eso " + name + " && retick diff a.eso " + name +
                            " && retick convert " + name + " b.eso && retick diff a.eso b.eso");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK((run.out.find("no longer checked") != std::string::npos) == (name != "t.jsonl.zst"));
}

TEST_CASE("convert invents no expectations", "[convert]") {
    const Sandbox box;
    CHECK(box.run("retick convert - a.jsonl >/dev/null; cat a.jsonl", "A;").out ==
          "{\"in\":{\"A\":true}}\n");
    CHECK(box.run("retick convert a.jsonl -").out == "! reset;\nA\n;\n");
    box.write("late.ktrace", "a=1; a=2 => x=5;");
    CHECK(box.run("retick convert late.ktrace -").out ==
          "! reset;\na(1)\n% Output: x(*)\n;\na(2)\n% Output: x(5)\n;\n");
}

TEST_CASE("convert asks for the direction of plain columns", "[convert]") {
    const Sandbox box;
    box.write("a.csv", "in_a,in_b,sum\n1,2,3\n");
    CHECK_THAT(box.run("retick convert a.csv a.eso").err, contains("--in"));
    CHECK_THAT(box.run("retick convert a.csv a.eso --in in_c").err, contains("matches no"));
    CHECK(box.run("ls -A").out == "a.csv\n");
    CHECK(box.run("retick convert a.csv - --in 'in_*'").out ==
          "! reset;\nin_a(1) in_b(2)\n% Output: sum(3)\n;\n");
}

TEST_CASE("convert replaces a file only when told to, and only whole", "[convert]") {
    const Sandbox box;
    box.write("a.eso", kLamp);
    box.write("cut.eso", "A; B");
    box.write("b.jsonl", "old");
    CHECK_THAT(box.run("retick convert a.eso b.jsonl").err, contains("--overwrite"));
    CHECK(box.run("retick convert cut.eso b.jsonl --overwrite").status == 2);
    CHECK(box.read("b.jsonl") == "old");
    CHECK(box.run("retick convert a.eso b.jsonl --overwrite").status == 0);
}

TEST_CASE("diff names the first difference in both files", "[diff]") {
    const Run run = diff("! reset; A;\n! reset;\n;\n% Output: X(1) Y;\nB;",
                         "! reset; A; ! reset; ; % Output: X(2);\n;");
    CHECK(run.status == 1);
    CHECK(run.out ==
          "DIFFER  trace 1, tick 1\n"
          "a.eso:4:11: note: X(1)\nb.eso:1:34: note: X(2)\n"
          "a.eso:4:16: note: Y\nb.eso:1:24: note: no Y\n");
}

TEST_CASE("diff tells meaning from spelling", "[diff]") {
    CHECK(diff("A, B %Output: X (0x10) Y(nan);", "% note\nB A\n% Output: Y(NaN) X(16)\n;").status ==
          0);
    CHECK(diff("A;", "B;").status == 1);
    CHECK(diff("A;", "% Output: A;").status == 1);
    CHECK(diff("% Output: X;", "% Output: X(3);").status == 1);
    CHECK(diff("% Output: X(*);", "% Output: X(3);").status == 1);
    CHECK(diff("% Output: X(0);", "% Output:;").status == 1);
    CHECK(diff("N(9007199254740993);", "N(9007199254740992);").status == 1);
    CHECK(diff("A;", "A % Output:;").status == 1);
    CHECK(diff("A;", "A; B").status == 2);
    CHECK(diff("", "% nothing").status == 2);
}

TEST_CASE("diff takes a column of zeros for what ESO leaves out", "[diff]") {
    CHECK(diff("A % Output: X(2); % Output:;", "A,X\n1,2\n0,0\n", ".csv").status == 0);
    CHECK(diff("A % Output: X(0); % Output:;", "A,X\n1,0\n0,0\n", ".csv").status == 1);
}

TEST_CASE("A file that is shorter differs", "[diff]") {
    CHECK_THAT(diff("A;;", "A;").out,
               contains("trace 0, tick 1\na.eso:1:3: note: the trace goes on"));
    CHECK_THAT(diff("A;", "A; ! reset;").out, contains("b.eso: note: the file has 2 traces"));
    const std::string ticks(5000, ';');
    CHECK_THAT(diff(ticks + "A;", ticks + ";").out, contains("tick 5000"));
}
