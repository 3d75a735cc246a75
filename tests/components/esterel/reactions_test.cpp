// What programs do tick by tick, as `retick check` judges it.
#include <fmt/format.h>

#include <sstream>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

/// `ticks` is like "A > X; > Y(1)": the inputs and the outputs of each.
struct Example {
    std::string body;
    std::string ticks;
    /// Words of the error at the last tick, if there is one.
    std::string fault{};
};

std::string esoOf(const std::string& ticks) {
    std::string eso = "! reset;\n";
    std::istringstream stream(ticks);
    for (std::string tick; std::getline(stream, tick, ';');) {
        eso += tick.replace(tick.find('>'), 1, "\n% Output:") + "\n;\n";
    }
    return eso;
}

void write(const Sandbox& box, const Example& example) {
    box.write("m.strl", "module M: input A, B, N : integer; output X, Y, V : integer;\n" +
                            example.body + "\nend module\n");
    box.write("m.eso", esoOf(example.ticks));
}

void check(const Sandbox& box, std::initializer_list<Example> examples) {
    for (const Example& example : examples) {
        write(box, example);
        const Run run = box.run("retick check m.strl");
        CAPTURE(example.body, example.ticks, run.all());
        CHECK(run.status == (example.fault.empty() ? 0 : 2));
        if (!example.fault.empty()) {
            const auto last = std::count(example.ticks.begin(), example.ticks.end(), ';');
            CHECK_THAT(run.all(), contains(fmt::format("tick {}", last)));
            CHECK_THAT(run.all(), contains(example.fault));
        }
    }
}

void check(std::initializer_list<Example> examples) {
    check(Sandbox(), examples);
}

TEST_CASE("Esterel's preemptions take effect in the right tick", "[esterel]") {
    check({
        {"abort sustain X when A; emit Y", "A > X; > X; A > Y; >"},
        {"weak abort sustain X when A; emit Y", "A > X; A > X Y; >"},
        {"abort pause when A do emit X end", ">; A > X"},
        {"weak abort pause when A do emit X end; emit Y", ">; A > X Y"},
        {"weak abort nothing when immediate A do emit X end", "A > X"},
        {"trap T in weak abort pause; exit T when A do emit X end end; emit Y", ">; A > Y"},
        {"await case 2 A do emit X case B do emit Y end", ">; A >; A B > X"},
        {"suspend sustain X when A", "A > X; A >; > X"},
        {"suspend sustain X when immediate A", "A >; > X; A >"},
        {"every ?N A do emit X end", "N(2) >; A >; A N(0) > X; A > X"},
        {"repeat ?N times emit X; pause end; emit Y", "N(0) > Y"},
        {"positive repeat ?N times emit X; pause end; emit Y", "N(0) > X; > Y"},
        {"trap T, U in exit T || exit U handle T do emit X handle U do emit Y end", "> X Y"},
        {"trap T : combine integer with + in exit T(1) || exit T(2) handle T do emit V(??T) end",
         "> V(3)"},
    });
}

TEST_CASE("Esterel computes with all base types", "[esterel]") {
    check({
        {"emit V(-7 / 2 * 10 + -7 mod 2)", "> V(-31)"},
        {"emit V(?N + 1)", "N(2147483647) > V(-2147483648)"},
        {"output F : float, D : double; emit F(1.0f / 4.0f); emit D(1.5e2 - 0.5)",
         "> F(0.25) D(149.5)"},
        {"output S : string; if \"a\" <> \"b\" then emit S(\"it\") end", "> S(\"it\")"},
        {"output P : combine boolean with and; emit P(true) || emit P(?N = 1)", "N(2) > P(false)"},
        {"sensor K : integer; sustain V(?K)", "K(4) > V(4); > V(4); K(5) > V(5)"},
        {"inputoutput Z : combine integer with *; emit Z(3)", "Z(2) > Z(6); Z(5) > Z(5)"},
        {"type T; input I : T; output O : T; loop emit O(?I) each I", "I(\"hi\") > O(\"hi\")"},
    });
}

