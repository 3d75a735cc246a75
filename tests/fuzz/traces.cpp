#include "tests/fuzz/traces.h"

#include <fmt/format.h>

#include <cstdlib>

#include "tests/support/trace_text.h"

namespace retick::test {
namespace {

/// A timed file of two rows may stand for any number of ticks.
constexpr std::size_t kMostTicks = 300;

struct Reading {
    std::string ticks;
    /// What the format's writer makes of them, if it takes them all.
    std::optional<std::string> written;
    bool isWhole = false;
};

void requireEqual(const std::string& left, const std::string& right, std::string_view property) {
    if (left != right) {
        fmt::print(stderr, "{}:\n{}\n{}\n", property, printable(left), printable(right));
        std::abort();
    }
}

/// The ports of a simulator, which make a reader take other paths.
TickColumns typedColumns() {
    Type array = Type::integer(8, true, true);
    array.shape = {2, 2};
    return {{{"A", Type::signal(Base::Pure)},
             {"N", Type::integer(70, true, false)},
             {.name = "u", .type = Type::variable(Base::Real), .isContinuous = true}},
            {{"X", Type::signal(Base::String)}, {"b", Type::variable(Base::Bool)}, {"y", array}},
            {.step = 0.5, .clock = "clk"}};
}

Reading read(ByteSource source, bool isTyped) {
    TickColumns columns = isTyped ? typedColumns() : TickColumns();
    const Format& format = formatOf(source.name());
    std::string written;
    ByteSink sink([&](std::string_view bytes) { written += bytes; });
    std::unique_ptr<TraceWriter> writer;
    const auto write = [&](const auto& step) {
        try {
            if (writer) {
                step();
            }
        } catch (const Error&) {
            writer.reset();
        }
    };
    Reading reading;
    try {
        const auto reader = format.read(std::move(source), columns, {});
        columns.layout().falseIsPresent = true;
        writer = format.write(sink, columns.layout());
        std::size_t ticks = 0;
        while (ticks < kMostTicks && reader->nextTrace()) {
            reading.ticks += '!';
            write([&] { writer->beginTrace({}); });
            for (; ticks < kMostTicks && columns.read(*reader); ++ticks) {
                reading.ticks += tickText(columns.layout());
                write([&] { writer->writeTick(TickColumns::kRow); });
            }
        }
        write([&] {
            writer->finish();
            sink.flush();
            reading.written = written;
        });
        reading.isWhole = ticks < kMostTicks && reader->listsWhatIsPresent();
    } catch (const Error& error) {
        error.diagnostic().render();
        reading.ticks += "error";
    }
    return reading;
}

}  // namespace

void fuzzTrace(const std::string& name, const std::string& text) {
    for (const bool isTyped : {false, true}) {
        const Reading whole = read(ByteSource::fromText(name, text), isTyped);
        requireEqual(whole.ticks, read(inPieces(name, text, 1 + text.size() % 7), isTyped).ticks,
                     "it reads differently in pieces");
        if (!whole.written) {
            continue;
        }
        const Reading again = read(ByteSource::fromText(name, *whole.written), isTyped);
        if (whole.isWhole && !isTyped) {
            requireEqual(whole.ticks, again.ticks, "it reads differently once it has been written");
        }
    }
}

}  // namespace retick::test
