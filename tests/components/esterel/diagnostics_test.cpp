// What is refused before tick 0, and in which words.
#include <fmt/format.h>

#include "components/esterel/library.h"
#include "tests/support/catch.h"

namespace retick::esterel {
namespace {

std::optional<Diagnostic> diagnosticOf(const std::string& text) {
    try {
        Library library({"m.strl", text});
        library.check(library.root());
    } catch (const Error& error) {
        return error.diagnostic();
    }
    return std::nullopt;
}

std::string inModule(const std::string& body) {
    return "module M: input I, N : integer; output O, V : integer; sensor K : integer;\n" + body +
           "\nend module\n";
}

/// "underlined text | message | help", or "accepted".
std::string verdictOn(const std::string& text) {
    const std::optional<Diagnostic> found = diagnosticOf(text);
    if (!found) {
        return "accepted";
    }
    return fmt::format("{} | {}{}{}", found->excerpt.substr(found->place.column - 1, found->length),
                       found->message, found->help.empty() ? "" : " | ", found->help);
}

using Table = std::vector<std::pair<std::string, std::string>>;

void checkBodies(const Table& table) {
    for (const auto& [body, verdict] : table) {
        CAPTURE(body);
        CHECK_THAT(verdictOn(inModule(body)), contains(verdict));
    }
}

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int index = 0; index < count; ++index) {
        all += text;
    }
    return all;
}

TEST_CASE("an Esterel diagnostic shows both places and what to do", "[esterel]") {
    CHECK(diagnosticOf(inModule("var x := 0 : integer in\n  x := 1 ||\n  emit V(x)\nend"))
              ->render() ==
          R"(m.strl:4:10: error: shared variable: 'x' is read here and written in a parallel branch
      emit V(x)
             ^
m.strl:3:3: note: it is written here
      x := 1 ||
      ^
  help: parallel branches share values through signals
)");
}

TEST_CASE("Esterel's lexical faults are named", "[esterel]") {
    checkBodies({
        {"%{ a %{ nested }% comment }% nothing % and a line", "accepted"},
        {"%{ a %{ b }% nothing", "%{ | this comment is never closed"},
        {"emit V(\"a\"\")", "\" | this string is not closed on its line"},
        {"emit O |\nemit O", "| | unexpected character '|' | write '||'"},
        {"emit\xc2\xa0O", "a no-break space is not allowed"},
        {"emit \x01", "unexpected byte 0x01"},
        {"emit V(2147483648)", "2147483648 | this number does not fit in an integer"},
        {"emit V(-2147483648)", "accepted"},
    });
    CHECK(verdictOn("") == " | expected 'module', found the end of the file");
}

TEST_CASE("Esterel's syntax errors point at the cause", "[esterel]") {
    checkBodies({
        {"pause\nemit O", " | expected ';' after this statement"},
        {"var x : integer in await I\nx := 1 end", " | expected ';' after this statement"},
        {"emti O", "emti | expected a statement, found 'emti' | did you mean 'emit'?"},
        {"loop pause END",
         "END | expected 'end loop', found 'END' | keywords are written in lower"},
        {"loop pause", "end module | expected 'end loop', found 'end module'"},
        {"loop present I then pause end loop",
         "end loop | expected 'end present', found 'end loop'"},
        {"present I emit O end", "emit | expected 'then', found 'emit'"},
        {"present I then end", "end | expected a statement, found 'end' | write 'nothing'"},
        {"[ pause", "end | expected ']', found 'end'"},
        {"abort pause", "end | expected 'when', found 'end'"},
        {"await I or O", "or | in a delay, an expression over signals needs brackets"},
        {"await immediate 2 I", "immediate 2 | an immediate delay cannot have a count"},
        {"var x : integer := 1 in halt end", ":= | the value comes before the type"},
        {"var x : integer in x = 1 end", "an assignment is written with ':='"},
        {"signal each in halt end",
         "each | expected a signal name, found 'each' | 'each' is a key"},
        {"output P\nhalt", " | expected ';' or ',' after this declaration"},
    });
}

