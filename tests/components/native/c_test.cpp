#include "tests/components/native/native_support.h"

namespace retick::test {
namespace {

const std::string kCounterLink =
    R"x({"use": "c", "step": "step()", "inputs": ["in"], "outputs": ["out"]})x";

TEST_CASE("the types of a C model come from the compiler", "[c]") {
    const Sandbox box;
    box.write("m.h", R"(
        #include <stdbool.h>
        #include <stdint.h>
        enum Mode { OFF, SLOW, FAST };
        typedef struct {
            int8_t small; uint64_t big; float single; double real; bool flag; enum Mode mode;
            unsigned bits : 3; int16_t grid[2][2]; char name[6]; const char* text;
            struct { int x; } point;
        } Values;
        typedef struct { Values in, out; } Model;
        void step(Model* model);)");
    box.write("m.c",
              "#include \"m.h\"\nvoid step(Model* m) { m->out = m->in; m->out.small += 1; }");
    schedule(box, "m.c", R"x({"use": "c", "header": "m.h", "state": "Model m;", "step": "step(&m)",
                             "inputs": "m.in", "outputs": "m.out"})x");
    const std::string same = R"("big": 18446744073709551615, "single": 0.1, "real": -1e-300,
        "flag": true, "mode": 2, "bits": 7, "grid": [[1, -2], [3, 4]], "name": "a\"b",
        "text": "%s é", "point.x": -5)";
    std::string line =
        R"({"in": {"small": -128, )" + same + R"(}, "out": {"small": -127, )" + same + "}}";
    std::erase(line, '\n');
    box.write("m.jsonl", line + "\n");
    CHECK_THAT(output(box, "retick check", 0), contains("11 values"));

    box.write("m.jsonl", line.replace(line.rfind("615"), 3, "614") + "\n");
    CHECK_THAT(output(box, "retick check", 1), contains("18446744073709551615"));

    for (const std::string input :
         {"small(128)", "big(-1)", "bits(8)", "name(\"sixsix\")", "other"}) {
        box.write("bad.eso", "! reset;\n" + input + "\n% Output: small(1)\n;\n");
        CHECK_THAT(output(box, "retick check m.c --trace-file bad.eso", 2),
                   contains(input.substr(0, input.find('('))));
    }
}

TEST_CASE("each of many ports is in its own place", "[c]") {
    const Sandbox box;
    std::string members;
    std::string values;
    for (int port = 0; port < 100; ++port) {
        members += "short p" + std::to_string(port) + ";";
        values += " p" + std::to_string(port) + "(" + std::to_string(port + 1) + ")";
    }
    box.write("m.c", "struct {" + members + "} in, out;");
    box.write("m.eso", "! reset;" + values + " % Output:" + values + ";");
    schedule(box, "m.c", R"({"use": "c", "step": "out = in", "inputs": "in", "outputs": "out"})");
    CHECK_THAT(output(box, "retick check", 0), contains("100 values"));
}

TEST_CASE("one wrong cell among many like it is found, in any row", "[c]") {
    const Sandbox box;
    box.write("m.c", "struct { _Bool bit; signed char byte; } in, out;");
    schedule(box, "m.c", R"({"use": "c", "step": "out = in", "inputs": "in", "outputs": "out"})");
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"bit byte(-128) % Output: byte(-128);", "fail"},
        {"byte(-128) % Output: bit byte(-128);", "fail"},
        {"bit byte(127) % Output: bit byte(126);", "fail"},
        {"bit byte(128) % Output: bit byte(-128);", "error"},
        {"bit byte(-129) % Output: bit byte(127);", "error"}};
    constexpr std::size_t kTicks = 24;
    std::string traces;
    for (const auto& [wrong, verdict] : faults) {
        for (std::size_t at = 0; at < kTicks * kTicks; ++at) {
            traces += at % kTicks == 0 ? "! reset;\n" : "";
            traces += at % kTicks == at / kTicks ? wrong
                      : at % 3 == 0              ? "byte(127) % Output: byte(127);"
                                                 : "bit byte(-128) % Output: bit byte(-128);";
        }
    }
    box.write("m.eso", traces);
    const nlohmann::json results = cases(box);
    REQUIRE(results.size() == faults.size() * kTicks);
    for (std::size_t index = 0; index < results.size(); ++index) {
        const std::string& verdict = faults[index / kTicks].second;
        CHECK(results[index]["verdict"] == verdict);
        CHECK(results[index]["ticks"] == index % kTicks + (verdict == "fail" ? 1 : 0));
    }
}

