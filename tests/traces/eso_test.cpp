#include "traces/eso.h"

#include <random>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"
#include "tests/support/trace_text.h"
#include "traces/atomic_file.h"
#include "traces/limits.h"

using namespace retick;
using namespace retick::test;

namespace {

std::string eso(const std::string& text) {
    return tracesText("t.eso", text);
}

}  // namespace

TEST_CASE("ESO is read in every spelling", "[eso]") {
    const auto [text, meaning] = GENERATE(table<std::string, std::string>({
        {"A \n% Output: X Y(3) \n;\n", "A > X Y(3);"},
        {"A\n% Output: X Y (3) \n%% k : v\n\n;\n", "A > %k(\"v\") X Y(3);"},
        {"A %Output:X;", "A > X;"},
        {"% Output:;", ">;"},
        {"A\r\n%\toutput : X\r\n  Y\r\n;\r\n", "A > X Y;"},
        {"A, B,N=-4 D = 1e3;", "A B D(1000.0) N(-4) >;"},
        {"% Input: A\n% Inputs: A\n% Outlet: open\n% Note: x\nA;", "A >;"},
        {"A % not B; nor C\n;", "A >;"},
        {"%%%% title\n%%\n% Outputs are below\nA % Output: X % not Y\n;", "A > X;"},
        {R"(S("a;b%!") T('it''s') U("\"\u00e9\n");)", R"(S("a;b%!") T("it's") U("\"é\n") >;)"},
        {"N(+5) H(0x10) F(1.5f) G(.5) B(TRUE) C(false);",
         "B(true) C(false) F(1.5) G(0.5) H(16) N(5) >;"},
        {"N(-123456) M(-1234567) O(-1) P(1.5) Q(1e3) R(-.5);",
         "M(-1234567) N(-123456) O(-1) P(1.5) Q(1000.0) R(-0.5) >;"},
        {"N(1234567) M(12345678) O(-0) P(007);", "M(12345678) N(1234567) O(0) P(7) >;"},
        {"N(9007199254740993) U(18446744073709551615) W(-18446744073709551616);",
         "N(9007199254740993) U(18446744073709551615) W(-18446744073709551616) >;"},
        {"% Output: A(nan) B(-inf) C(0b1X) D(*) E([[1, 2],{3,4}]);",
         "> A(nan) B(-inf) C(0b1x) D(*) E([[1,2],[3,4]]);"},
        {"a.b[0] 3x A+ \"der(x)\"(2.5);", "3x A+ a.b[0] der(x)(2.5) >;"},
        {"A % Output: A(1);", "A > A(1);"},
        {"%% n = 3 %% s:idle, busy\n%% Output: %% n = 4;", "> %n(3) %s(\"idle, busy\") n(4);"},
    }));
    CAPTURE(text);
    CHECK(eso("! reset;\n" + text) == "!" + meaning);
    // Once its names are known, a tick takes the reader's quick path.
    CHECK(eso(text + "\n" + text) == "!" + meaning + meaning);
}

TEST_CASE("A written ESO comment is never taken for outputs", "[eso]") {
    const Sandbox box;
    const Layout layout;
    AtomicFile file(box.path("t.eso"));
    const auto writer = kEsoFormat.write(file.sink(), layout);
    writer->beginTrace("Output: X\nOutputs: X\n Ouput: X");
    writer->writeTick(0);
    writer->finish();
    REQUIRE(file.commitIfNew());
    CHECK(eso(box.read("t.eso")) == "!>;");
}

TEST_CASE("ESO traces keep their numbers", "[eso]") {
    CHECK(eso("").empty());
    CHECK(eso("% only a comment").empty());
    CHECK(eso("% Inputs: A\n% Outputs: X\n! reset;A;") == "!A >;");
    CHECK(eso("!reset;\n! RESET ;A;!\nreset\n;") == "!!A >;!");
    CHECK(eso("A;\n! reset;B;\n.\n") == "!A >;!B >;");
    CHECK(eso("\xEF\xBB\xBF! reset;\r% note\rA\r% Output: X\r;\r") == "!A > X;");
}

