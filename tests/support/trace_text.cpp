#include "tests/support/trace_text.h"

#include <array>
#include <set>

#include "traces/byte_stream.h"

namespace retick::test {

std::string tickText(const Layout& layout) {
    std::array<std::set<std::string>, 2> sides;
    for (const Field& field : layout.fields) {
        if (const Value value = field.column->value(TickColumns::kRow); value != Value()) {
            sides[field.side == Side::Input ? 0 : 1].insert(
                (field.side == Side::Extra ? "%" : "") + field.name +
                (value == Value::pure() ? "" : "(" + literal(value) + ")"));
        }
    }
    std::string text;
    for (const std::string& input : sides[0]) {
        text += input + " ";
    }
    text += ">";
    for (const std::string& output : sides[1]) {
        text += " " + output;
    }
    return text + ";";
}

std::string tracesText(TraceReader& reader, TickColumns& columns) {
    std::string text;
    while (reader.nextTrace()) {
        text += "!";
        while (columns.read(reader)) {
            text += tickText(columns.layout());
        }
    }
    return text;
}

std::string tracesText(ByteSource source) {
    TickColumns columns;
    const Format& format = formatOf(source.name());
    return tracesText(*format.read(std::move(source), columns, {}), columns);
}

std::string tracesText(const std::string& name, std::string text) {
    return tracesText(ByteSource::fromText(name, std::move(text)));
}

ByteSource inPieces(std::string name, std::string text, std::size_t size) {
    struct Pieces : ByteStream {
        std::size_t read(char* into, std::size_t room) override {
            return whole->read(into, std::min(room, most));
        }
        std::unique_ptr<ByteStream> whole;
        std::size_t most = 0;
    };
    auto pieces = std::make_unique<Pieces>();
    pieces->whole = textStream(std::move(text));
    pieces->most = size;
    return {std::move(name), std::move(pieces)};
}

}  // namespace retick::test
