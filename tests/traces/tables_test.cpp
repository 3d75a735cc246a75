// CSV, RIF and KTrace.
#include <random>

#include "components/links/replay.h"
#include "core/fit.h"
#include "core/scheduler.h"
#include "tests/support/sandbox.h"
#include "tests/support/table_text.h"
#include "traces/byte_marks.h"

using namespace retick;
using namespace retick::test;

namespace {

const Port kFlag{"on", Type::variable(Base::Bool)};
const Port kSpeed{"speed", Type::variable(Base::Real)};
const Interface kMotor{{kFlag}, {kSpeed}, {}, {}};

/// What `accept` makes of a file, for a simulator that gives these answers.
std::string accepted(const std::string& name, const std::string& text, const std::string& answers) {
    const Sandbox box;
    box.write(name, text);
    box.write("m.sh", "for out in " + answers + "; do read -r in; echo \"$out\"; done\n");
    const Run run = box.run("retick accept m.sh --yes --overwrite --exec 'sh {model}'");
    return run.status == 0 ? box.read(name) : run.all();
}

}  // namespace

TEST_CASE("A CSV file is read as spreadsheets save it", "[csv]") {
    const std::string text = GENERATE(
        as<std::string>(), "on,speed\ntrue,1.5\nfalse,-2\n",
        "\xEF\xBB\xBFon,speed\r\nTRUE,1.5\r\nFALSE,-2", "on,speed\rtrue,1.5\rfalse,-2\r",
        "on;speed\nTrue;1,5\nfalse;-2\n", "on\tspeed\ntrue\t1.5\nfalse\t-2\n",
        "\"on\",\"speed\"\n\"true\",\"1,5\"\n\"false\",\"-2\"\n",
        "Motor test, 2 runs\n\non,speed\n\ntrue,1.5\n,\nfalse,-2\n,\n\n",
        " ON , Speed ,\n true , 1.5 ,\nfalse,-2,\n", "sep=;\nspeed;on\n15e-1;true\n-2;false\n",
        "trace,tick,on,speed\n0,0,true,1.5\n0,1,false,-2\n");
    CHECK(kMotor.read("t.csv", text) == "!> on(true) speed(1.5);> on(false) speed(-2);");
}

TEST_CASE("Between semicolons, a point in an integer may group thousands", "[csv]") {
    const Interface counter{{kFlag}, {{"n", Type::variable(Base::Integer)}, kSpeed}, {}, {}};
    CHECK_THAT(counter.read("t.csv", "on;n\n1;1.000\n"),
               contains("2:3: error: '1.000' is ambiguous"));
    CHECK_THAT(counter.read("t.csv", "on;n\n1;\"-12.000\"\n"), contains("is ambiguous"));
    CHECK_THAT(counter.read("t.csv", "on;n;speed\n1;1.0;1.125\n"), contains("speed(1.125)"));
    CHECK_THAT(counter.read("t.csv", "on,n\n1,1.000\n"), !contains("error"));
}

TEST_CASE("accept fills an empty last cell before the line break", "[csv]") {
    const std::string end = GENERATE("\n", "\r\n", "\r");
    CHECK(accepted("m.csv", "in:A,out:X" + end + "1," + end + "2, " + end,
                   R"('{"X":3}' '{"X":4}')") == "in:A,out:X" + end + "1,3" + end + "2, 4" + end);
}

TEST_CASE("What is ambiguous or broken in a CSV file is named", "[csv]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>(
        {{"", "1:1: error: the file has no header"},
         {"1,2\n3,4\n", "the file has no header"},
         {"on,speed,on\n", "1:10: error: there are two columns for 'on'"},
         {"on,speed\ntrue\n", "2:1: error: the row ends before its cell for 'speed'"},
         {"on,speed\ntrue,1,5\n", "2:8: error: column 3 has no name in the header"},
         {"on,speed\ntrue,\"1,234\"\n",
          "2:6: error: the comma in '1,234' may be a decimal mark or group thousands"},
         {"on;speed\ntrue;1,5\ntrue;1.234\n", "3:6: error: '1.234' is ambiguous"},
         {"on,speed\ntrue,\"1\n", "2:6: error: this quote is never closed"},
         {"tick,on,speed\n0,true,1\n2,true,1\n", "3:1: error: expected tick 1, found '2'"},
         {"trace,on,speed\n0,true,1\n1,true,1\n0,true,1\n",
          "4:1: error: trace '0' cannot follow trace 1"},
         {"on,speed\n" + repeated(",", 200'000),
          "2:100004: error: the row has more cells than the limit"},
         {"on,speed\n1," + repeated("[", 40), "2:3: error: arrays nest deeper"},
         {"on,speed\n1," + repeated("9", 400'000),
          "2:3: error: this is no value within the limits"},
         {"on," + repeated("a", 5000) + "\n", "longer than the limit"},
         {"on,speed\n1," + repeated("1", 17 << 20), "larger than the limit"}}));
    CHECK_THAT(kMotor.read("t.csv", text), contains(message));
}

