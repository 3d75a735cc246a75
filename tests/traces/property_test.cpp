// Random traces through the formats that can hold every value.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"
#include "tests/support/trace_text.h"
#include "traces/amend.h"
#include "traces/atomic_file.h"
#include "traces/trace_buffer.h"
#include "traces/trace_file.h"

using namespace retick;
using namespace retick::test;

namespace {

TraceBuffer bufferOf(TraceReader& reader, TickColumns& columns) {
    TraceBuffer buffer;
    while (columns.read(reader)) {
        buffer.addTick(columns.layout(), TickColumns::kRow, reader.tickPlace());
    }
    return buffer;
}

class RandomTraces {
public:
    explicit RandomTraces(std::uint64_t seed) : random_(seed) {
        const std::vector<std::string> names = {
            "A",      "ON", "seven_7", "eight__8", "a_name_of_24_bytes_in_it",
            "a.b[1]", "A+", "3x",      "12",       "two words",
            "%;!\"",  "é",  "Output:", "reset"};
        for (const Side side : {Side::Input, Side::Output, Side::Extra}) {
            for (const std::string& name : names) {
                if (below(side == Side::Extra ? 8 : 2) == 0) {
                    const std::string own = side == Side::Extra ? name + "x" : name;
                    columns_.push_back(&holder_.column(own, side, {}));
                }
            }
        }
        holder_.layout().falseIsPresent = true;
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

    Value value(bool isInArray = false) {
        switch (below(12)) {
            case 0:
                return Value::integer(static_cast<std::int64_t>(random_()) >> below(64));
            case 1:
                return *Value::fromDigits(std::to_string(random_()) + std::string(below(30), '7'));
            case 2: {
                const double real = std::bit_cast<double>(random_());
                return Value::real(std::isnan(real) ? -0.0 : real);
            }
            case 3:
                return Value::real(std::array{NAN, INFINITY, -INFINITY, 1e22F, 3.0F}[below(5)]);
            case 4:
                return Value::boolean(below(2) == 0);
            case 5:
                return Value::string(
                    std::string("\"\\;%!\n\r\t'\0 ,)a", 14).substr(below(14), below(6)));
            case 6:
                return below(2) == 0 ? *Value::fromLogic("01xz") : Value::any();
            case 7:
                return isInArray ? Value::array({})
                                 : Value::array(std::vector{value(true), value(true)});
            default:
                return Value::integer(static_cast<std::int64_t>(below(200)));
        }
    }

    /// Tells the text of a file, and keeps its meaning in `traces`.
    std::string write(const std::string& name, std::size_t mostTicks) {
        std::string text;
        ByteSink sink(text);
        const auto writer = formatOf(name).write(sink, holder_.layout());
        traces.assign(1 + below(4), "!");
        for (std::string& meaning : traces) {
            writer->beginTrace("a comment; with ! reset; in it");
            for (std::size_t ticks = below(mostTicks); ticks > 0; --ticks) {
                for (std::size_t index = 0; index < columns_.size(); ++index) {
                    const bool canBeBare = holder_.layout().fields[index].side != Side::Extra;
                    columns_[index]->set(0, below(2) == 0                ? Value()
                                            : below(2) == 0 && canBeBare ? Value::pure()
                                                                         : value());
                }
                writer->writeTick(0);
                meaning += tickText(holder_.layout());
            }
        }
        writer->finish();
        sink.flush();
        return text;
    }

    std::string meaning(std::size_t first = 0) const {
        return std::accumulate(traces.begin() + first, traces.end(), std::string());
    }

    std::vector<std::string> traces;

private:
    std::mt19937_64 random_;
    TickColumns holder_;
    std::vector<Column*> columns_;
};

}  // namespace

TEST_CASE("Any trace reads back as it was written", "[property]") {
    const std::string name = GENERATE("t.eso", "t.jsonl");
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        RandomTraces random(seed);
        const std::string text = random.write(name, seed % 50 == 0 ? 3000 : 30);
        CAPTURE(name, seed);
        REQUIRE(tracesText(name, text) == random.meaning());
        REQUIRE(tracesText(inPieces(name, text, 1 + seed)) == random.meaning());
    }
}