TEST_CASE("Esterel keeps to its definition where v5_100 does not", "[esterel]") {
    check({
        {"emit V(10 - (?N - 3))", "N(1) > V(12)"},
        {"output U : integer; signal S := ?V : integer in emit U(?S) end || emit V(7)",
         "> U(7) V(7)"},
        {"weak abort suspend halt || nothing when A when B; emit X", ">; A B > X"},
    });
}

TEST_CASE("pre looks at the last tick in which the signal's scope ran", "[esterel]") {
    check({
        {"loop present pre(A) then emit X end; pause end", "A >; A > X; > X; >"},
        {"loop present pre(not A) then emit X end; pause end", ">; A > X; >"},
        {"signal S := 1 : integer in loop emit S(pre(?S) * 2); emit V(?S); pause end end",
         "> V(2); > V(4); > V(8)"},
        {"loop signal S in present pre(S) then emit X end; emit S; pause; "
         "present pre(S) then emit Y end; emit S end end",
         ">; > Y; > Y"},
        {"suspend signal S in emit S; pause; present pre(S) then emit X end end when A",
         ">; A >; > X"},
    });
}

TEST_CASE("a cyclic Esterel program runs for as long as it is constructive", "[esterel]") {
    check({
        {"loop present A then present X then emit Y end else present Y then emit X end end; pause "
         "end || every B do present A then emit X else emit Y end end",
         ">; A B > X Y; B > X Y; A >"},
        {"loop signal S in present S then emit X else emit Y end; pause; emit S end end",
         "> Y; > Y"},
        {"await A; present X else emit X end", ">; >; A >", "causality"},
        {"present X then emit X else emit X end", ">", "causality"},
        {"abort sustain X when X", "> X; >", "causality"},
        {"emit V(?V + 1)", ">", "causality"},
        {"weak abort emit V(2); halt when case ?V A do emit X case B do emit Y end",
         "> V(2); A >; A B > X; >"},
        {"abort emit V(2); halt when ?V A", ">", "causality"},
        {"suspend emit V(2); halt when ?V A", ">", "causality"},
    });
}

TEST_CASE("a fault of an Esterel program is an error at its tick", "[esterel]") {
    check({
        {"await A; emit V(1); emit V(1)", ">; A >", "twice"},
        {"sustain V(6 / ?N)", "N(2) > V(3); N(0) >", "by zero"},
        {"pause; emit V(?N)", ">; >", "before"},
        {"var x : integer in pause; emit V(x) end", ">; >", "before"},
        {"relation A # B; halt", "A >; A B >", "relation"},
        {"relation A => B; halt", "A B >; B >; A >", "relation"},
    });
}

TEST_CASE("a causality error names the undecided signals and their lines", "[esterel]") {
    const Sandbox box;
    write(box, {"present X then emit Y end ||\npresent Y then emit X end", ">"});
    const std::string said = box.run("retick check m.strl").all();
    for (const char* words : {"'X'", "'Y'", "m.strl:2:", "m.strl:3:"}) {
        CHECK_THAT(said, contains(words));
    }
}

TEST_CASE("an Esterel task ends when the trace gives its return signal", "[esterel]") {
    check({
        {"task T()(integer); return R : integer; exec T()(1) return R do emit V(?R) end",
         ">; >; R(7) > V(7)"},
        {"task T()(); return R; abort exec T()() return R; emit X when A", ">; A >; >"},
        {"task T(integer)(); return R; var x := 0 : integer in exec T(x)() return R end",
         ">; >; R >", "task 'T' returns"},
    });
}

