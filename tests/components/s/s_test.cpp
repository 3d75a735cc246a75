// What S programs do tick by tick, and what is refused.
#include <fmt/format.h>

#include "components/reaction/model.h"
#include "components/s/parser.h"
#include "tests/support/catch.h"
#include "tests/support/rig.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

std::shared_ptr<Model> modelOf(const std::string& text) {
    return reaction::makeModel(s::parse({"m.s", text}));
}

/// The body stands in line 2.
std::string programOf(const std::string& body) {
    return "synchronous program M (5) input signal a, b; input signal int n; output signal x, y; "
           "output signal int v;\n" +
           body;
}

struct Example {
    std::string body;
    std::string inputs;
    std::string outputs;
};

void check(std::initializer_list<Example> examples) {
    for (const Example& example : examples) {
        CAPTURE(example.body);
        CHECK(Rig(modelOf(programOf(example.body))->start(), example.inputs).run() ==
              example.outputs);
    }
}

/// The headline of the error in loading, or in running one tick.
std::string faultOf(const std::string& text) {
    try {
        Rig rig(modelOf(text)->start(), ";");
        rig.run();
        return rig.error() ? "run: " + rig.error()->headline() : "none";
    } catch (const Error& error) {
        return error.what();
    }
}

void checkFaults(std::initializer_list<std::pair<std::string, std::string>> faults) {
    for (const auto& [body, fault] : faults) {
        CAPTURE(body);
        CHECK_THAT(faultOf(programOf(body)), contains(fault));
    }
}

TEST_CASE("S runs the highest ready thread", "[s]") {
    const std::string lamp =
        "state (t) { fork(body, 2); fork(guard, 5); } "
        "state (body) { emit(x); pause(); trans(body); } ";
    const std::string guard = "pause(); if (a) { abort(); term(); }; trans(guard); }";
    check({
        {"state (p) { emit(x); } state (q) { pause(); emit(y); }", ";;;", "x;y;;"},
        {lamp + "state (guard) { " + guard, "; a; ;", "x;;;"},
        {lamp + "state (guard) { prio(1); " + guard, "; a; ;", "x;x;;"},
        {"state (t) { fork(c, 7); fork(m, 1); } state (c) { emit(x); term(); } "
         "state (m) { if (x) { emit(y); }; }",
         ";", "x y;"},
        {"state (t) { fork(c, 3); fork(m, 9); } state (c) { emit(x); term(); } "
         "state (m) { if (x) { emit(y); }; }",
         ";", "x;"},
        {"state (t) { if (not x) { emit(x); }; if (x) { emit(y); }; }", ";", "x y;"},
        {"state (t) { emit(a); if (a) { emit(x); }; }", ";", "x;"},
        {"state (t) { await(a); emit(x); }", "a; ; a; a;", ";;x;;"},
        {"state (t) { fork(u, 1); emit(x); } state (u) { emit(y); }", ";", "y;"},
    });
}

TEST_CASE("S keeps track of descendants", "[s]") {
    check({
        {"state (t) { fork(slow, 7); fork(fast, 6); fork(w, 5); } state (slow) { pause(); term(); "
         "} "
         "state (fast) { term(); } state (w) { join(w); emit(x); }",
         ";;;", ";x;;"},
        {"state (t) { fork(c, 7); fork(w, 5); } state (c) { halt(); } "
         "state (w) { emit(y); join; emit(x); }",
         ";;;", "y;;;"},
        // A grandchild outlives its parent, and still belongs to the first thread.
        {"state (t) { fork(c, 7); fork(w, 5); } state (c) { fork(g, 8); fork(e, 7); } "
         "state (e) { term(); } state (g) { emit(x); pause(); trans(g); } "
         "state (w) { if (a) { abort(); }; join(w); emit(y); }",
         "; ; a; ;", "x;x;x y;;"},
        // A child stays one when it, or its parent, takes another priority.
        {"state (t) { fork(c, 4); fork(w, 5); } state (c) { prio(3); emit(x); pause(); trans(c); } "
         "state (w) { prio(20); pause(); abort(); emit(y); }",
         ";;;", "x;y;;"},
        {"state (t) { fork(c, 4); fork(w, 5); } state (c) { emit(x); pause(); trans(c); } "
         "state (w) { trans(z); } state (z) { term(); }",
         ";;", "x;x;"},
    });
}

