#include "tests/components/native/native_support.h"

namespace retick::test {
namespace {

TEST_CASE("ports of any width and sign are exact, with no schedule", "[verilog]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("m.sv", R"(
        typedef struct packed { logic [2:0] high; logic [1:0] low; } Pair;
        module m(input clk, input rst_n, input signed [4:0] little, input [99:0] wide, input Pair pair,
                 input signed [69:0] debt, input real level, input [3:0] lanes [2], input \odd.name ,
                 output signed [5:0] doubled, output logic [100:0] sum, output [2:0] high,
                 output signed [69:0] credit, output real half, output [3:0] swapped [2],
                 output logic [1:0] switch);
          assign doubled = little * 2, high = pair.high, credit = -debt, half = level / 2;
          assign swapped[0] = lanes[1], swapped[1] = lanes[0];
          always_ff @(posedge clk, negedge rst_n)
            if (!rst_n) {sum, switch} <= 3; else {sum, switch} <= {sum + wide, 1'b0, \odd.name };
        endmodule)");
    const std::string columns =
        "rst_n,little,wide,pair,debt,level,lanes,odd.name,"
        "doubled,sum,high,credit,half,swapped,switch\n";
    const std::string most = "1267650600228229401496703205375";
    // The reset acts before the first edge, and the sum shows one tick behind its input.
    const std::string rows =
        "0,-16,0,21,-590295810358705651711,0.5,\"[1,2]\",0,"
        "-32,0,5,590295810358705651711,0.25,\"[2,1]\",3\n"
        "1,15," +
        most +
        ",0,1,0,\"[0,0]\",1,30,0,0,-1,0,\"[0,0]\",3\n"
        "1,0,1,0,0,0,\"[0,0]\",0,0," +
        most +
        ",0,0,0,\"[0,0]\",1\n"
        "1,0,0,0,0,0,\"[0,0]\",0,0,1267650600228229401496703205376,0,0,0,\"[0,0]\",0\n";
    box.write("m.csv", columns + rows);
    CHECK_THAT(output(box, "retick check m.sv", 0), contains("28 values"));
    output(box, "sed -i s/205376/205377/ m.csv; retick check m.sv", 1);
    box.write("m.csv", columns + "0,16,0,0,0,0,\"[0,0]\",0,0,0,0,0,0,\"[0,0]\",3\n");
    CHECK_THAT(output(box, "retick check m.sv", 2), contains("little(16)") && contains("5-bit"));
}

TEST_CASE("a link names sources, parameters, a reset, an edge and inner signals", "[verilog]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("inc/start.vh", "`define START 10\n");
    box.write("rtl/counter.v", R"(`include "start.vh"
        module counter #(parameter STEP = 1) (input ck, input rst_n, output [7:0] value);
          reg [7:0] count, resets = 0;
          always @(negedge ck)
            if (!rst_n) begin count <= `START; resets <= resets + 1; end else count <= count + STEP;
          assign value = count + `OFFSET;
        endmodule)");
    box.write("m.v",
              R"(module chip #(parameter STEP = 1) (input ck, input rst_n, output [7:0] value);
          counter #(STEP) core(ck, rst_n, value);
        endmodule)");
    schedule(box, "m.v",
             R"({"use": "verilog", "top": "chip", "sources": ["rtl/*.v"], "includes": ["inc"],
        "defines": {"OFFSET": 100}, "parameters": {"STEP": 3}, "clock": "ck", "edge": "falling",
        "sample": "after", "reset": {"port": "rst_n", "active": 0, "ticks": 2}, "inner": ["core.resets"]})");
    box.write("m.eso", R"(! reset; % Output: value(113) core.resets(2);
                                   % Output: value(116) core.resets(2);
                          rst_n(0) % Output: value(110) core.resets(3);)");
    output(box, "retick check", 0);
    box.write("inc/start.vh", "`define START 11\n");
    CHECK_THAT(output(box, "retick check", 1), contains("value(114)"));
    CHECK_THAT(output(box, "sed -i s/core.resets/core.reset/ retick.json; retick check", 2),
               contains("did you mean 'resets'?"));
}

TEST_CASE("a design is stale once a module appears where Verilator looks first",
          "[verilog][stale]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("m.v", "module m(input clk, output o); sub s(o); endmodule");
    box.write("last/sub.sv", "module sub(output o); assign o = 1; endmodule");
    box.write("m.eso", "% Output: o;");
    box.write("more/list.f", "+incdir+listed\n");
    schedule(box, "m.v",
             R"({"use": "verilog", "flags": ["-y", "first", "-F", "more/list.f", "-y", "last"]})");
    output(box, "mkdir first more/listed; retick check", 0);
    for (const std::string hiding : {"sub.v", "first/sub.sv", "more/listed/sub.sv", "last/sub.v"}) {
        box.write(hiding, "no Verilog");
        CHECK_THAT(output(box, "retick check m.v", 2), contains(hiding));
        output(box, "rm " + hiding + "; retick check", 0);
    }
}

TEST_CASE("each way in which a design stops is an error at its tick", "[verilog]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("m.sv", R"(module m(input clk, input [2:0] fault, output int ticks, output ring);
          reg [7:0] rom[0:1];
          assign ring = fault == 4 ? !ring : 0;
          always @(posedge clk) begin
            ticks <= ticks + 1;
            if (fault == 1) $fatal(1, "out of cheese");
            assert (fault != 2) else $error("two is wrong");
            if (fault == 3) $finish;
            if (fault == 6) $readmemh("gone.hex", rom);
            if (fault == 6) $display(rom[0]);
          end
          assert property (@(posedge clk) fault != 5);
        endmodule)");
    std::string traces;
    for (int fault = 1; fault <= 7; ++fault) {
        traces += "! reset; % Output: ; fault(" + std::to_string(fault) +
                  ") % Output: ticks(1); % Output: ticks(2);\n";
    }
    box.write("m.eso", traces + "! reset; fault(3) % Output: ;");
    const nlohmann::json results = cases(box);
    const std::vector<std::string> reasons = {"out of cheese", "two is wrong",
                                              "$finish",       "combinational loop",
                                              "m.sv:12",       "no file 'gone.hex'"};
    REQUIRE(results.size() == 8);
    for (std::size_t index = 0; index < reasons.size(); ++index) {
        INFO(results[index].dump());
        CHECK(results[index]["verdict"] == "error");
        CHECK_THAT(results[index].dump(), contains(reasons[index]));
        CHECK_THAT(output(box, "retick check --trace " + std::to_string(index), 2),
                   contains("tick 1"));
    }
    CHECK(results[6]["verdict"] == "pass");
    // In the last tick, it is not early.
    CHECK(results[7]["verdict"] == "pass");
}

TEST_CASE("a design that cannot be built is refused with the reason", "[verilog]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("m.eso", "! reset; a % Output: b;");
    box.write("m.v", "module m(input a, output b);\n  assign b = ;\nendmodule\n");
    CHECK_THAT(output(box, "retick check", 2), contains("m.v:2:14: error: syntax error"));
    box.write("m.v", "module other(input a, output b);\n  assign b = a;\nendmodule\n");
    CHECK_THAT(output(box, "retick check", 2), contains(R"("top": "NAME")"));
    box.write("m.v", "module m(input a, output b);\n  assign b = a;\nendmodule\n");
    CHECK_THAT(output(box, "retick check", 2), contains(R"("clock": null)"));
    box.write("m.v", "module m(input clk, inout a, output b);\n  assign b = a;\nendmodule\n");
    CHECK_THAT(output(box, "retick check", 2), contains("the port 'a' is inout"));
    CHECK_THAT(output(box, "PATH=$(dirname $(command -v retick)) retick check", 2),
               contains("apt install verilator"));
    CHECK_THAT(output(box, "mkdir '$x'; mv m.* '$x'; retick check", 2), contains("the '$' in"));
}

TEST_CASE("a design with no clock runs in a folder of any name, and under gdb", "[verilog]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("a b/it's `x`;/flip.vh", "`define FLIP ~\n");
    box.write(
        "a b/it's `x`;/m.v",
        "`include \"flip.vh\"\nmodule m(input a, output b);\n  assign b = `FLIP a;\nendmodule\n");
    box.write("a b/it's `x`;/m.eso", "! reset; a % Output: ; % Output: b;");
    schedule(box, "m.v", R"({"use": "verilog", "clock": null})");
    output(box, "mv retick.json a*/*/; retick check", 0);
    if (available("gdb")) {
        CHECK_THAT(underGdb(box, "a b/it's `x`;/m.v", 1, "print (int)this->a\n"),
                   contains("$1 = 0"));
    }
}

}  // namespace
}  // namespace retick::test
