// A mutant that is switched on at run time must behave as the source with its change does.
#include <fmt/format.h>

#include <set>

#include "components/mutants.h"
#include "tests/components/native/native_support.h"

namespace retick::test {
namespace {

class Subject {
public:
    Subject(const Sandbox& box, const std::string& model)
        : subject_(box, model),
          instrumented_(dynamic_cast<Instrumentable&>(subject_.model()).instrument()) {}

    const Instrumented* operator->() const { return instrumented_.get(); }

    /// "pass", "error", or the tick that diverges.
    std::string verdict(std::shared_ptr<Component> component) {
        const Outcome outcome = subject_.run(std::move(component));
        return outcome.error        ? "error"
               : outcome.divergence ? std::to_string(outcome.divergence->tick)
                                    : "pass";
    }

    /// The changes, each behind its line.
    std::multiset<std::string> changes() const {
        std::multiset<std::string> all;
        for (const Mutant& mutant : instrumented_->mutants()) {
            all.insert(fmt::format("{}: {}", mutant.span.source->placeOf(mutant.span.offset).line,
                                   mutant.change));
        }
        return all;
    }

private:
    InProcess subject_;
    std::unique_ptr<Instrumented> instrumented_;
};

std::string applied(const Mutant& mutant) {
    return std::string(mutant.span.source->text)
        .replace(mutant.span.offset, mutant.span.length, mutant.replacement);
}

std::string verdictOf(const nlohmann::json& result) {
    return result["verdict"] == "fail" ? result["divergence"]["tick"].dump()
                                       : result["verdict"].get<std::string>();
}

TEST_CASE("the mutants of C agree with their changed sources", "[native-mutation]") {
    if (!available("clang")) {
        return;
    }
    const Sandbox box;
    const std::string source =
        "\xEF\xBB\xBF"
        R"(#define EITHER a > 6 || b > 6
#define TWICE(x) ((x) * 2)
unsigned char a, b;
int out, calls;
static int count(void) { return ++calls; }
void step(void) {
    static int sizes[2 + 1];
    switch (a & 1) { case 1 + 0: out = sizeof sizes; break; default: out = calls; }
    if (a /* low */ < TWICE(b) && count() % 3) out += (a - 0.5) / 4 * 8; else if (b == 0 && EITHER) out = -1;
    for (int left = b >> 6; left; --left) out ^= left;
}
)";
    box.write("m.c", source);
    schedule(box, "*.c",
             R"x({"use": "c", "step": "step()", "inputs": ["a", "b"], "outputs": ["out"]})x");
    output(box, "retick record m.c --random 300 --seed 1", 0);
    Subject subject(box, "m.c");
    CHECK(subject.verdict(subject->startProbe()) == "pass");
    const std::multiset<std::string> changes = subject.changes();
    for (const std::string change :
         {"9: change '<' to '<='", "9: drop the operand 'count() % 3'", "9: drop the operand '0.5'",
          "8: drop 'out = calls'", "9: change '3' to 4", "10: force the test true"}) {
        CAPTURE(change, changes);
        CHECK(changes.count(change) == 1);
    }
    CHECK(changes.count("9: force the test false") == 2);
    CHECK(changes.count("9: drop the operand 'EITHER'") == 0);