TEST_CASE("Strings in a CSV file are no formulas, and read back unchanged", "[csv]") {
    const Sandbox box;
    const std::string outputs =
        R"eso(a("=1+1") b("-2") c("@x") d("true") e("") f("'=") g("x,\"y\"\n") h("*") i("\t=1"))eso";
    box.write("t.eso", "! reset;\n% Output: " + outputs + "\n;\n");
    CHECK(box.run("retick convert t.eso t.csv >/dev/null && retick convert t.csv -").out ==
          box.read("t.eso"));
    CHECK_THAT(box.read("t.csv"),
               contains("\n0,0,'=1+1,'-2,'@x,'true,',''=,\"x,\"\"y\"\"\n\",'*,\"'\t=1\"\n"));
}

TEST_CASE("Timed inputs are held or interpolated, and timed expectations must meet the ticks",
          "[csv]") {
    Port level = kSpeed;
    level.isContinuous = true;
    const Interface plant{{level, number("gear")}, {number("y")}, {.step = 0.1}};
    CHECK(plant.read("t.csv",
                     "time,speed,gear\n0,0,1\n0.2,4,1\n0.2,8,2\n0.30000000000000004,8,3\n") ==
          "!> gear(1) speed(0);> gear(1) speed(2.0);> gear(2) speed(8);> gear(3) speed(8);");
    CHECK_THAT(plant.read("t.csv", "time,y\n0,1\n0.2,1\n"),
               contains("3:1: error: tick 1 is at time 0.1, but its row has time 0.2"));
}

TEST_CASE("Both ways to find the cells of a row agree", "[csv]") {
    std::mt19937 random(1);
    std::string bytes(64, ' ');
    for (int round = 0; round < 200; ++round) {
        std::generate(bytes.begin(), bytes.end(), [&] { return ",\n1\xAC"[random() % 4]; });
        REQUIRE(markBytes(bytes.data(), ',', '\n') == markBytesPortably(bytes.data(), ',', '\n'));
    }
}

TEST_CASE("A column that the simulator lacks is never dropped in silence", "[csv]") {
    const Sandbox box;
    box.copy("examples/lamp/lamp.s", "lamp.s");
    box.write("lamp.csv", "ON,GLOW,note\n1,1,first\n,2,\n");
    CHECK_THAT(box.run("retick check").out,
               contains("lamp.csv:1:9: error: the simulator has no input or output 'note'"));
    box.write(
        "retick.json",
        R"({"chain": [{"use": "replay"}, {"use": "s"}, {"use": "validate", "ignore": ["note"]}]})");
    CHECK(box.run("retick check").status == 0);
}

TEST_CASE("A failure behind an empty row says that the row counts as a tick", "[csv]") {
    const Sandbox box;
    box.copy("examples/lamp/lamp.s", "lamp.s");
    box.write("lamp.csv", "ON,GLOW\n,\n1,1\n,\n");
    CHECK_THAT(box.run("retick check").out,
               contains("tick 2") && contains("the empty row in line 2 is ambiguous"));
    box.write("lamp.csv", "tick,ON,GLOW\n0,,\n1,1,1\n,,\n");
    CHECK(box.run("retick check").status == 0);
}

TEST_CASE("A large value that is held for many ticks ends a block of them early", "[ktrace]") {
    const Sandbox box;
    const auto file =
        box.write("m.ktrace", "=> note=\"" + repeated("x", 1 << 20) + "\"" + repeated(";", 100));
    struct Blocks : Component {
        Role role() const override { return Role::Simulator; }
        void connect(Wiring&) override {}
        void advance(Rows& rows) override {
            longest = std::max(longest, rows.end - rows.next);
            rows.next = rows.end;
        }
        std::size_t longest = 0;
    };
    const auto blocks = std::make_shared<Blocks>();
    const auto replay = std::make_shared<Replay>(std::vector<TraceSource>{{file}});
    Scheduler scheduler({{"replay", replay}, {"blocks", blocks}});
    REQUIRE(replay->nextTrace());
    CHECK(scheduler.run().ticks == 100);
    CHECK(blocks->longest <= 4);
}

