// A tick as a JSON object, as `.jsonl` traces and the `json` protocol have it.
//
// A present pure signal is `true`, a valued one is its value, and an absent one is left out.
// `null` is absent, and so is `false` unless the column is boolean. Nested objects give dotted
// names. `{"present": true, "value": 3}` spells a signal out, and with `"literal": "0b1x"` in the
// place of the value it holds whatever ESO can. Integers have any width, and NaN, Infinity and
// -Infinity are numbers.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/column_pool.h"
#include "traces/byte_sink.h"
#include "traces/reader.h"

namespace retick {

/// Where a line of a trace has its parts, as offsets.
struct JsonOutline {
    struct Member {
        std::string name;
        Side side;
        bool isNested;
        std::size_t key;
        std::size_t value;
        std::size_t end;
    };
    /// The text between the braces of "in", "out" or "extra".
    struct Section {
        Side side;
        std::size_t first;
        std::size_t end;
    };
    std::vector<Member> members;
    std::vector<Section> sections;
};

struct JsonLine {
    bool isReset = false;
    /// The column of "out" or "extra", or 0 if it has neither.
    std::uint32_t outputsColumn = 0;
};

/// Builds no tree, and allocates nothing in the steady tick. A fault is an Error with its place
/// and an excerpt.
class JsonTickReader {
public:
    /// Asked once for each name and side. Null means that its values are passed over.
    using Lookup = std::function<Column*(std::string_view name, Side side, Place place)>;

    /// `file` is for messages, and may be empty.
    explicit JsonTickReader(Lookup lookup, std::string file = {});
    JsonTickReader(JsonTickReader&&) noexcept;
    ~JsonTickReader();

    /// Reads one object of outputs into a row that is absent before.
    void readObject(std::string_view text, Row row, std::uint32_t line = 1);
    /// Reads a line of a trace: `{"in": {..}, "out": {..}, "extra": {..}}` or `{"reset": true}`.
    JsonLine readLine(std::string_view text, Row row, std::uint32_t line,
                      JsonOutline* outline = nullptr);

private:
    class Parser;
    std::unique_ptr<Parser> parser_;
};

/// Throws Error for text that is not UTF-8.
std::string jsonString(std::string_view text);
/// Appends any value but Absent. With `spellsOutBooleans`, a boolean reads back as one even into a
/// column with no type.
void appendJson(std::string& out, const Value& value, bool spellsOutBooleans = false);
bool isUtf8(std::string_view text);

class JsonTickWriter {
public:
    explicit JsonTickWriter(bool spellsOutBooleans = false)
        : spellsOutBooleans_(spellsOutBooleans) {}

    void add(std::string_view name, const Column& column);
    std::size_t size() const { return members_.size(); }
    /// Writes one object, with no line break.
    void write(ByteSink& sink, Row row);

private:
    struct Member {
        /// `"name":true,` and padding.
        std::string text;
        std::size_t keySize;
        const Column* column;
    };

    std::vector<Member> members_;
    AwakeList awake_;
    std::size_t room_ = 0;
    std::string value_;
    bool spellsOutBooleans_;
};

}  // namespace retick