TEST_CASE("the esterel link takes its settings", "[esterel]") {
    const Sandbox box;
    box.write("retick.json", R"({"chain": [{"use": "replay"},
        {"use": "esterel", "main": "M", "unwritten": "zero", "sources": ["lib/*.strl"]},
        {"use": "validate"}]})");
    box.write("lib/parts.strl", "module Beat: output O; sustain O end module");
    box.write("near.strl", "module Once: output O; emit O end module");
    check(box, {
                   {"var x : integer in emit V(x + ?N) end", "> V(0)"},
                   {"run Beat [signal X / O] || run Once [signal Y / O]", "> X Y; > X"},
               });
    const Run all = box.run("retick check");
    CAPTURE(all.all());
    CHECK(all.status == 0);
}

TEST_CASE("host names that are only declared need no compiler", "[esterel]") {
    const Sandbox box;
    write(box, {"type T; constant C : T; function f(T) : T; procedure p()(); emit X", "> X"});
    box.write("m.h", "#error not to be read\n");
    CHECK(box.run("CC=false retick check m.strl").status == 0);
}

TEST_CASE("Esterel calls the C in the header beside it", "[esterel][host]") {
    const Sandbox box;
    box.write("m.h", R"(#include <stdio.h>
#define LIMIT 7
typedef struct { int x, y; } Point;
static int calls;
int next(void) { return ++calls; }
int larger(int a, int b) { return a > b ? a : b; }
Point point(int x, int y) { Point p = {x, y}; return p; }
void shift(Point* p, int* steps, int by) { p->x += by; ++*steps; }
int _eq_Point(Point a, Point b) { return a.x == b.x && a.y == b.y; }
void _text_to_Point(Point* p, char* text) { sscanf(text, "%d,%d", &p->x, &p->y); }
char* _Point_to_text(Point p) { static char t[32]; sprintf(t, "%d,%d", p.x, p.y); return t; }
void greet(char* text, char* name) { sprintf(text, "hi %s", name); }
)");
    write(box, {R"(type Point; constant LIMIT : integer;
function next() : integer, larger(integer, integer) : integer, point(integer, integer) : Point;
procedure shift(Point, integer)(integer), greet(string)(string);
input P : Point; output Q : Point, S : string, W : combine integer with larger;
var p := ?P : Point, n := 0 : integer, s := "" : string in
  call shift(p, n)(LIMIT); emit Q(p); emit W(n); emit W(next() + 1); pause;
  if p = point(8, 2) then emit X end; call greet(s)("you"); emit S(s); emit V(next())
end)",
                R"(P("1,2") > Q("8,2") W(2); > X S("hi you") V(2))"});
    // The second trace shows that the static variable starts afresh.
    box.write("m.eso", box.read("m.eso") + box.read("m.eso"));
    const Run run = box.run("retick check m.strl");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK_THAT(run.out, contains("2 passed"));
}

TEST_CASE("host code gets copies of arrays and of what its types point to", "[esterel][host]") {
    const Sandbox box;
    box.write("m.h", R"(#include <stdlib.h>
typedef int Row[40];
typedef struct { int* cell; } Box;
void _Box(Box* to, Box from) { to->cell = malloc(sizeof(int)); *to->cell = *from.cell; }
Box boxed(int n) { static int cell; cell = n; Box box = {&cell}; return box; }
void bump(Box* box) { ++*box->cell; }
#define opened(box) *box.cell
void mark(Row* row) { (*row)[39] += 5; }
int spoil(Row row) { return row[39]++; }
)");
    check(box, {{R"(type Row, Box; procedure bump(Box)(), mark(Row)();
function boxed(integer) : Box, opened(Box) : integer, spoil(Row) : integer;
var a := boxed(1) : Box, b : Box, c := boxed(7) : Box, r : Row in
  b := a; call bump(b)(); emit V(100 * opened(c) + 10 * opened(a) + opened(b)); pause;
  call mark(r)(); emit V(spoil(r) + spoil(r))
end)",
                 "> V(712); > V(10)"}});
}