TEST_CASE("A pure signal's cells are 1, 0 or empty, wherever they stand", "[csv]") {
    for (Row bad = 0; bad <= 24; ++bad) {
        Column column(Type::signal(Base::Pure), 24);
        for (Row row = 0; row < 24; ++row) {
            // An empty cell may still hold the word of an earlier one.
            column.set(row, row % 3 == 2 && row != bad ? Kind::Absent : Kind::Int,
                       row == bad ? 2 : row % 3);
        }
        REQUIRE(fitRows(column, 0, 24, false) == bad);
        for (Row row = 0; row < bad; ++row) {
            REQUIRE(column.kind(row) == (row % 3 == 1 ? Kind::Pure : Kind::Absent));
        }
    }
}

TEST_CASE("record adds to a table and leaves its rows as they are written", "[csv]") {
    const Sandbox box;
    box.copy("examples/lamp/lamp.s", "lamp.s");
    box.write("lamp.csv", "Lamp\r\ntrace;tick;GLOW;OFF;ON\r\n0;0; 1 ;;TRUE\r\n");
    CHECK(box.run("retick record lamp.s --trace-file lamp.csv --inputs -", "ON;\n;\n").status == 2);
    CHECK(box.run("retick record lamp.s --trace-file lamp.csv --inputs - --overwrite", "ON;\n;\n")
              .status == 0);
    CHECK(box.read("lamp.csv") ==
          "Lamp\r\ntrace;tick;GLOW;OFF;ON\r\n0;0; 1 ;;TRUE\r\n1;0;1;;true\r\n1;1;2;;\r\n");
}

TEST_CASE("RIF is read as the Lustre tools and Heptagon write it", "[rif]") {
    const std::string head = "#inputs \"go\":bool \"n\":int\n#outputs \"y\":real\n";
    const std::string text = GENERATE_COPY(
        head + "#step 1\nt 3 #outs 0.5\n#step 2\nF -4 #outs nil\n",
        head + "t 3 0.5\r\n# a comment\r\n0 -4 nil\r\nq\r\nanything",
        std::string("#program \"p\"\n#@inputs\ngo : bool\nn:int\n@#\n@#outputs \"y\":real "
                    "#@\n#step 1\ntrue\n3\n#outs\n.5\n#@ no @#\n#step 2 f -4 #outs nil\n#reset\n"));
    CHECK(tracesText("t.rif", text) == "!go(true) n(3) > y(0.5);go(false) n(-4) >;");
}

TEST_CASE("A broken RIF file is refused with its place", "[rif]") {
    const std::string head = "#inputs \"go\":bool\n#outputs \"y\":int\n";
    CHECK_THAT(Interface().read("t.rif", "t 1\n"),
               contains("1:1: error: the file declares no variables"));
    CHECK_THAT(Interface().read("t.rif", head + "#step 1\nt #outs\n"),
               contains("4:3: error: the step has no value for 'y'"));
    CHECK_THAT(Interface().read("t.rif", head + "#step 1\nt #outs 1 2\n"),
               contains("4:11: error: the step already has all"));
    CHECK_THAT(Interface().read("t.rif", head + "#step 1\nt #outs 1\n#step 2\nt\n"),
               contains("5:1: error: this step has no outputs"));
    CHECK_THAT(Interface().read("t.rif", head + "#step 1\nt #outs 1\n#step 3\n"),
               contains("5:7: error: step 3 follows step 1"));
    CHECK_THAT(Interface().read("t.rif", head + "maybe 1\n"),
               contains("3:1: error: 'maybe' is no value for 'go'"));
}

TEST_CASE("KTrace carries values to the end of a trace", "[ktrace]") {
    CHECK(
        tracesText(
            "t.ktrace",
            "a=1 => x=true; ; a = 2 ; => x=false y=0.5f;\nreset; b=\"s;\" => y=1.; reset;") ==
        R"(!a(1) > x(true);a(1) > x(true);a(2) > x(true);a(2) > x(false) y(0.5);!b("s;") > x(*) y(1.0);)");
    CHECK(tracesText("t.ktrace",
                     "#pragma \"x\", 2\nreset; // a=1;\nloop: /* ;\n */ ^reset=-1 => s.t=2 pause "
                     "goto loop;") == "!reset(-1) > s.t(2);");
    CHECK(tracesText("t.ktrace", "a={1,\n2} => m[1][0]=7; a[3]=4 => m[0]={null,1};") ==
          "!a([1,2]) > m([*,[7]]);a([1,2,0,4]) > m([[*,1],[7]]);");
}