TEST_CASE("a C++ class is a model, and may have a main of its own", "[c]") {
    const Sandbox box;
    box.write("m.cpp", R"(
        #include <stdexcept>
        #include <string>
        struct Echo {
            std::string word;
            void step() { if (word == "stop") throw std::runtime_error("no more"); all_ += word; }
            const std::string& all() const { return all_; }
        private:
            std::string all_ = ">";
        };
        int main() { return 3; })");
    schedule(box, "m.cpp", R"x({"use": "c", "state": "Echo echo;", "step": "echo.step()",
                               "inputs": ["echo.word"], "outputs": {"all": "echo.all()"}})x");
    box.write("m.eso", R"(! reset; word("a") % Output: all(">a"); word("b") % Output: all(">ab");
                          ! reset; word("c") % Output: all(">c"); word("stop") % Output: ;)");
    const nlohmann::json results = cases(box);
    CHECK(results[0]["verdict"] == "pass");
    CHECK(results[1]["verdict"] == "error");
    CHECK_THAT(results[1].dump(), contains("no more"));
}

TEST_CASE("each fault of native code is an error at its tick, and the batch goes on", "[c]") {
    const Sandbox box;
    box.write("m.c", R"(
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int in, out;
        void step(void) {
            static int ticks;
            out = ++ticks;
            if (in != 0) printf("last words %d", in);
            if (in == 1) *(volatile int*)0 = 1;
            if (in == 2) exit(0);
            if (in == 3) for (;;) pause();
            if (in == 4) abort();
            /* As the kernel does when memory runs out: to the trace's process, or its parent. */
            if (in == 5) raise(SIGKILL);
            if (in == 6) { kill(getppid(), SIGKILL); pause(); }
            if (in == 7) for (int line = 0; line < 20000; ++line) puts("{\"out\": 0}");
            if (in == 8 && fork() == 0) for (;;) pause();
        })");
    schedule(box, "m.c", kCounterLink);
    std::string traces;
    for (int fault = 1; fault <= 8; ++fault) {
        traces += "! reset; % Output: out(1); % Output: out(2); in(" + std::to_string(fault) +
                  ") % Output: out(3); % Output: out(4);\n";
    }
    box.write("m.eso",
              traces + "! reset; % Output: out(1); % Output: out(9); in(1) % Output: out(3);");
    const nlohmann::json results = cases(box, "-j 1 --timeout 1");
    const std::vector<std::string> reasons = {
        "SIGSEGV", "exited with status 0", "timed out", "SIGABRT", "SIGKILL", "SIGKILL"};
    REQUIRE(results.size() == 9);
    for (std::size_t index = 0; index < reasons.size(); ++index) {
        INFO(results[index].dump());
        CHECK(results[index]["verdict"] == "error");
        CHECK(results[index]["ticks"] == 2);
        CHECK_THAT(results[index]["message"], contains(reasons[index]));
        CHECK_THAT(results[index].dump(), contains("last words " + std::to_string(index + 1)));
    }
    CHECK(results[6]["verdict"] == "pass");
    CHECK(results[7]["verdict"] == "pass");
    // A crash does not hide the divergence before it.
    CHECK(results[8]["divergence"]["tick"] == 1);
    CHECK(output(box, kWorkers + "workers", 0).empty());
    CHECK(std::filesystem::is_empty(box.temporaryFolder()));
}

