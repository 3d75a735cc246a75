#include "traces/jsonl.h"

#include "tests/support/catch.h"
#include "tests/support/trace_text.h"
#include "traces/json_tick.h"
#include "traces/limits.h"

using namespace retick;
using namespace retick::test;

namespace {

std::string jsonl(const std::string& text) {
    return tracesText("t.jsonl", text);
}

}  // namespace

TEST_CASE("JSON Lines is read in every spelling", "[jsonl]") {
    const auto [text, meaning] = GENERATE(table<std::string, std::string>({
        {R"({"in":{"ON":true,"LEVEL":3},"out":{"GLOW":3}})", "LEVEL(3) ON > GLOW(3);"},
        {R"( { "out" : { "X" : 1.5 } , "tick" : 0 , "time": 0.1, "in" : { } } )", "> X(1.5);"},
        {R"({"in":{"A":false,"B":null},"reset":false})", ">;"},
        {R"({"out":{"car":{"door":{"open":true},"speed":-2}}})", "> car.door.open car.speed(-2);"},
        {R"({"out":{"A":{"present":true},"B":{"value":3,"present":false},"C":{"value":false,"present":true}}})",
         "> A C(false);"},
        {R"({"out":{"key":{"present":true,"turned":1}}})", "> key.present key.turned(1);"},
        {R"({"out":{"A":9007199254740993,"B":-340282366920938463463374607431768211456}})",
         "> A(9007199254740993) B(-340282366920938463463374607431768211456);"},
        {R"({"out":{"A":NaN,"B":-Infinity,"C":1E2}})", "> A(nan) B(-inf) C(100.0);"},
        {R"({"out":{"\u00e9\"":"a\n\ud83d\ude00","V":[[1,true],["s"],[]]}})",
         "> V([[1,true],[\"s\"],[]]) é\"(\"a\\n😀\");"},
        {R"({"out":{"Q":{"present":true,"literal":"0b1x"}},"extra":{"s":"idle"}})",
         R"(> %s("idle") Q(0b1x);)"},
    }));
    CAPTURE(text);
    CHECK(jsonl(text + "\r\n\n" + text) == "!" + meaning + meaning);
}

TEST_CASE("A reset starts the next trace of JSON Lines", "[jsonl]") {
    const std::string reset = "{\"reset\": true}\n";
    const std::string tick = "{\"in\": {\"reset\": true}}\n";
    CHECK(jsonl("\n").empty());
    CHECK(jsonl(reset + tick) == "!reset >;");
    CHECK(jsonl(tick + reset + reset + tick + reset) == "!reset >;!!reset >;!");
}

TEST_CASE("A fault in JSON Lines has its place", "[jsonl]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {R"({"outs":{"X":1}})", "t.jsonl:2:2: error: unknown key 'outs'"},
        {R"({"out":{"X":1,"X":2}})", "t.jsonl:2:15: error: 'X' is given twice"},
        {R"({"out":{"a.b":1,"a":{"b":2}}})", "'a.b' is given twice"},
        {R"({"out":{},"out":{}})", "'out' is given twice"},
        {R"({"out":[1]})", "t.jsonl:2:8: error: expected an object"},
        {R"({"out":{"X":tru}})", "t.jsonl:2:13: error: expected a number"},
        {R"({"out":{"X":1 "Y":2}})", "invalid JSON"},
        {R"({"out":{"X":1})", "invalid JSON"},
        {R"({"out":{"X":1}} {"out":{}})", "t.jsonl:2:17: error: expected the end of the line"},
        {R"({"out":{"X":1)", "does not end with"},
        {R"({"reset":true,"in":{}})", "a line of its own"},
        {R"([{"in":{}}])", "t.jsonl:2:1: error: expected a JSON object"},
        {"{\"out\":{\"X\":\"\xff\"}}", "UTF-8"},
    }));
    CAPTURE(text);
    CHECK_THROWS_WITH(jsonl("{}\n" + text), contains(message));
}

