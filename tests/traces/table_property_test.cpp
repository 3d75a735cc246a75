// Random traces through the formats that name their columns.
#include <algorithm>
#include <cmath>
#include <deque>
#include <random>

#include "tests/support/sandbox.h"
#include "tests/support/table_text.h"
#include "traces/amend.h"

using namespace retick;
using namespace retick::test;

namespace {

enum class Content : std::uint8_t {
    Pure,
    Truth,
    Small,
    Integer,
    Wide,
    Real,
    Text,
    Array,
    Logic,
    Mixed
};

/// Each column keeps to one kind of value, as a simulator's would, or else mixes them.
class RandomTable {
public:
    RandomTable(std::string name, std::uint64_t seed) : name_(std::move(name)), random_(seed) {
        std::vector<std::string> names{"A", "tick", "reset", "a.b", "a_name_of_24_bytes_in_it"};
        if (!is("ktrace")) {
            names.insert(names.end(), {"m[1:0]", "=x;\"y\", é", "$end"});
        }
        for (const Side side : {Side::Input, Side::Output}) {
            for (const std::string& each : names) {
                if (below(2) == 0 || each == "A") {
                    fields_.push_back(
                        {&columns_.column(each, side, {}), content(), below(2) == 0, side});
                }
            }
        }
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

    /// Tells the text of a file, and keeps its meaning.
    std::string write(std::size_t mostTicks) {
        std::string text;
        ByteSink sink(text);
        const auto writer = formatOf(name_).write(sink, columns_.layout());
        for (std::size_t traces = 1 + below(3); traces > 0; --traces) {
            writer->beginTrace("a comment; #reset $end */\nreset;");
            meaning += "!";
            for (std::size_t ticks = below(mostTicks); ticks > 0; --ticks) {
                for (const RandomField& field : fields_) {
                    field.column->recycle(0, 0, 1);
                    const bool isOpen = field.side == Side::Output && !is("ktrace") &&
                                        below(20) == 0 && field.mayBeAbsent;
                    field.column->set(0, isOpen ? Value::any() : cell(field));
                }
                writer->writeTick(0);
                meaning += tickText(columns_.layout());
            }
        }
        writer->finish();
        sink.flush();
        return text;
    }

    /// Another value for an output, of the kind that its column has.
    Value correction(const std::string& name) {
        const Column* column = &columns_.column(name, Side::Output, {});
        return cell(*std::find_if(fields_.begin(), fields_.end(), [&](const RandomField& field) {
            return field.column == column;
        }));
    }

    std::string meaning;

private:
    struct RandomField {
        Column* column;
        Content content;
        bool mayBeAbsent;
        Side side;
    };

    bool is(std::string_view format) const { return name_.ends_with(format); }

    /// Tables spell a pure signal as a boolean, and only a model's types tell the two apart.
    Content content() {
        const std::size_t first = is("csv") || is("rif") ? 1 : 0;
        const std::size_t end = is("rif") ? 7 : is("ktrace") ? 8 : 10;
        return static_cast<Content>(first + below(end - first));
    }

    Value cell(const RandomField& field) {
        return (field.mayBeAbsent || field.content == Content::Pure) && below(2) == 0
                   ? Value()
                   : value(field.content);
    }

    Value value(Content content) {
        switch (content) {
            case Content::Pure:
                return Value::pure();
            case Content::Truth:
                return Value::boolean(below(2) == 0);
            case Content::Small:
                return Value::integer(static_cast<std::int64_t>(below(3)));
            case Content::Integer:
                return Value::integer(static_cast<std::int64_t>(random_()) >> below(64));
            case Content::Wide:
                return *Value::fromDigits(std::string(below(2), '-') +
                                          std::to_string(random_() >> below(2) * 60) +
                                          std::string(below(3) * 9, '7'));
            case Content::Real: {
                const double real = below(2) == 0
                                        ? std::bit_cast<double>(random_())
                                        : std::array{-0.0, 1e22, 3.0, -HUGE_VAL}[below(4)];
                return Value::real(std::isnan(real) || (std::isinf(real) && is("ktrace")) ? 0.1
                                                                                          : real);
            }
            case Content::Text:
                return Value::string(
                    std::string("=1,5\"\\;#$\n\r\t'\0 t*-", 18).substr(below(18), below(6)));
            case Content::Array:
                return Value::array(
                    std::vector(below(3), value(static_cast<Content>(1 + below(6)))));
            case Content::Logic:
                return *Value::fromLogic(std::string("001xz0101").substr(below(7), 3));
            default:
                return value(static_cast<Content>(1 + below(8)));
        }
    }

    std::string name_;
    std::mt19937_64 random_;
    TickColumns columns_;
    std::vector<RandomField> fields_;
};

/// Without the last tick, and the empty traces behind it.
std::string withoutLastTick(const std::string& name, const std::string& text) {
    TickColumns columns;
    const auto reader = formatOf(name).read(ByteSource::fromText(name, text), columns, {});
    std::string whole;
    std::string last;
    while (reader->nextTrace()) {
        last += "!";
        while (columns.read(*reader)) {
            whole += last;
            last = tickText(columns.layout());
        }
    }
    return whole;
}

}  // namespace

TEST_CASE("Any table reads back as it was written", "[property]") {
    const std::string name = GENERATE("t.csv", "t.rif", "t.vcd", "t.ktrace");
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        RandomTable random(name, seed);
        const std::string text = random.write(seed == 1 ? 12'000 : 12);
        CAPTURE(name, seed, text.substr(0, 3000));
        REQUIRE(tracesText(name, text) == random.meaning);
        REQUIRE(tracesText(inPieces(name, text, 1 + seed)) == random.meaning);
    }
}

// Only KTrace marks the end of a tick. In the others, a number that is cut short is a number.
TEST_CASE("A table that is cut at any byte gives an error or the ticks before the cut",
          "[property]") {
    const std::string name = GENERATE("t.csv", "t.rif", "t.vcd", "t.ktrace");
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        RandomTable random(name, seed);
        const std::string text = random.write(4);
        for (std::size_t size = 0; size < text.size(); ++size) {
            const std::string cut = text.substr(0, size);
            CAPTURE(name, seed, cut);
            std::string read;
            try {
                const bool isWhole = name == "t.ktrace" || name == "t.vcd" || cut.ends_with('\n');
                read = isWhole ? tracesText(name, cut) : withoutLastTick(name, cut);
            } catch (const Error& error) {
                REQUIRE(error.diagnostic().place.line > 0);
            }
            REQUIRE(random.meaning.starts_with(read));
        }
    }
}