TEST_CASE("A fault in ESO has its place", "[eso]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"A;\nA B A;", "t.eso:2:5: error: 'A' is given twice"},
        {"% Output: X(1);\n% Output: X(1) X(2);", "t.eso:2:16: error: 'X' is given twice"},
        {"A;\nA\n% Output: X", "t.eso:2:1: error: this tick is cut off"},
        {"A; % Output: X\n! reset;", "t.eso:1:4: error: this tick is cut off"},
        {"% Output: X\nA\n% Output: Y;", "t.eso:3:1: error: the tick states its outputs twice"},
        {"N(1);N(1)(2);", "t.eso:1:10: error: this value has no name"},
        {"A % Output: (2);", "t.eso:1:13: error: this value has no name"},
        {"N(1);N();", "t.eso:1:8: error: expected a value"},
        {"N(1);N(1,5);", "t.eso:1:9: error: expected ')'"},
        {"N(1);N(12x);", "t.eso:1:8: error: '12x' is not a number"},
        {"N(1);N(1e999);", "t.eso:1:8: error: '1e999' is not a number in range"},
        {"N 3;", "t.eso:1:3: error: expected a name, but found a number"},
        {"S(\"a\n\");", "t.eso:1:5: error: the string has no closing quote"},
        {"S(\"C:\\dir\");", "t.eso:1:6: error: unknown escape"},
        {"%% state idle\n;", "t.eso:1:10: error: expected '='"},
        {"A;\nA % Outputs: X(2)\n;", "t.eso:2:5: error: 'Outputs' does not start the outputs"},
        {"! reset;\n%ouput : X\n;", "t.eso:2:2: error: 'ouput' does not start"},
        {"% Otuput: X\n;", "t.eso:1:3: error: 'Otuput' does not start"},
        {"! restart;", "t.eso:1:1: error: unknown command"},
        {"! reset\nA;", "t.eso:1:1: error: expected ';'"},
        {"A;\n.\nB;", "t.eso:2:1: error: '.' ends the file"},
        {std::string("A;A;\0\0\0", 7), "t.eso:1:5: error: expected a name"},
        {std::string("\xFF\xFE!\0", 4), "UTF-16"},
        {std::string("!\0 \0r\0", 6), "UTF-16"},
    }));
    CAPTURE(text);
    CHECK_THROWS_WITH(eso(text), contains(message));
}

TEST_CASE("An ESO error shows its line", "[eso]") {
    try {
        eso("A;\r\nB GLOW GLOW\r\n;");
        FAIL("no error");
    } catch (const Error& error) {
        CHECK(error.diagnostic().excerpt == "B GLOW GLOW");
        CHECK(error.diagnostic().length == 4);
    }
}

TEST_CASE("ESO cells and ticks have their places", "[eso]") {
    TickColumns columns;
    const auto reader = readEso(
        ByteSource::fromText("t.eso", "A;\n  A\n % Output: X;\nA % Output:  X;"), columns, {});
    REQUIRE(reader->nextTrace());
    REQUIRE(columns.read(*reader));
    CHECK_FALSE(reader->statesExpectations());
    REQUIRE(columns.read(*reader));
    CHECK(reader->statesExpectations());
    CHECK(reader->tickPlace() == Place{3, 2});
    CHECK(columns.layout().fields[0].column->place(0) == Place{2, 3});
    REQUIRE(columns.read(*reader));
    CHECK(columns.layout().fields[1].column->place(0) == Place{4, 14});
}

TEST_CASE("Skipping ESO traces sees only real resets, also behind a fault", "[eso]") {
    TickColumns columns;
    const std::string text =
        "S(\"! reset;\") T('! reset;') % ! reset;\n%% k : it's\n;\n"
        "! reset; A A; S(\"open\n;! reset; B ! reset; LAST;";
    const auto reader = readEso(ByteSource::fromText("t.eso", text), columns, {});
    REQUIRE((reader->nextTrace() && reader->nextTrace()));
    CHECK_THROWS_WITH(columns.read(*reader), contains("twice"));
    REQUIRE(reader->nextTrace());
    CHECK_THROWS_WITH(columns.read(*reader), contains("cut off"));
    CHECK(tracesText(*reader, columns) == "!LAST >;");
}