TEST_CASE("a worker that hangs ends with retick", "[c]") {
    const Sandbox box;
    box.write("m.c", R"(
        #include <stdio.h>
        int in, out;
        void step(void) { fclose(fopen("started", "w")); for (volatile int spin = 1; spin;) {} })");
    box.write("m.eso", "! reset; % Output: out(1);");
    schedule(box, "m.c", kCounterLink);
    const std::string signal = GENERATE("KILL", "TERM");
    CHECK(output(box,
                 kWorkers + R"(
        exec 2>/dev/null  # Bash tells of the kill whenever it notices.
        retick check --timeout 100 >log 2>&1 &
        until [[ -e started ]]; do kill -0 $! || exit 9; sleep 0.01; done
        [[ -n $(workers) ]] || exit 8
        kill -)" + signal +
                     R"( $!
        wait $! && exit 7
        for _ in {1..500}; do [[ -z $(workers) ]] && break; sleep 0.02; done
        workers)",
                 0)
              .empty());
}

TEST_CASE("a model that does not build is an error with the compiler's place", "[c]") {
    const Sandbox box;
    box.write("m.eso", "! reset; % Output: out(1);");
    schedule(box, "m.c", kCounterLink);
    box.write("m.c", "int in, out;\nvoid step(void) { out = nowhere; }\n");
    CHECK_THAT(output(box, "retick check", 2), contains("m.c:2:25: error:"));
    box.write("m.c", "int in, out;\nint missing(void);\nvoid step(void) { out = missing(); }\n");
    CHECK_THAT(output(box, "retick check", 2), contains("undefined reference to `missing'"));
    box.write("m.c", "int in, *out;\nvoid step(void) {}\n");
    CHECK_THAT(output(box, "retick check", 2), contains("the type of 'out' is a pointer"));
    box.write("m.c", "int in, result;\nvoid step(void) {}\n");
    CHECK_THAT(output(box, "retick check", 2), contains("retick.json:2:"));
    CHECK_THAT(output(box, "CC=no-such-cc retick check", 2), contains("needs a C compiler"));
}

TEST_CASE("the members of a union are not inputs together", "[c]") {
    const Sandbox box;
    box.write("m.c", R"(struct { int n; union { int whole; float real; }; } in;
                        struct { struct { union { int whole; char low; } both; } lanes[2]; } deep;
                        int out;
                        void step(void) { out = in.whole; })");
    box.write("m.eso", "whole(5) % Output: out(5);");
    const auto check = [&](const std::string& inputs, int status) {
        schedule(
            box, "m.c",
            R"x({"use": "c", "step": "step()", "outputs": ["out"], "inputs": )x" + inputs + "}");
        return output(box, "retick check", status);
    };
    CHECK_THAT(check(R"("in")", 2), contains("retick.json:2:") && contains("union"));
    CHECK_THAT(check(R"("deep")", 2), contains("union"));
    check(R"(["in.n", "in.whole"])", 0);
}