TEST_CASE("In KTrace a valued signal is a boolean and a second variable", "[ktrace]") {
    const std::string text = "N_val=3 N=true; N=false; N=true; N=7;";
    CHECK(Interface{{{"N", Type::signal(Base::Integer)}}}.read("t.ktrace", text) ==
          "!N(3) >;>;N(3) >;N(7) >;");
    CHECK(tracesText("t.ktrace", "#signals \"in:N\"\n" + text) == "!N(3) >;>;N(3) >;N(7) >;");
    CHECK(tracesText("t.ktrace", "N=true N_val=3;") == "!N(true) N_val(3) >;");
}

TEST_CASE("A KTrace output is checked from its first mention to the last tick", "[ktrace]") {
    const Sandbox box;
    box.copy("examples/lamp/lamp.s", "lamp.s");
    box.write("lamp.ktrace", "ON=true; ON=false; => GLOW=true GLOW_val=3; ;\n");
    CHECK_THAT(box.run("retick check").out, contains("1 passed; 4 ticks and 2 values"));
    box.write("lamp.ktrace", "ON=true; ON=false => GLOW=true GLOW_val=2;\n;\n");
    CHECK_THAT(box.run("retick check").out,
               contains("tick 2") &&
                   contains("lamp.ktrace:1:32: error: expected GLOW(2), observed GLOW(3)"));
}

TEST_CASE("A broken KTrace file is refused with its place", "[ktrace]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>(
        {{"a=1 => x=2", "1:11: error: expected ';', but the file ends"},
         {"a += 1;", "1:3: error: expected '=' and a value for the input 'a'"},
         {"a=b;", "1:3: error: expected a value, found 'b;'"},
         {"a=1+2;", "1:3: error: '1+2' is not a number"},
         {"a=1 reset;", "1:5: error: expected ';'"},
         {"#pragma a=1 => x=2;\n;", "1:10: error: expected ';'"},
         {"/* a=1;", "1:1: error: this comment is never closed"},
         {"! reset;\nA % Output: B;", "let its name end in .eso"},
         {"a=" + repeated("{", 100'000), "nested deeper than the limit"},
         {"a[999999]=1; b[999999]=1;", "1:14: error: the tick is larger than the limit"},
         {"a[1000000]=1;", "each from 0 to 999999"},
         {"a[999999][999999]=1;", "more elements than the limit"},
         {repeated("a=1\n", 5 << 20), "larger than the limit"}}));
    CHECK_THAT(Interface().read("t.ktrace", text), contains(message));
}

TEST_CASE("accept in KTrace keeps the ticks behind a change as they were meant", "[ktrace]") {
    const std::string one = R"('{"x":1}' )";
    const std::string two = R"('{"x":2}' )";
    CHECK(accepted("m.ktrace", "=> x = 1; // first\na=1;\n;\n", two + one + one) ==
          "=> x = 2; // first\na=1 => x=1;\n;\n");
    CHECK(accepted("m.ktrace", "=> x=1;\n;\n;\n;\n", one + two + two + one) ==
          "=> x=1;\n=> x=2;\n;\n=> x=1;\n");
    CHECK(accepted("m.ktrace", "=> x=1;\n=> x=3;\n=> x=1;\n", one + two + one) ==
          "=> x=1;\n=> x=2;\n=> x=1;\n");
}

TEST_CASE("One failure is at the same trace, tick and signal in all six formats", "[formats]") {
    const std::string format = GENERATE("eso", "jsonl", "csv", "vcd", "rif", "ktrace");
    const Sandbox box;
    box.copy("examples/wrong/lamp.s", "lamp.s");
    box.copy("examples/lamp/lamp.eso", "golden.eso");
    const Run run = box.run("retick convert golden.eso lamp." + format + " && retick check lamp.s");
    CHECK(run.status == 1);
    CHECK_THAT(run.out, contains("trace 1, tick 4") &&
                            contains("expected GLOW(3), observed GLOW(2)") &&
                            contains("1 failed, 1 passed"));
}

TEST_CASE("convert refuses what the target cannot hold", "[formats]") {
    const auto [format, outputs] =
        GENERATE(table<std::string, std::string>({{"rif", "V([1])"},
                                                  {"rif", "V(0bx)"},
                                                  {"rif", "V; % Output: V(2)"},
                                                  {"ktrace", "V(nan)"},
                                                  {"ktrace", "V(1); % Output: V(*)"},
                                                  {"ktrace", "\"a b\""},
                                                  {"ktrace", "V V_val(1)"},
                                                  {"csv", "V; % Output: V(2)"}}));
    const Sandbox box;
    box.write("t.eso", "! reset; % Output: " + outputs + ";");
    CAPTURE(format, outputs);
    CHECK_THAT(box.run("retick convert t.eso t." + format + "; ls").all(),
               contains(" cannot ") && !contains("t." + format));
}