TEST_CASE("An amended table differs in just the corrected cells", "[property]") {
    const Sandbox box;
    const std::string name = GENERATE("t.csv", "t.rif", "t.vcd", "t.ktrace");
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        RandomTable random(name, seed);
        const auto path = box.write(name, random.write(20));
        TickColumns columns;
        const auto reader = formatOf(name).read(ByteSource(path), columns, {});
        Amendments amendments;
        std::string wanted;
        for (std::size_t trace = 0; reader->nextTrace(); ++trace) {
            wanted += "!";
            for (Tick tick = 0; columns.read(*reader); ++tick) {
                Column& output = columns.column("A", Side::Output, {});
                if (random.below(3) == 0 && output.present(0)) {
                    Value value = random.correction("A");
                    // With no types, RIF takes a boolean for a pure signal.
                    const bool isFlag = name == "t.rif" && output.kind(0) == Kind::Bool;
                    value = isFlag ? Value::boolean(value.truthy()) : value;
                    amendments[trace][tick].push_back({"A", Side::Output, value});
                    output.set(0, value);
                }
                wanted += tickText(columns.layout());
            }
        }
        std::string amended;
        ByteSink sink(amended);
        amendFile(path, amendments, {}, sink);
        sink.flush();
        CAPTURE(name, seed, box.read(name), amended);
        REQUIRE(tracesText(name, amended) == wanted);
    }
}
