#include "tests/support/sandbox.h"
#include "tests/support/table_text.h"

using namespace retick;
using namespace retick::test;

namespace {

const std::string kHead = R"($timescale 10 ps $end
$scope module tb $end
$var wire 1 ! clk $end
$var wire 4 # d [3:0] $end
$var reg 4 $ q[3:0] $end
$upscope $end
$enddefinitions $end
)";

const Interface kRegister{{number("d", 4, false)}, {number("q", 4, false)}, {.clock = "clk"}};

/// A dump of one variable `v`, with a tick for each change.
std::string valuesOf(const std::string& declaration, const std::string& changes,
                     const Interface& ports = {}) {
    return ports.read("t.vcd", "$var " + declaration + " $end $enddefinitions $end\n" + changes);
}

std::string scope(const std::string& name, const std::string& content) {
    return "$scope module " + name + " $end\n" + content + "$upscope $end\n";
}

}  // namespace

TEST_CASE("A dump is sampled before the clock's edge, in whatever order a stamp lists its changes",
          "[vcd]") {
    const std::string first = kHead + "#0\n$dumpvars\n0!\nb1 #\nb0 $\n$end\n";
    const std::string edge =
        GENERATE(as<std::string>(), "#5\n1!\nb1 $\nb10 #\n", "#5\nb1 $\nb10 #\n1!\n",
                 "#5\nb1 $\n#5\n1!\nb11 #\nb10 #\n", "#5 b1 $ b10\n# 1!\r\n");
    const std::string text = first + edge + "#10\n0!\n#12\n1!\n0!\n#15\nb10 $\n1!";
    CHECK(kRegister.read("t.vcd", text) == "!d(1) > q(0);d(2) > q(1);");
    Interface other = kRegister;
    other.timing.samplesAfter = true;
    CHECK(other.read("t.vcd", text) == "!d(1) > q(1);d(2) > q(2);");
    other.timing.onFallingEdge = true;
    CHECK(other.read("t.vcd", text) == "!d(2) > q(1);");
}

TEST_CASE("A clock's first value is no edge", "[vcd]") {
    CHECK(kRegister.read("t.vcd", kHead + "#0 1! b1 # #5 0! #10 1!") == "!d(1) > q(0bxxxx);");
    CHECK(kRegister.read("t.vcd", kHead + "#0 x! b1 # #3 1! #5 0! b0 $ #10 1!") == "!d(1) > q(0);");
    CHECK_THAT(kRegister.read("t.vcd", kHead + "#0 1! #5 0!"),
               contains("t.vcd:3:15: error: the clock 'clk' never goes from 0 to 1"));
}

TEST_CASE("A gap in a dump is an error", "[vcd]") {
    const std::string start = kHead + "#0 0! b0 # b0 $\n#5 1!\n";
    const std::string off = "#7 $dumpoff x! bx # bx $ $end\n";
    CHECK_THAT(kRegister.read("t.vcd", start + off + "#20 $dumpon 0! b0 # b0 $ $end #25 1!"),
               contains("t.vcd:10:4: error: the dump has a gap"));
    CHECK_THAT(kRegister.read("t.vcd", start + off + "#20"), contains("has a gap"));
    CHECK_THAT(kRegister.read("t.vcd", start + "#7 x!\n#20 0! #25 1!"),
               contains("t.vcd:10:4: error: the clock is unknown"));
    CHECK_THAT(
        kRegister.read("t.vcd", start + "$comment Dump file limit (9 bytes) exceeded. $end\n"),
        contains("size limit"));
    CHECK(kRegister.read("t.vcd", start + off) == "!d(0) > q(0);");
}