TEST_CASE("JSON Lines has limits", "[jsonl]") {
    const auto out = [](const std::string& members) {
        return jsonl("{\"out\":{" + members + "}}");
    };
    CHECK_THROWS_WITH(out("\"" + std::string(kMaxNameLength + 1, 'n') + "\":1"), contains("limit"));
    CHECK_THROWS_WITH(out("\"A\":" + std::string(5000, '[') + std::string(5000, ']')),
                      contains("nest deeper"));
    std::string objects;
    for (int depth = 0; depth < 5000; ++depth) {
        objects += "\"a\":{";
    }
    CHECK_THROWS_WITH(out(objects + std::string(5000, '}')), contains("nest deeper"));
    CHECK_THROWS_WITH(out("\"A\":" + std::string(kMaxValueWidth / 2, '9')), contains("wider than"));
    CHECK_THROWS_WITH(out(std::string(kMaxTickSize + 1'000'000, ' ')), contains("larger than"));
}

TEST_CASE("A column's type settles what JSON leaves open", "[jsonl]") {
    Column flag(Type::signal(Base::Bool), 1);
    Column real(Type::variable(Base::Real), 1);
    JsonTickReader reader([&](std::string_view name, Side, Place) {
        return name == "flag" ? &flag : name == "real" ? &real : nullptr;
    });
    reader.readObject(
        R"({"#interface":{"go":{"properties":["input"]}},"flag":false,"real":"-inf"})", 0);
    CHECK(flag.value(0) == Value::boolean(false));
    CHECK(literal(real.value(0)) == "-inf");
}

TEST_CASE("JSON refuses a string that is not UTF-8", "[jsonl]") {
    CHECK(jsonString("a\"\x01") == R"("a\"\u0001")");
    CHECK_THROWS_WITH(jsonString("\xff"), contains("not UTF-8"));
}

TEST_CASE("Amending a JSON line leaves the rest as written", "[jsonl]") {
    TickColumns columns;
    const auto reader = kJsonlFormat.read(ByteSource::fromText("t.jsonl", ""), columns, {});
    const auto amend = [&](std::string_view text, std::vector<Correction> corrections) {
        return *reader->amendTick(text, corrections);
    };
    const Correction x{"X", Side::Output, Value::integer(2)};
    const Correction noX{"X", Side::Output, {}};
    const Correction y{"Y", Side::Output, Value::pure()};
    CHECK(amend("\n{\"in\": {\"X\": 1}, \"out\": {\"X\": [1] , \"Z\": 1.50}}\r\n", {x}) ==
          "\n{\"in\": {\"X\": 1}, \"out\": {\"X\": 2 , \"Z\": 1.50}}\r\n");
    CHECK(amend(R"({"out": {"X": 1, "Z": 1}})", {noX}) == R"({"out": {"Z": 1}})");
    CHECK(amend(R"({"out": {"Z": 1, "X": {"present": true}}})", {noX, y}) ==
          R"({"out": {"Z": 1,"Y":true}})");
    CHECK(amend(R"({"out":{"X":"s"}})", {noX, y}) == R"({"out":{"Y":true}})");
    CHECK(amend(R"({"out":{"a":{"b":1}}})", {{"a.b", Side::Output, {}}}) ==
          R"({"out":{"a":{"b":null}}})");
    CHECK(amend(R"({"in":{}})", {y}) == R"({"in":{},"out":{"Y":true}})");
}

TEST_CASE("A line of known names means what it means when they are new", "[jsonl]") {
    // Known names take a quicker path, so change one byte of a line in every way.
    const std::string line = R"({"in":{"A":true, "N": -12},"out": {"R":1.5e3,"B":false,"X":7}})";
    const auto meaning = [](const std::string& before, const std::string& text) {
        try {
            const std::string all = tracesText("t.jsonl", before + "\n" + text);
            return all.substr(all.find(';'));
        } catch (const Error& error) {
            return std::string(error.what());
        }
    };
    for (std::size_t at = 0; at < line.size(); ++at) {
        for (const char* bytes :
             {"", " ", "\"", ",", "}", "{", ":", "\\", "0", "e", ".", "A", "-", "f"}) {
            for (const std::size_t dropped : {0, 1}) {
                const std::string changed = std::string(line).replace(at, dropped, bytes);
                CAPTURE(changed);
                REQUIRE(meaning(line, changed) == meaning(R"({"in":{}})", changed));
            }
        }
    }
}