TEST_CASE("ESO has limits, and takes what is within them", "[eso]") {
    const std::string longest(kMaxNameLength, 'n');
    CHECK(eso(longest + ";" + longest + ";") == "!" + longest + " >;" + longest + " >;");
    CHECK_THROWS_WITH(eso(longest + "n;"), contains("longer than the limit"));
    const auto nested = [](std::size_t depth) {
        return "A(" + std::string(depth, '[') + std::string(depth, ']') + ");";
    };
    CHECK_NOTHROW(eso(nested(kMaxNesting)));
    CHECK_THROWS_WITH(eso(nested(100'000)), contains("nest deeper"));
    CHECK_NOTHROW(eso("A(0x" + std::string(kMaxValueWidth / 4, 'f') + ");"));
    CHECK_THROWS_WITH(eso("A(0x1" + std::string(kMaxValueWidth / 4, '0') + ");"),
                      contains("wider than"));
    CHECK(eso("S(\"" + std::string(1 << 20, 's') + "\");").size() == (1 << 20) + 9);
    CHECK_THROWS_WITH(eso("S(\"" + std::string(kMaxTickSize + 1'000'000, 's') + "\");"),
                      contains("larger than the limit"));
    CHECK_THROWS_WITH(eso("A" + std::string(kMaxTickSize + 1'000'000, ' ') + ";"),
                      contains("larger than the limit"));
}

TEST_CASE("The ESO writer lays a tick out for Esterel's simulator", "[eso]") {
    TickColumns columns;
    columns.column("A", Side::Input, {}).setPresent(0);
    columns.column("a_rather_long_input_name", Side::Input, {}).setInteger(0, -3);
    columns.column("der(x)", Side::Output, {}).setReal(0, 2);
    columns.column("SILENT", Side::Output, {});
    columns.column("state", Side::Extra, {}).setString(0, "idle");
    std::string text;
    ByteSink sink(text);
    const auto writer = kEsoFormat.write(sink, columns.layout());
    writer->beginTrace("seed 1\nOutput: X;");
    writer->writeTick(0);
    sink.flush();
    CHECK(text ==
          "! reset;\n% seed 1\n% - Output: X;\nA a_rather_long_input_name(-3)\n"
          "% Output: \"der(x)\"(2.0)\n%% state = \"idle\"\n;\n");
}

TEST_CASE("The ESO writer lists any mix of typed flags as it does single items", "[eso]") {
    const std::vector<Type> types{Type::signal(Base::Pure), Type::variable(Base::Bool),
                                  Type::signal(Base::Integer)};
    const std::vector<std::vector<Value>> usual{{Value(), Value::pure()},
                                                {Value::boolean(false), Value::boolean(true)},
                                                {Value(), Value::integer(99'990'001)}};
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        ColumnPool pool(1);
        Layout layout;
        std::string wanted = "% Output:";
        for (std::size_t field = random() % 60, type = 0; field > 0; --field) {
            type = random() % 4 == 0 ? random() % types.size() : type;
            const std::string name = std::string(1 + (random() % 5 == 0 ? random() % 70 : 0), 'n') +
                                     std::to_string(field);
            const Value value = random() % 16 == 0 ? Value::any() : usual[type][random() % 2];
            Column& column = pool.add(types[type]);
            if (value != Value()) {
                column.set(0, value);
                wanted += " " + describe(name, value);
            }
            layout.fields.push_back({name, Side::Output, &column});
        }
        std::string text;
        ByteSink sink(text);
        kEsoFormat.write(sink, layout)->writeTick(0);
        sink.flush();
        REQUIRE(text == wanted + "\n;\n");
    }
}

TEST_CASE("Amending an ESO tick leaves the rest as written", "[eso]") {
    const Correction x{"X", Side::Output, Value::integer(2)};
    const Correction noX{"X", Side::Output, {}};
    const Correction y{"Y", Side::Output, Value::pure()};
    const Correction state{"s", Side::Extra, Value::string("b")};
    const auto amend = [](std::string_view text, std::vector<Correction> corrections) {
        return amendEsoTick(text, corrections);
    };
    CHECK(amend("\nX(9) % in\n% Output: X (0x1)  Z(1.50) % out\n;", {x}) ==
          "\nX(9) % in\n% Output: X(2)  Z(1.50) % out\n;");
    CHECK(amend("A % Output: X(1) Z % why\n;", {noX, y}) == "A % Output: Z Y % why\n;");
    CHECK(amend("%Output:X;", {noX, y}) == "%Output: Y;");
    CHECK(amend("% Output: W X(1)Z;", {noX}) == "% Output: W  Z;");
    CHECK(amend("\r\nA\r\n;", {y, state}) == "\r\nA\r\n% Output: Y\r\n%% s = \"b\"\r\n;");
    CHECK(amend("A;", {x}) == "A % Output: X(2);");
    CHECK(amend("% Output:\n%% s : a % old\n;", {state, y}) ==
          "% Output: Y\n%% s : \"b\" % old\n;");
    CHECK(amend("% Output:\n%% s : a\n;", {{"s", Side::Extra, {}}}) == "% Output:\n;");
}