TEST_CASE("The values of a dump keep their width, sign and unknown digits", "[vcd]") {
    CHECK(valuesOf("wire 4 ! v", "b1 ! #1 bx ! #2 bz0 ! #3 b1X ! #4 1! #5 bUH !") ==
          "!> v(1);> v(0bxxxx);> v(0bzzz0);> v(0b001x);> v(1);> v(0bxxx1);");
    CHECK(valuesOf("integer 32 ! v", "b" + repeated("1", 31) + "0 !\n#1\nb10 !\n") ==
          "!> v(-2);> v(2);");
    CHECK(valuesOf("wire 4 ! v", "b1110 !\n", {{}, {number("v", 4)}}) == "!> v(-2);");
    CHECK(valuesOf("wire 64 ! v", "b" + repeated("1", 64) + " !\n") ==
          "!> v(18446744073709551615);");
    CHECK(valuesOf("wire 65 ! v", "b1" + repeated("0", 64) + " !\n") ==
          "!> v(18446744073709551616);");
    CHECK(valuesOf("wire 65 ! v",
                   "b" + repeated("1", 65) + " !\n#1\nb" + repeated("1", 64) + " !\n",
                   {{}, {number("v", 65)}}) == "!> v(-1);> v(18446744073709551615);");
    CHECK(valuesOf("real 1 ! v", "r1.5 ! #1 r2 ! #2 rNaN !") == "!> v(1.5);> v(2.0);> v(nan);");
    CHECK(valuesOf("string 0 ! v", R"(sa\040b !)") == R"(!> v("a b");)");
    CHECK(valuesOf("wire 1 long_code v", "1long_code\n#1\n#2\n0long_code\n") == "!> v(1);> v(0);");
}

TEST_CASE("Bits, elements and inner signals are put together by name", "[vcd]") {
    Port memory = number("m", 2, false);
    memory.type.shape = {2};
    const Interface ports{{number("d", 3, false)}, {memory, number("core.pc")}};
    const std::string bits = "$var wire 1 a d [2] $end $var wire 1 b d [1] $end\n";
    const std::string rest = "$var wire 2 e m[1] [1:0] $end $var wire 2 f m[0] [1:0] $end\n" +
                             scope("core", "$var reg 8 g pc $end\n");
    const std::string changes = "$enddefinitions $end 1a 1b b11 e b1 f b111 g ";
    CHECK(ports.read("t.vcd", scope("dut", bits + "$var wire 1 c d [0] $end " + rest) + changes +
                                  "0c") == "!d(6) > core.pc(7) m([1,3]);");
    CHECK_THAT(ports.read("t.vcd", scope("dut", bits + rest) + changes),
               contains("the dump has 2 of the 3 bits of 'd'"));
}

TEST_CASE("The outermost scope that holds all ports is taken", "[vcd]") {
    const std::string clock = "$var wire 1 ! clk $end\n";
    const std::string one =
        clock + "$var wire 4 a d $end $var wire 4 b q $end $var wire 4 c other $end\n";
    const std::string two = clock + "$var wire 4 c d $end $var wire 4 a q $end\n";
    const std::string changes = "$enddefinitions $end\n0! b1 a b10 b b11 c #5 1!\n";
    CHECK(kRegister.read("t.vcd", scope("tb", "$var wire 4 c d $end\n" +
                                                  scope("dut", one + scope("inner", two))) +
                                      changes) == "!d(1) > q(2);");
    const std::string twins = scope("tb", scope("a", one) + scope("b", scope("c", two))) + changes;
    CHECK_THAT(kRegister.read("t.vcd", twins),
               contains("several scopes hold the ports: 'tb.a', 'tb.b.c'"));
    Interface scoped = kRegister;
    scoped.options.scope = "tb.b.c";
    CHECK(scoped.read("t.vcd", twins) == "!d(3) > q(1);");
    scoped.options = {.scope = "tb.x"};
    CHECK_THAT(scoped.read("t.vcd", twins), contains("no scope 'tb.x' | it has 'tb.a', 'tb.b'"));
    scoped.options = {.clock = "clck", .scope = "tb.a"};
    CHECK_THAT(scoped.read("t.vcd", twins), contains("has no clock 'clck' | did you mean 'clk'?"));
    CHECK(Interface{.options = {.clock = "a.clk"}}.read("t.vcd", twins) ==
          "!> a.d(1) a.other(3) a.q(2) b.c.d(3) b.c.q(1);");
}