TEST_CASE("A file that is cut at any byte gives an error or whole ticks", "[property]") {
    const std::string name = GENERATE("t.eso", "t.jsonl");
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        RandomTraces random(seed);
        const std::string text = random.write(name, 4);
        const std::string whole = random.meaning();
        for (std::size_t size = 0; size < text.size(); ++size) {
            const std::string cut = text.substr(0, size);
            CAPTURE(seed, cut);
            std::string read;
            try {
                read = tracesText(name, cut);
            } catch (const Error& error) {
                REQUIRE(error.diagnostic().place.line > 0);
                continue;
            }
            REQUIRE(whole.starts_with(read));
            // Nothing of a tick may be left over.
            const std::string_view line = std::string_view(cut).substr(cut.rfind('\n') + 1);
            REQUIRE((line.empty() || line.ends_with(';') || line.ends_with('}') ||
                     line.starts_with('%')));
        }
    }
}

TEST_CASE("Skipping traces leads to the same ticks and lines as reading them", "[property]") {
    const Sandbox box;
    const std::string name = GENERATE("t.eso", "t.jsonl", "t.eso.zst");
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        RandomTraces random(seed);
        writeFile(box.path(name), random.write(name, seed < 2 ? 2000 : 5));
        TickColumns straight;
        std::vector<TraceBuffer> buffers;
        for (const auto reader = openTrace(box.path(name), straight); reader->nextTrace();) {
            buffers.push_back(bufferOf(*reader, straight));
        }
        REQUIRE(buffers.size() == random.traces.size());
        for (std::size_t trace = 0; trace < buffers.size(); ++trace) {
            CAPTURE(name, seed, trace);
            TickColumns columns;
            const auto reader = openTrace(box.path(name), columns);
            for (std::size_t passed = 0; passed <= trace; ++passed) {
                REQUIRE(reader->nextTrace());
            }
            const TraceBuffer found = bufferOf(*reader, columns);
            BufferReader again(columns);
            again.load(found);
            REQUIRE(tracesText(again, columns) == random.traces[trace]);
            const Place last = again.tickPlace();
            again.load(buffers[trace]);
            REQUIRE(tracesText(again, columns) == random.traces[trace]);
            CHECK((found.size() == 0 || last == again.tickPlace()));
        }
    }
}

TEST_CASE("A reset in a comment or a string starts no trace, wherever it stands", "[property]") {
    for (std::size_t padding = 0; padding < 300; padding += 7) {
        const Sandbox box;
        std::string plain = "A\n% Output: B\n;\n% " + std::string(padding, 'x');
        for (int tick = 0; tick < 40; ++tick) {
            plain += "\nA\n% Output: B\n;";
        }
        const std::string text =
            fmt::format("{0}\n% {1} ! reset;\n{0}S(\"! reset;\");\n{0}\n! reset;\n", plain,
                        std::string(padding, 'x'));
        TickColumns columns;
        const auto reader = openTrace(box.write("t.eso", text + "A;"), columns);
        REQUIRE((reader->nextTrace() && reader->nextTrace() && columns.read(*reader)));
        CHECK(reader->tickPlace().line == std::count(text.begin(), text.end(), '\n') + 1);
        CHECK_FALSE(reader->nextTrace());
    }
}

TEST_CASE("An amended file differs in just the corrected cells", "[property]") {
    const Sandbox box;
    const std::string name = GENERATE("t.eso", "t.jsonl");
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        RandomTraces random(seed);
        const auto path = box.write(name, random.write(name, 8));
        TickColumns columns;
        const auto reader = formatOf(name).read(ByteSource(path), columns, {});
        Amendments amendments;
        std::string wanted;
        for (std::size_t trace = 0; reader->nextTrace(); ++trace) {
            wanted += "!";
            for (Tick tick = 0; columns.read(*reader); ++tick) {
                for (const char* output : {"A", "ON", "two words", "NEW"}) {
                    if (const std::size_t choice = random.below(8); choice < 3) {
                        const Value value = choice == 0 ? Value()
                                            : choice == 1
                                                ? Value::pure()
                                                : Value::array(std::vector{random.value()});
                        amendments[trace][tick].push_back({output, Side::Output, value});
                        columns.column(output, Side::Output, {}).set(0, value);
                    }
                }
                wanted += tickText(columns.layout());
            }
        }
        std::string amended;
        ByteSink sink(amended);
        REQUIRE(amendFile(path, amendments, {}, sink));
        sink.flush();
        CAPTURE(name, seed, amended);
        REQUIRE(tracesText(name, amended) == wanted);
    }
}
