#include "core/value.h"

#include <cmath>
#include <limits>

#include "core/compare.h"
#include "core/diagnostic.h"
#include "tests/support/catch.h"

namespace retick {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Value whole(std::string_view digits) {
    return Value::fromDigits(digits).value();
}

}  // namespace

TEST_CASE("an integer has the narrowest kind that holds it", "[core]") {
    CHECK(Value::unsignedInteger(5) == Value::integer(5));
    CHECK(whole("-9223372036854775808").kind() == Kind::Int);
    CHECK(whole("9223372036854775808").kind() == Kind::Unsigned);
    CHECK(whole("18446744073709551616").kind() == Kind::Wide);
    CHECK(whole("-9223372036854775809").digits() == "-9223372036854775809");
    CHECK_FALSE(Value::fromDigits("12a"));
}

TEST_CASE("a type takes the values that it can hold, and no others", "[core]") {
    const Type byte = Type::integer(8, false, true);
    CHECK(byte.fit(Value::integer(255)) == Value::integer(255));
    CHECK_FALSE(byte.fit(Value::integer(256)));
    CHECK_FALSE(byte.fit(Value::integer(-1)));
    CHECK_FALSE(byte.fit(Value::real(1.5)));
    CHECK_FALSE(byte.fit(Value::string("1")));
    CHECK(byte.fit(Value::pure()) == Value::integer(1));
    CHECK(Type::integer(8, true, true).fit(Value::integer(-128)));
    CHECK_FALSE(Type::integer(8, true, true).fit(Value::integer(128)));
    CHECK(Type::signal(Base::Pure).fit(Value::integer(0)) == Value());
    CHECK(Type::signal(Base::Pure).fit(Value::boolean(true)) == Value::pure());
    CHECK_FALSE(Type::signal(Base::Pure).fit(Value::integer(2)));
}

TEST_CASE("integers are compared without a double between", "[core]") {
    CHECK_FALSE(matches(whole("9007199254740993"), whole("9007199254740992")));
    CHECK_FALSE(matches(whole("9007199254740993"), Value::real(9007199254740992.0)));
    CHECK_FALSE(matches(whole("-1"), whole("18446744073709551615")));
    CHECK_FALSE(matches(whole("36893488147419103232"), whole("36893488147419103233"), {},
                        {.absolute = 0.5}));
    CHECK(
        matches(whole("36893488147419103232"), whole("36893488147419103233"), {}, {.absolute = 1}));
    CHECK(matches(Value::integer(3), Value::real(3)));
}

TEST_CASE("NaN and infinity match only themselves under any tolerance", "[core]") {
    const Comparison loose{.absolute = 1e308, .relative = 1e308};
    const std::vector<Value> values{Value::real(std::nan("")), Value::real(kInfinity),
                                    Value::real(-kInfinity), Value::real(1)};
    for (std::size_t left = 0; left < values.size(); ++left) {
        for (std::size_t right = 0; right < values.size(); ++right) {
            CHECK(matches(values[left], values[right], {}, loose) == (left == right));
        }
    }
}

TEST_CASE("a tolerance includes its bound, and scales with the expected value", "[core]") {
    CHECK(matches(Value::real(8), Value::real(8.5), {}, {.absolute = 0.5}));
    CHECK_FALSE(matches(Value::real(8), Value::real(7.25), {}, {.absolute = 0.5}));
    CHECK(matches(Value::real(-8), Value::real(-4), {}, {.relative = 0.5}));
    CHECK_FALSE(matches(Value::real(4), Value::real(8), {}, {.relative = 0.5}));
    CHECK_FALSE(matches(Value::real(1), Value::real(std::nextafter(1.0, 2.0))));
    CHECK_FALSE(matches(Value::boolean(true), Value::boolean(false), {}, {.absolute = 5}));
    CHECK_FALSE(matches(Value::integer(0), Value(), Type::signal(Base::Integer), {.absolute = 5}));
}

TEST_CASE("a bare or unlisted name means presence on a signal and truth on a variable", "[core]") {
    const Type signal = Type::signal(Base::Integer);
    const Type variable = Type::variable(Base::Integer);
    CHECK(matches(Value::pure(), Value::integer(0), signal));
    CHECK_FALSE(matches(Value::pure(), Value(), signal));
    CHECK_FALSE(matches(Value(), Value::integer(0), signal));
    CHECK(matches(Value::pure(), Value::integer(7), variable));
    CHECK_FALSE(matches(Value::pure(), Value::integer(0), variable));
    CHECK(matches(Value(), Value::integer(0), variable));
    CHECK_FALSE(matches(Value(), Value::integer(7), variable));
    CHECK(matches(Value::integer(1), Value::pure(), Type::signal(Base::Pure)));
    CHECK_FALSE(matches(Value::integer(2), Value::pure(), Type::signal(Base::Pure)));
    CHECK(matches(Value(), Value::integer(7), signal, {.allowsExtra = true}));
    CHECK_FALSE(matches(Value::integer(6), Value::integer(7), signal, {.allowsExtra = true}));
}