TEST_CASE("A broken dump is refused with its place", "[vcd]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>(
        {{"", "1:1: error: the file ends before '$enddefinitions'"},
         {"a,b\n", "1:1: error: expected a declaration"},
         {"$var wire x ! a $end", "1:11: error: expected a width"},
         {"$var wire 1 ! a\n$var", "2:1: error: expected '$end'"},
         {"$upscope $end", "no open scope"},
         {"$var wire 1048577 ! a $end", "wider than the limit"},
         {"$var wire 1 ! " + repeated("a", 5000) + " $end", "longer than the limit"},
         {repeated("$scope module a $end\n", 300), "257:1: error: scopes are nested deeper"},
         {kHead + "#5\n#4\n", "9:1: error: the time goes back"},
         {kHead + "#18446744073709551616\n", "8:1: error: expected a time"},
         {kHead + "1?\n", "8:2: error: no variable has the identifier code '?'"},
         {kHead + "b12 #\n", "8:1: error: '12' has a digit other than"},
         {kHead + "b10000 #\n", "8:1: error: the value has 5 digits"},
         {kHead + "b10", "8:1: error: the file ends before the identifier code"},
         {kHead + "$dumpvars 0!", "8:1: error: the file ends before the '$end'"},
         {kHead + "hello\n", "8:2: error: no variable"}}));
    CHECK_THAT(kRegister.read("t.vcd", text), contains(message));
}

TEST_CASE("A dump whose signals are together too wide for a tick is refused", "[vcd]") {
    std::string text;
    for (char name = 'a'; name <= 'z'; ++name) {
        text += std::string("$var wire 1048576 ! ") + name + " $end\n";
    }
    CHECK_THAT(Interface().read("t.vcd", text + "$enddefinitions $end x!"),
               contains("17:21: error: the tick is larger than the limit"));
}

TEST_CASE("A dump from Icarus is read as its testbench printed it", "[vcd]") {
    if (!available("iverilog")) {
        return;
    }
    const Sandbox box;
    box.write("tb.v", R"(
module adder(input clk, input [7:0] d, output reg [7:0] sum = 0, output [7:0] next);
  assign next = sum + d;
  always @(posedge clk) sum <= next;
endmodule
module tb;
  reg clk = 0; reg [7:0] d = 3; wire [7:0] sum, next;
  adder dut(clk, d, sum, next);
  always #5 clk = !clk;
  always @(posedge clk) begin $display("%0d,%0d,%0d", d, sum, next); d <= $random; end
  initial begin $dumpfile("t.vcd"); $dumpvars; #1000 $finish; end
endmodule)");
    CHECK(box.run("iverilog tb.v && (echo d,sum,next; vvp a.out | grep '^[0-9]') > t.csv && "
                  "retick diff t.vcd t.csv --scope tb.dut")
              .all() == "no difference in 1 trace with 100 ticks\n");
}

TEST_CASE("A written dump survives the way through GTKWave's own format", "[vcd]") {
    if (!available("vcd2fst")) {
        return;
    }
    const Sandbox box;
    box.write(
        "t.eso",
        R"eso(! reset; A N(3) "a b:c[1:0]"(1) % Output: X Y(-2) R(1.5) S("a $end \\") F(0.25) L(0b1x);
                          N(99999999999999999999999) % Output: X(*) V([1,2]) F(-1e300) L(0bzz);
                          ! reset; ! reset; A % Output: A(false) F(2.0) L(2);)eso");
    CHECK_THAT(box.run("retick convert t.eso t.vcd && vcd2fst t.vcd t.fst && fst2vcd t.fst > u.vcd "
                       "&& retick diff t.eso u.vcd")
                   .all(),
               contains("no difference in 3 traces with 3 ticks"));
}

TEST_CASE("check --vcd writes the expected and the observed signals of a failure", "[vcd]") {
    const Sandbox box;
    box.copy("examples/wrong/lamp.s", "lamp.s");
    box.copy("examples/wrong/lamp.eso", "lamp.eso");
    REQUIRE(box.run("retick check --vcd failure.vcd").status == 1);
    REQUIRE(box.run("retick convert failure.vcd failure.csv").status == 0);
    CHECK_THAT(box.read("failure.csv"),
               contains(",in.ON,in.OFF,expected.GLOW,observed.GLOW,differs.GLOW\n") &&
                   contains("\n0,3,1,0,0,2,2,0\n0,4,1,0,0,3,2,1\n"));
    CHECK(box.run("retick check --trace 0 --vcd failure.vcd && test ! -e failure.vcd").status == 0);
    CHECK_THAT(box.run("retick convert lamp.eso lamp.vcd; retick check --vcd lamp.vcd").err,
               contains("would overwrite"));
}