    // One program holds all changed sources, which spares a build for each.
    std::string all = "unsigned char a, b;\nint out, calls, which;\n";
    std::string traces;
    std::vector<std::string> verdicts;
    for (const Mutant& mutant : subject->mutants()) {
        const std::size_t index = &mutant - subject->mutants().data();
        const std::string verdict = subject.verdict(subject->startMutant(index));
        if (verdict == "error") {
            CHECK(mutant.change == "force the test true");
            continue;
        }
        std::string text = applied(mutant);
        text.erase(text.find("unsigned char"),
                   text.find("static int") - text.find("unsigned char"));
        all += fmt::format(
            "#define step step{0}\n#define count count{0}\n{1}#undef step\n#undef count\n",
            verdicts.size(), text);
        traces +=
            output(box, fmt::format("sed 's/% Output/which({}) &/' m.eso", verdicts.size()), 0);
        verdicts.push_back(verdict);
    }
    all += "void step(void) {\n";
    for (std::size_t index = 0; index < verdicts.size(); ++index) {
        all += fmt::format("if (which == {0}) step{0}();\n", index);
    }
    box.write("all.c", all + "}\n");
    box.write("all.eso", traces);
    output(box, R"(sed -i 's/"a",/"which", &/' retick.json)", 0);
    const nlohmann::json results = cases(box, "all.c");
    REQUIRE(results.size() == verdicts.size());
    CHECK(verdicts.size() + 1 == subject->mutants().size());
    for (std::size_t index = 0; index < verdicts.size(); ++index) {
        CHECK(verdictOf(results[index]) == verdicts[index]);
    }
}

TEST_CASE("a probe of C++ counts what runs, in headers and templates too", "[native-mutation]") {
    if (!available("clang")) {
        return;
    }
    const Sandbox box;
    box.write("m.h", R"(#pragma once
#include <array>
constexpr int twice(int x) { return x > 0 ? x * 2 : 0; }
template <class T> T larger(T a, T b) { return a > b ? a : b; }
struct Peak { int in = 0; double top = 0; void step(); };
)");
    box.write("m.cpp", R"(#include "m.h"
void Peak::step() {
    const int size = 1 + 1;
    std::array<char, twice(size)> unused{size + 1};
    if constexpr (size > 1) top = larger<double>(top, larger(in, 0));
    if (const int copy = in) if (copy == 99) top = 0;
}
)");
    box.write("m.eso",
              "! reset; in(2) % Output: top(2); in(-1) % Output: top(2); in(3) % Output: top(3);");
    schedule(box, "m.cpp", R"x({"use": "c", "header": "m.h", "state": "Peak p;", "step": "p.step()",
                               "inputs": ["p.in"], "outputs": ["p.top"]})x");
    Subject subject(box, "m.cpp");
    const std::shared_ptr<Probe> probe = subject->startProbe();
    REQUIRE(subject.verdict(probe) == "pass");
    std::vector<std::string> counts;
    for (const CoveragePoint& point : subject->points()) {
        counts.push_back(fmt::format(
            "{} {}", point.span.source->text.substr(point.span.offset, point.span.length),
            probe->counts()[counts.size()]));
    }
    CHECK(counts == std::vector<std::string>{"return a > b ? a : b 6", "a > b 3", "a > b 3",
                                             "std::array<char, twice(size)> unused{size + 1}; 3",
                                             "top = larger<double>(top, larger(in, 0)) 3",
                                             "copy == 99 0", "copy == 99 3", "top = 0 0"});
    CHECK(subject.verdict(subject->startMutant(0)) == "0");
}

TEST_CASE("the mutants of Verilog agree with their changed sources", "[native-mutation]") {
    if (!available("verilator")) {
        return;
    }
    const Sandbox box;
    box.write("m.v", R"(`define TOP 4'd9
`define EITHER a[0] || a[1]
module m(input clk, input [3:0] a, input signed [3:0] b, output reg [7:0] q, output [1:0] w);
  function integer log2(input integer n); log2 = n > 2 ? 2 : 1; endfunction
  localparam N = log2(4) + 1;
  if (N > 1) assign w = {a + b > 4'd7, b[0] && `EITHER};
  always @(posedge clk) begin : update
    if (/* full */ a >= `TOP && !b[3]) q <= b >>> 1;
    else q[N:0] <= q[0] ? a & b : a <= log2(q);
`ifdef NEVER
    if (a) q <= 0;
`endif
  end
endmodule
)");
    output(box, "retick record m.v --random 300 --seed 1", 0);
    Subject subject(box, "m.v");
    CHECK(subject.verdict(subject->startProbe()) == "pass");
    CHECK(subject.changes() ==
          std::multiset<std::string>{
              "6: change '>' to '>='", "6: drop the operand 'a'", "6: drop the operand 'b'",
              "8: force the test true", "8: force the test false",
              "8: drop the operand 'a >= `TOP'", "8: change '>=' to '>'",
              "8: drop the operand '!b[3]'", "8: drop 'q <= b >>> 1'", "8: drop the operand '1'",
              "9: drop 'q[N:0] <= q[0] ? a & b : a <= log2(q)'", "9: force the test true",
              "9: force the test false", "9: drop the operand 'a'", "9: drop the operand 'b'",
              "9: change '<=' to '<'"});

    // One design holds all changed sources, which spares a build for each.
    const std::size_t count = subject->mutants().size();
    std::string all = fmt::format(
        "module all(input clk, input [7:0] which, input [3:0] a, input signed [3:0] b, output "
        "[7:0] q, output [1:0] w);\n"
        "wire [9:0] each [{}];\nassign {{q, w}} = each[which];\n",
        count);
    std::string modules;
    std::string traces;
    for (std::size_t index = 0; index < count; ++index) {
        std::string text = applied(subject->mutants()[index]);
        modules += text.insert(text.find("m(") + 1, std::to_string(index));
        all += fmt::format("m{0} i{0}(clk, a, b, each[{0}][9:2], each[{0}][1:0]);\n", index);
        traces += output(box, fmt::format("sed 's/% Output/which({}) &/' m.eso", index), 0);
    }
    box.write("all.sv", modules + all + "endmodule\n");
    box.write("all.eso", traces);
    const nlohmann::json results = cases(box, "all.sv");
    REQUIRE(results.size() == count);
    for (std::size_t index = 0; index < count; ++index) {
        INFO(subject->mutants()[index].change);
        CHECK(results[index]["verdict"] == "fail");
        CHECK(verdictOf(results[index]) == subject.verdict(subject->startMutant(index)));
    }
}

}  // namespace
}  // namespace retick::test