TEST_CASE("x and z equal only themselves unless they are ignored", "[core]") {
    const Type nibble = Type::integer(4, false, true);
    const Value pattern = Value::fromLogic("1x0z").value();
    CHECK_FALSE(matches(pattern, Value::integer(0b1000), nibble));
    CHECK(matches(pattern, Value::integer(0b1101), nibble, {.ignoresUnknowns = true}));
    CHECK_FALSE(matches(pattern, Value::integer(0b1010), nibble, {.ignoresUnknowns = true}));
    CHECK_FALSE(matches(pattern, Value::integer(0b0000), nibble, {.ignoresUnknowns = true}));
}

TEST_CASE("a short vector with unknowns is extended as in a dump", "[core]") {
    const auto takes = [](std::string_view digits, std::int64_t observed) {
        return matches(Value::fromLogic(digits).value(), Value::integer(observed),
                       Type::integer(4, false, true), {.ignoresUnknowns = true});
    };
    CHECK(takes("1x", 0b0011));
    CHECK_FALSE(takes("1x", 0b1011));
    CHECK(takes("x1", 0b1011));
}

TEST_CASE("a volatile array differs if one element does", "[core]") {
    const auto pair = [](std::int64_t second) {
        return Value::array(std::vector{Value::integer(1), Value::integer(second)});
    };
    const Comparison differs{.volatility = Comparison::Volatility::OtherValue};
    CHECK(matches(pair(2), pair(3), {}, differs));
    CHECK_FALSE(matches(pair(2), pair(2), {}, differs));
}

TEST_CASE("strings and arrays match whole", "[core]") {
    const auto array = [](std::vector<Value> elements) { return Value::array(elements); };
    CHECK_FALSE(matches(Value::string("on"), Value::string("On")));
    CHECK_FALSE(matches(Value::string("1"), Value::integer(1)));
    CHECK(matches(array({whole("1"), Value::real(2)}), array({whole("1"), whole("2")})));
    CHECK_FALSE(matches(array({whole("1")}), array({whole("1"), whole("2")})));
    CHECK_FALSE(matches(array({whole("1"), whole("3")}), array({whole("1"), whole("2")})));
}

TEST_CASE("the quick scan never skips cells that do not match", "[core]") {
    const std::vector<Value> values{{},
                                    Value::pure(),
                                    Value::boolean(false),
                                    Value::boolean(true),
                                    whole("0"),
                                    whole("1"),
                                    whole("-1"),
                                    whole("18446744073709551615"),
                                    Value::real(0),
                                    Value::real(1),
                                    Value::real(5e-324),
                                    Value::string("a"),
                                    Value::string("b")};
    constexpr Row kRows = 20;
    for (const Base base :
         {Base::Untyped, Base::Pure, Base::Bool, Base::Integer, Base::Real, Base::String}) {
        for (const Type& type : {Type::signal(base), Type::variable(base)}) {
            for (const Value& wanted : values) {
                for (const Value& got : values) {
                    if (type.fit(got) != got || (type.isVariable && !got.present()) ||
                        matches(wanted, got, type)) {
                        continue;
                    }
                    for (const Row row : {0, 7, 8, 19}) {
                        Column expected(type, kRows);
                        Column observed(type, kRows);
                        expected.set(row, wanted);
                        observed.set(row, got);
                        INFO(describe("x", wanted)
                             << " against " << describe("x", got) << " as " << type.describe());
                        REQUIRE(skipSameCells(expected, observed, 0, kRows) == row);
                    }
                }
            }
        }
    }
}

TEST_CASE("a diagnostic has a caret, and keeps terminal escapes as text", "[core]") {
    const SourceText source{"m.s", "one\ntwo three\n"};
    const std::string text = source.at(8, 5, "bad \x1b[2J").render();
    CHECK_THAT(text, contains("m.s:2:5: error: bad"));
    CHECK_THAT(text, contains("^~~~~"));
    CHECK(text.find('\x1b') == std::string::npos);
    CHECK(suggest("GLWO", {"ON", "GLOW"}) == "did you mean 'GLOW'?");
    CHECK(suggest("speed", {"ON", "GLOW"}).empty());
}

}  // namespace retick