TEST_CASE("S folds the values of a signal", "[s]") {
    const auto folded = [](const std::string& op, int first, int second) {
        return fmt::format(
            "output signal w : combine integer with {}; "
            "state (t) {{ emit(w({})); emit(w({})); pause(); emit(w); }}",
            op, first, second);
    };
    check({
        {folded("*", 3, 4), ";;", "w(12);w(12);"},
        {folded("+", 3, -4), ";", "w(-1);"},
        {folded("min", 2000000, 3000000), ";", "w(999999);"},
        {folded("max", -5, -7), ";", "w(-5);"},
        {folded("and", 3, 2), ";", "w(0);"},
        {folded("or", 0, 6), ";", "w(1);"},
        {"output signal w := 7 : combine integer with *; state (t) { emit(w); }", ";", "w(1);"},
        {"state (t) { emit(v(2)); emit(v(?v)); pause(); emit(v(pre(?v) + 1)); }", ";;",
         "v(4);v(5);"},
        {"state (t) { emit(v(5)); pause(); emit(v); emit(v(1)); }", ";;", "v(5);v(1);"},
        {"state (t) { emit(v(?n)); pause(); trans(t); }", "; n(3); ; n;", "v(0);v(3);v(3);v(0);"},
        {"state (t) { emit(n(1)); emit(v(?n)); pause(); trans(t); }", "n(3); ;", "v(4);v(1);"},
        {"state (t) { emit(v(5)); signal(v); if (v) { emit(x); }; pause(); emit(v); }", ";;",
         ";v(0);"},
        {"state (t) { if (pre(a)) { emit(x); }; pause(); trans(t); }", "a; ; a; a;", ";x;;x;"},
        {"state (t) { emit(v(a + 2 * b)); pause(); trans(t); }", "a; b; a b;", "v(1);v(2);v(3);"},
        {"output signal f : boolean; state (t) { emit(f(true)); }", ";", "f;"},
        {"input output signal int w; state (t) { if (a) { emit(w(1)); }; pause(); trans(t); }",
         "w(2); a w(2); a;", "w(2);w(3);w(1);"},
    });
}

TEST_CASE("S gives each arithmetic operator a level", "[s]") {
    for (const auto& [expression, value] : std::initializer_list<std::pair<std::string, int>>{
             {"6 * 3 / 2", 6},
             {"'6 * 3 / 2'", 9},
             {"10 - 3 - 2", 5},
             {"20 / 7 mod 4", 6},
             {"-7 / 2", -3},
             {"-7 % 2", -1},
             {"-(1 + 2) * 2", -6},
             {"2147483647 + 1", INT32_MIN},
             {"-2147483648 / -1", INT32_MIN},
             {"1 = 1 and 2 <> 3", 1},
             {"0 or 1 and 0", 0},
             {"!0 == 1 && (6 & 3 | 8) == 10", 1},
             {"false and 1 / 0", 0},
             {"7 / 2.0 * 2", 7},
             {"'010 + 0x10'", 24},
         }) {
        check({{fmt::format("state (t) {{ emit(v({})); }}", expression), ";",
                fmt::format("v({});", value)}});
    }
}

TEST_CASE("S has three dialects", "[s]") {
    for (const std::string text : {
             "Synchronous Program M (1) input signal i : pure; output signal o : integer;\r\n"
             "State (t) { If (not i) { Emit(o(?o + 1)); }; Pause(); Trans(t); }",
             "synchronous program M (1) input signal i; output signal o := 0 : integer; '' // c\n"
             "state (t) { if (not i, t) { emit(o(?o + 1), t); }; pause(t); /* c */ trans(t); }",
             "synchronous program M (1) input signal i; output signal int o combine +; ``\n"
             "state (t) { if (!i) { emit(o(val(o) + 1)); }; pause; trans(t); }",
         }) {
        CAPTURE(text);
        CHECK(Rig(modelOf(text)->start(), "; i; ;").run() == "o(1);;o(2);");
    }
}

TEST_CASE("S has variables and arrays", "[s]") {
    check({
        {"input int i; output int o; state (t) { o = o + i; i = 9; pause; trans(t); }",
         "i(2); ; i(3);", "o(2);o(2);o(5);"},
        {"int m[2][3]; int k = 2, j = k + 1; state (t) { m[1][0] = k; m[0][2] = j; "
         "emit(v(m[1][0] * 10 + m[0][2] + m[1][2])); }",
         ";", "v(23);"},
        {"input int i[2]; output bool o[2]; state (t) { o[0] = i[1]; o[1] = i[0]; }", "i([0,5]);",
         "o([true,false]);"},
        {"output double d = 1; float f = 0.1; state (t) { d = d / 4; emit(v(f == 0.1)); }", ";",
         "v(0) d(0.25);"},
        {"state (t) { emit(late); trans(u); } state (u) { signal late; if (late) { emit(x); }; }",
         ";", "x;"},
    });
}

TEST_CASE("S runs host code in a subset of C", "[s]") {
    check({
        {"'int c = 1, d; /* c */' state (t) { 'c += 2; d++;'; '/* none */'; emit(v('c * 10 + d')); "
         "if ('c > 4' and v) { emit(x); }; pause(); trans(t); }",
         ";;", "v(31);x v(52);"},
        {"`static int c = 5;` state (t) { `if (c % 2) { c = 3 * c + 1; } else c /= 2`; "
         "emit(v(`c`)); pause; trans(t); }",
         ";;;", "v(16);v(8);v(4);"},
    });
    checkFaults({
        {"'#include <stdio.h>' state (t) { }", "m.s:2:2: error: unsupported host code"},
        {"'int f() { return 1; }' state (t) { }", "2:7: error: unsupported host code"},
        {"state (t) { 'printf(\"hi\");'; }", "2:14: error: unsupported host code"},
        {"'int c;' state (t) { 'while (c) c--;'; }", "2:23: error: unsupported host code"},
        {"state (t) { emit(v('rand()')); }", "2:21: error: unsupported host code"},
        {"state (t) { emit(v('1 << 2')); }", "2:23: error: unsupported host code"},
        {"state (t) { emit(v('a')); }", "host code cannot see the signal 'a'"},
    });
}

