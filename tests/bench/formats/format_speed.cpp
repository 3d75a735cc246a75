// Runs one reader or writer alone, on 8 inputs and 8 outputs.
//
//     retick_format_speed write FILE TICKS
//     retick_format_speed read FILE [CLOCK]        prints the number of ticks
#include <deque>
#include <iostream>
#include <random>

#include "traces/tick_columns.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

void write(const std::string& file, std::size_t ticks) {
    constexpr std::size_t kRows = 8191;
    std::mt19937 random(1);
    std::deque<Column> columns;
    Layout layout;
    for (const char* name : {"a", "b", "r", "add", "count", "clear", "x", "y", "o", "has_a",
                             "has_b", "wraps", "is_odd", "is_zero", "sum", "total"}) {
        const bool isBit = columns.size() % 8 < 6;
        const Side side = columns.size() < 8 ? Side::Input : Side::Output;
        Column& column = columns.emplace_back(
            isBit ? Type::signal(Base::Pure) : Type::integer(16, false, true), kRows);
        for (Row row = 0; row < kRows; ++row) {
            isBit ? column.setPresent(row, random() % 2 == 0)
                  : column.setUnsigned(row, random() % (side == Side::Input ? 256 : 65536));
        }
        layout.fields.push_back({name, side, &column});
    }
    TraceEdit edit(file, layout, {.discardOld = true, .overwrite = true});
    TraceWriter& writer = edit.writer();
    writer.beginTrace({});
    for (std::size_t tick = 0; tick < ticks; ++tick) {
        writer.writeTick(tick % kRows);
    }
    edit.commit();
}

std::size_t read(const std::string& file, const std::string& clock) {
    TickColumns columns;
    const auto reader = openTrace(file, columns, {.clock = clock});
    std::size_t ticks = 0;
    while (reader->nextTrace()) {
        while (columns.read(*reader)) {
            ++ticks;
        }
    }
    return ticks;
}

}  // namespace
}  // namespace retick

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    if (words.at(0) == "write") {
        retick::write(words.at(1), std::stoul(words.at(2)));
    } else {
        std::cout << retick::read(words.at(1), words.size() > 2 ? words[2] : "") << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
