// Writes the inputs or the outputs of a tick as one line of ESO.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/column_pool.h"
#include "traces/byte_sink.h"

namespace retick {

class EsoLine {
public:
    /// A line without a heading is left out if it lists nothing.
    explicit EsoLine(std::string heading = {});

    /// `name` is as ESO spells it.
    void add(const std::string& name, const Column& column);
    /// Adds to `longBytes` what the values take that are longer than a word.
    void write(ByteSink& sink, Row row, std::size_t& longBytes);

private:
    static constexpr std::size_t kShortText = 16;
    static constexpr std::size_t kFlagsInRun = 4;
    static constexpr std::size_t kRunText = 64;

    struct Item {
        const Column* column;
        /// The name and a blank, and then kShortText more bytes.
        std::string text;
        std::size_t size;
    };
    /// Neighbouring pure signals, or boolean variables. Their values are hard to predict, so
    /// together they pick one text, and take no branch.
    struct Run {
        std::array<const Column*, kFlagsInRun> columns{};
        std::size_t count = 0;
        bool isBoolean = false;
        std::array<std::uint8_t, 1 << kFlagsInRun> sizes{};
        std::array<std::array<char, kRunText>, 1 << kFlagsInRun> texts{};

        bool take(const std::string& name, const Column& column);
        char* write(char* out, Row row) const;
    };
    /// The items of a run, or else one.
    struct Piece {
        std::unique_ptr<Run> run;
        std::size_t first;
        std::size_t count = 1;
    };

    char* writeItem(ByteSink& sink, char* out, const Item& item, Row row, std::size_t& longBytes);

    std::string heading_;
    std::size_t headingSize_;
    std::vector<Item> items_;
    AwakeList awake_;
    /// Only a short line has them, and then all its items are visited.
    std::vector<Piece> pieces_;
    /// Enough for all names, each with a value of one word.
    std::size_t room_ = kShortText + kRunText;
    std::string literal_;
};

}  // namespace retick