TEST_CASE("a pattern of sources may start as a program's path does", "[c]") {
    const Sandbox box;
    box.write("m.c", "int out; void step(void) { out = 1; }");
    box.write("m.eso", "% Output: out(1);");
    schedule(box, "m.c",
             R"x({"use": "c", "sources": "./{dir}/*.c", "step": "step()", "outputs": ["out"]})x");
    output(box, "retick check", 0);
}

TEST_CASE("no file name reaches a shell or breaks the harness", "[c]") {
    const Sandbox box;
    const std::string stem = "a b/it's $(touch oops) #1 \"x\"";
    box.write(stem + ".c", "int in, out;\nvoid step(void) { out = in + 1; }\n");
    box.write(stem + ".eso", "! reset; in(1) % Output: out(2);");
    schedule(box, "*.c", kCounterLink);
    output(box, "retick check", 0);
    box.write(stem + ".c", "int in, out;\nvoid step(void) { out = in + 2; }\n");
    output(box, "retick check", 1);
    CHECK(output(box, "find . -name oops", 0).empty());
}

TEST_CASE("the kieler style tells inputs from outputs by their use", "[c]") {
    const Sandbox box;
    box.write("m.h", R"(typedef struct {
        char go; char add; int add_val; int limit; char full; char total; int total_val; int sum;
        char _GO; char _g1;
    } TickData;)");
    box.write("m.c", R"(#include "m.h"
        void logic(TickData* d) {
          d->total = 0;
          d->_g1 = d->add && d->go;
          if (d->_g1) { d->sum += d->add_val; d->total = 1; d->total_val = d->sum; }
          d->full = d->sum >= d->limit;
        }
        void reset(TickData* d) { d->_GO = 1; d->limit = 5; d->sum = 0; }
        void tick(TickData* d) { logic(d); d->_GO = 0; })");
    schedule(box, "m.c", R"({"use": "c", "style": "kieler"})");
    box.write("m.eso", R"(! reset;
        go add(0) % Output: total(0);
        go add(4) % Output: total(4) sum(4);
        go % Output: sum(4);
        add(9) % Output: sum(4);
        limit(4) % Output: sum(4) full;)");
    output(box, "retick check", 0);
    box.write("m.eso", "! reset; full % Output: ;");
    CHECK_THAT(output(box, "retick check", 2), contains("'full'"));

    box.write("m.c", R"(char A, O, _GO, g0, PRE_g0;
        void reset() { _GO = 1; PRE_g0 = 0; }
        void tick() { g0 = A; O = PRE_g0; PRE_g0 = g0; _GO = 0; })");
    box.write("m.eso", "! reset; A % Output: ; % Output: O(1); % Output: ;");
    output(box, "retick check", 0);
}

TEST_CASE("the esterel style finds signals and sensors, in generated code", "[c]") {
    const Sandbox box;
    box.write("m.txt", R"(
        #define STRLEN 81
        typedef int boolean;
        extern void M_O_DONE(), M_O_SUM(int), M_O_WORD(char*);
        extern double M_S_GAIN();
        static int go, n;
        void M_I_GO() { go = 1; }
        void M_I_N(int value) { n = value; }
        int M() {
            if (go) { M_O_DONE(); M_O_WORD("ok"); }
            if (n) M_O_SUM(n * M_S_GAIN());
            return go = n = 0;
        }
        int M_reset() { return go = n = 0; })");
    schedule(box, "m.txt", R"({"use": "c", "style": "esterel", "sources": ["{work}/m.c"]})",
             R"("build": {"command": ["cp", "{model}", "{work}/m.c"]},)");
    box.write("m.eso", R"(! reset; GO % Output: DONE WORD("ok"); N(4) GAIN(1.5) % Output: SUM(6);
                                   N(2) % Output: SUM(3); % Output: ;
                          ! reset; N(1) % Output: SUM(0);)");
    const nlohmann::json results = cases(box);
    INFO(results.dump());
    CHECK(results[0]["verdict"] == "pass");
    CHECK_THAT(results[1]["message"], contains("'GAIN' is read before it has a value"));
    // Its values would go unchecked.
    CHECK_THAT(output(box, "sed -i 's/SUM(int)/SUM()/' m.txt; retick check", 2),
               contains("M_O_SUM is given a value, but has no prototype"));
}

TEST_CASE("the gdb command stops in the model at the failing tick", "[c]") {
    if (!available("gdb")) {
        return;
    }
    const Sandbox box;
    box.write("m.c", "int in, out;\nvoid step(void) {\n    out += in;\n}\n");
    box.write("m.eso",
              "! reset; in(1) % Output: out(1); in(20) % Output: out(21);"
              "in(300) % Output: out(0); in(4000) % Output: out(0);");
    schedule(box, "m.c", kCounterLink);
    const std::string session = underGdb(box, "m.c", 2, "print in\nprint out\n");
    CHECK_THAT(session, contains("m.c:3") && contains("$1 = 300") && contains("$2 = 21"));
}

}  // namespace
}  // namespace retick::test