TEST_CASE("Esterel names are looked up by kind and scope", "[esterel]") {
    checkBodies({
        {"output LAMP; emit LMAP", "LMAP | unknown signal 'LMAP' | did you mean 'LAMP'?"},
        {"signal Inner in halt end; emit Inner", "Inner | unknown signal 'Inner'"},
        {"output I; halt", "I | 'I' is declared twice"},
        {"signal I in signal I in emit I end end", "accepted"},
        {"output tick; halt", "tick | 'tick' is predefined"},
        {"input J : int; halt", "int | unknown type 'int' | the predefined types are"},
        {"emit V(N)", "N | 'N' is a signal, not a variable | its value is read with '?N'"},
        {"constant C = 1 : integer; C := 2", "C | 'C' is a constant, not a variable"},
        {"var a := 1, b := a : integer in halt end", "a | unknown variable 'a'"},
        {"exit Out", "Out | unknown trap 'Out'"},
        {"trap T in halt handle T do exit T end", "T | trap 'T' cannot be used here"},
        {"trap T : integer in emit V(??T) end", "T | trap 'T' cannot be used here"},
        {"trap T in halt handle T do trap U in halt handle T do halt end end",
         "T | trap 'T' cannot be used here | a handler names traps of its own"},
        {"relation I # O; halt", "O | 'O' is no input signal"},
        {"task T()(); exec T()() return I", "I | 'I' is no return signal"},
    });
}

TEST_CASE("Esterel's type faults are refused", "[esterel]") {
    checkBodies({
        {"emit O(1)", "1 | 'O' is pure, so it takes no value"},
        {"emit V", "V | 'V' needs a value of type integer | write 'emit V(VALUE)'"},
        {"emit V(?I)", "?I | 'I' is pure, so it has no value"},
        {"emit V(1.0)",
         "1.0 | type mismatch: the value of 'V' must be integer, but this is double"},
        {"emit V(1 + true)", "+ | type mismatch: '+' cannot be applied to integer and boolean"},
        {"if \"a\" < \"b\" then halt end", "< | type mismatch: '<' cannot be applied to string"},
        {"if 1.5 mod 2.0 = 0.0 then halt end", "mod | type mismatch"},
        {"if ?N then halt end", "?N | type mismatch: the condition of 'if' must be boolean"},
        {"await 1.0f I", "1.0f | type mismatch: the count of a delay must be integer"},
        {"emit K(1)", "K | 'K' is a sensor, so it cannot be emitted"},
        {"present K then halt end", "K | 'K' is a sensor, so it is neither present nor absent"},
        {"emit V(pre(?K))", "pre(?K) | 'K' is a sensor, so it has no previous value"},
        {"await pre(pre(I))", "pre(I) | 'pre' cannot be nested"},
        {"output B : combine boolean with +; halt", "+ | type mismatch: '+' cannot combine"},
        {"function f(integer) : integer; output P : combine integer with f; halt",
         "f | type mismatch: a combine function must be 'f(integer, integer) : integer'"},
        {"function f(integer) : integer; emit V(f(1, 2))", "f | 'f' takes 1 value, but is given 2"},
        {"procedure p(boolean)(); var x : integer in call p(x)() end",
         "x | type mismatch: this argument of 'p' must be boolean, but this is integer"},
        {"output P := 1 + 2 : integer; halt", "1 + 2 | the initial value of an interface signal"},
    });
}

TEST_CASE("a variable may be read in parallel, but not written", "[esterel]") {
    const auto with = [](const std::string& body) {
        return "procedure p(integer)(); var x := 0 : integer in " + body + " end";
    };
    checkBodies({
        {with("x := 1; [emit V(x) || await x I]; x := 2"), "accepted"},
        {with("[x := 1 || pause]; [pause || x := 2]"), "accepted"},
        {with("x := 1 || var x : integer in x := 2 end"), "accepted"},
        {with("x := 1 || x := 2"), "'x' is written here and written in a parallel branch"},
        {with("emit V(x) || [emit V(x); x := 2]"), "'x' is written here and read in a parallel"},
        {with("[pause || [x := 1 || pause]] || [pause || await x I]"), "shared variable"},
        {with("emit V(x) || call p(x)()"), "shared variable"},
        {with("trap A, B in exit A handle A do x := 1 handle B do x := 2 end"), "shared variable"},
    });
}

// Esterel v5_100 gives the same verdict on each of these.
TEST_CASE("a loop is refused if its body may take no time", "[esterel]") {
    for (const char* body : {
             "loop emit O end",
             "loop present I then pause end end",
             "loop if true then pause end end",
             "loop await immediate I end",
             "loop abort pause when immediate I end",
             "loop suspend nothing when immediate I end",
             "loop repeat 2 times pause end end",
             "loop trap T in pause || exit T end end",
             "loop trap T, U in exit T handle T do pause handle U do pause end end",
             "repeat 2 times emit O end",
             "pause || loop emit O end",
         }) {
        checkBodies({{body, "instantaneous loop"}});
    }
    for (const char* body : {
             "loop emit O each I",
             "every immediate I do nothing end",
             "loop positive repeat 2 times pause end end",
             "loop present I then pause end || pause end",
             "loop present [I or tick] then pause end end",
             "loop await immediate I do pause end end",
             "loop trap T in exit T || pause handle T do pause end end",
             "trap T in loop exit T end end",
             "[halt || nothing]; loop emit O end",
         }) {
        checkBodies({{body, "accepted"}});
    }
}