TEST_CASE("a faulty S program is refused with its place", "[s]") {
    checkFaults({
        {"state (t) { emit(z); }", "m.s:2:18: error: 'z' is not declared"},
        {"state (t) { trans(u); }", "2:19: error: there is no state 'u'"},
        {"state (t) { } state (t) { }", "2:22: error: there is already a state 't'"},
        {"int x; state (t) { }", "2:5: error: 'x' is already declared in line 1"},
        {"int k; state (t) { emit(k); }", "'k' is a variable, not a signal"},
        {"state (t) { v = 1; }", "'v' is a signal, and cannot be assigned to"},
        {"const int k = 1; state (t) { k = 2; }", "'k' is constant"},
        {"state (t) { emit(x(1)); }", "takes no value"},
        {"state (t) { emit(v(?a)); }", "has no value"},
        {"state (t) { emit(x) }", "2:20: error: expected ';'"},
        {"state (t) { emit(x); state (u) { }", "2:11: error: state 't' lacks a closing '}'"},
        {"state (t) { if (a) { } else { }; }", "S has no 'else'"},
        {"state (t) { prio(0); }", "expected a priority from 1 on"},
        {"state (t) { fork(t, 0); fork(t, 1); }", "priority 0 is reserved"},
        {"state (t) { emit(v(2147483648)); }", "not a 32-bit integer"},
        {"state (t) { emit(v(1.5 mod 2)); }", "'mod' needs integers"},
        {"int m[2]; state (t) { m = 1; }", "'m' takes 1 index, not 0"},
        {"int m[9999][9999]; state (t) { }", "hold more than"},
        {"state (t) { 'x; }", "2:13: error: this quote is never closed"},
        {"/* state (t) { }", "2:1: error: this comment is never closed"},
        {"", "expected a declaration or 'state', found the end of the file"},
        {"state (t) { emit(v(" + std::string(100000, '(') + ")); }", "nested more than 256"},
    });
    CHECK_THAT(faultOf("\t.text\nmain:"), contains("1:2: error: expected 'synchronous program'"));
    CHECK_THAT(faultOf("Synchronous Program M (1) Signals a, b;"), contains("dialect of 2010"));
}

TEST_CASE("an S program that is cut off is refused", "[s]") {
    const std::string text = programOf(
        "int m[2]; 'int c = 1;' state (t) { fork(u, 2); if (a and ?n > -1.5) { m['c'] = 1; }; "
        "fork(u, 5); } state (u) { 'if (c) c--; else { c += 2; }'; emit(v(pre(?v))); join; }");
    CHECK(faultOf(text) == "none");
    for (std::size_t length = 0; length < text.size(); ++length) {
        const std::string fault = faultOf(text.substr(0, length));
        CAPTURE(length, fault);
        CHECK(fault.starts_with("m.s:"));
    }
}

TEST_CASE("a fault of an S program is an error at its line", "[s]") {
    checkFaults({
        {"state (t) { emit(x);\ntrans(t); }", "run: m.s:3:1: error: the tick never ends"},
        {"state (t) { fork(t, 1); }", "run: m.s:2:13: error: the tick never ends"},
        {"state (t) { prio(1); emit(x); signal(x); prio(2); trans(t); }", "the tick never ends"},
        {"int k; state (t) { k = k + 1; trans(t); }", "2:31: error: the tick has not ended after"},
        {"int k; state (t) { k = k + 1; if (k < 100000) { trans(t); }; }", "none"},
        {"state (t) { emit(v(1 / ?n)); }", "run: m.s:2:20: error: division by zero"},
        {"int m[2]; state (t) { m[?n - 1] = 1; }", "the index is -1, but must be from 0 to 1"},
        {"state (t) { fork(u, 5); fork(u, 1); } state (u) { }", "already has priority 5"},
        {"state (t) { fork(u, 2); fork(w, 1); } state (w) { prio(2); } state (u) { }",
         "2:51: error: a live thread already has priority 2"},
    });
}

TEST_CASE("retick records and checks an S model", "[s]") {
    const Sandbox box;
    const auto writeModel = [&](int last) {
        box.write("m.s", programOf(fmt::format(
                             "int k; state (t) {{ k = k + 1; if (k == {}) {{ emit(x); }}; "
                             "if (a) {{ emit(v(?n)); }}; pause; trans(t); }}",
                             last)));
    };
    writeModel(5000);
    REQUIRE(box.run("retick record m.s --random 5000 && retick check m.s").status == 0);
    writeModel(5001);
    const Run run = box.run("retick check m.s");
    CHECK(run.status == 1);
    CHECK_THAT(run.out, contains("trace 0, tick 4999"));
    CHECK_THAT(run.out, contains("expected x, observed no x"));
}

}  // namespace
}  // namespace retick::test