TEST_CASE("a fault in Esterel's host code is an error of that case", "[esterel][host]") {
    const Sandbox box;
    const std::string body = "function f(integer) : integer; sustain V(f(?N))";
    write(box, {body, "N(1) > V(1)"});
    CHECK_THAT(box.run("retick check m.strl").all(),
               contains("'f' is host code, but there is no header 'm.h'"));
    box.write("m.h", "#include <stdlib.h>\nint f(int n) { if (n == 0) abort(); return n; }\n");
    check(box, {{body, "N(1) > V(1); N(0) >", "m.strl:2:"}, {body, "N(3) > V(3)"}});
    box.write("m.h", "int f(int n) { return n + 1; }\n");
    CHECK(box.run("retick check m.strl").status == 1);

    box.write("m.h", "int f(int n);\n");
    CHECK_THAT(box.run("retick check m.strl").out, contains("list its C file under"));
    box.write("m_data.c", "int f(int n) { return n; }\n");
    box.write("retick.json", R"({"chain": [{"use": "replay"},
        {"use": "esterel", "sources": ["{stem}_data.c"]}, {"use": "validate"}]})");
    check(box, {{body, "N(3) > V(3)"}});
}

TEST_CASE("a crash, an exit or a hang of host code hides no earlier tick", "[esterel][host]") {
    const Sandbox box;
    // The C library has an `index` too.
    box.write("m.h",
              "#include <stdlib.h>\nint index(int n) { if (n == 1) abort(); "
              "if (n == 2) exit(0); for (; n == 3;) {} return n; }\n");
    box.write("retick.json", R"({"chain": [{"use": "replay"},
        {"use": "esterel", "flags": ["-std=c99", "-fno-builtin"]}, {"use": "validate"}]})");
    const std::string body = "function index(integer) : integer; sustain V(index(?N))";
    std::string ticks;
    for (int tick = 0; tick < 700; ++tick) {
        ticks += fmt::format("N({0}) > V({0});", tick + 10);
    }
    for (const auto& [input, words] : {std::pair{1, "SIGABRT"}, {2, "exited"}, {3, "timed out"}}) {
        write(box, {body, fmt::format("{} N({}) >", ticks, input)});
        const Run run = box.run("retick check m.strl --timeout 1");
        CAPTURE(run.all());
        CHECK(run.status == 2);
        CHECK_THAT(run.out, contains("tick 700"));
        CHECK_THAT(run.out, contains("m.strl:2:46: error: the host code"));
        CHECK_THAT(run.out, contains(words));
    }
    write(box, {body, ticks + "N(5) > V(6); N(1) >"});
    CHECK_THAT(box.run("retick check m.strl").out, contains("expected V(6), observed V(5)"));
    check(box, {{"function index(integer) : integer; sustain V(1 / index(?N))",
                 "N(4) > V(0); N(0) >", "division by zero"}});
}

TEST_CASE("debug, cover and accept reach into a model with host code", "[esterel][host]") {
    const Sandbox box;
    box.write("m.h", "#define STEP 2\nint twice(int n) { return 2 * n; }\n");
    write(box, {"constant STEP : integer; function twice(integer) : integer;\n"
                "every A do\nemit V(twice(STEP))\nend ||\nawait B;\nemit X",
                ">; A > V(5)"});
    const Run debug = box.run("retick debug m.strl", "why V\nback\nstep\nwhy X\n");
    CHECK_THAT(debug.out, contains("m.strl:4: V(4) is present"));
    CHECK_THAT(debug.out, contains("m.strl:6: the test 'B' failed"));
    CHECK(box.run("retick accept --yes && retick check").status == 0);
    CHECK_THAT(box.read("m.eso"), contains("V(4)"));
    CHECK_THAT(box.run("retick cover").out, contains("1 of 2 (50"));
}

TEST_CASE("random inputs for an Esterel model keep its relations", "[esterel]") {
    const Sandbox box;
    box.write("m.strl",
              "module M: input A, B, C; output X; relation A # B, C => A;\n"
              "every C do emit X end end module\n");
    const Run run = box.run("retick record m.strl --random 300 && retick check m.strl");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK_THAT(box.read("m.eso"), contains("X"));
}

}  // namespace
}  // namespace retick::test