TEST_CASE("a submodule must fit where it is run", "[esterel]") {
    const std::string submodule =
        "module Sub: type T; constant C : T, D = 1 : integer; function f(T) : T;\n"
        "input GO; output SUM : combine integer with +; halt end module\n";
    const auto verdict = [&](const std::string& body) {
        return verdictOn(submodule + inModule("output S : combine integer with +;" + body));
    };
    const auto renaming = [&](const std::string& more) {
        return verdict("run Sub [signal I / GO, S / SUM" + more + "]");
    };
    CHECK(renaming("; type integer / T; constant -3 / C; function - / f") == "accepted");
    CHECK(renaming(", I / GO") == "GO | 'GO' is renamed twice");
    CHECK(renaming("; constant 2 / D") == "D | constant 'D' has a value, so it cannot be renamed");
    CHECK(renaming("; constant 2 / C") ==
          "2 | type mismatch: constant 'C' must be T, but this is integer");
    CHECK(renaming("; type integer / T; function not / f") ==
          "not | type mismatch: 'not' cannot stand for 'f(integer) : integer'");
    CHECK_THAT(verdict("run Sub"), contains("Sub | module 'Sub' needs a signal 'GO'"));
    CHECK_THAT(verdict("run Sub [signal GO / I]"), contains("name comes second: 'I / GO'"));
    CHECK(verdict("run Sub [signal N / GO, S / SUM]") ==
          "N | type mismatch: signal 'GO' is pure in 'Sub', but 'N' is integer here");
    CHECK_THAT(verdict("run Sub [signal I / GO, V / SUM]"),
               contains("is integer combined with '+'"));
    CHECK_THAT(verdict("function f() : integer; run Sub [signal I / GO, S / SUM]"),
               contains("function 'f' is (T) : T in 'Sub', but 'f' is () : integer here"));
    CHECK_THAT(verdict("run Sub [signal I / GO, S / SUM]; emit V(D)"),
               contains("unknown variable"));
}

TEST_CASE("the modules of a file must make one program", "[esterel]") {
    CHECK_THAT(verdictOn("module A: run B. module B: run C. module C: run B."),
               contains("B | a module cannot run itself: B runs C runs B"));
    CHECK_THAT(verdictOn("module A: run A."), contains("a module cannot run itself: A runs A"));
    CHECK(verdictOn("module A: halt. module A: halt.") == "A | module 'A' is defined twice");
    CHECK_THAT(verdictOn("module A: halt. module B: halt."),
               contains("several modules could be the main one: A, B"));
    CHECK(verdictOn("module A: emit X. module M: halt.") == "accepted");
    CHECK(verdictOn("module Timer: halt. module M: run Timr.") ==
          "Timr | unknown module 'Timr' | did you mean 'Timer'?");
}

TEST_CASE("an Esterel program beyond the limits is refused quickly", "[esterel]") {
    checkBodies({
        {repeated("[", 900) + "halt" + repeated("]", 900), "accepted"},
        {repeated("[", 100'000), "nested more than 1000 levels"},
        {"emit V(" + repeated("(", 100'000), "nested more than 1000 levels"},
        {"emit V(" + repeated("1 + ", 100'000) + "1)", "nested more than 1000 levels"},
        {"await [" + repeated("not ", 100'000) + "I]", "nested more than 1000 levels"},
    });
    const auto chain = [](int length, std::string_view body) {
        std::string text = "module M0: pause.\n";
        for (int level = 1; level <= length; ++level) {
            text +=
                fmt::format("module M{}: {}.\n", level, fmt::format(fmt::runtime(body), level - 1));
        }
        return verdictOn(text);
    };
    CHECK_THAT(chain(80, "run M{0}; run M{0}"), contains("has more than 2000000 parts"));
    CHECK_THAT(chain(5000, "run M{0}"), contains("modules are nested more than 1000 deep"));
}

}  // namespace
}  // namespace retick::esterel
