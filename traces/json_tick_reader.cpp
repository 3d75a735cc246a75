#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <utility>

#include "traces/json_tick.h"
#include "traces/json_usual_tick.h"
#include "traces/limits.h"
#include "traces/literal.h"
#include "traces/name_table.h"

namespace retick {

namespace json = simdjson::ondemand;

namespace {

bool isBlank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

std::string_view trimEnd(std::string_view text) {
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// A key's text, unescaped only if it needs that. At least eight readable bytes follow it.
std::string_view keyOf(json::field& field) {
    const char* const first = field.key().raw();
    for (const char* next = first;; next += 8) {
        const std::uint64_t word = loadWord(next);
        if (const auto stops = bytesEqual(word, '"') | bytesEqual(word, '\\')) {
            next += std::countr_zero(stops) / 8;
            return *next == '"' ? std::string_view(first, next) : field.unescaped_key().value();
        }
    }
}

/// Whether it is KIEM's form of a signal. With any other key it is a nested object.
bool isSignal(json::object& object) {
    bool hasPresent = false;
    bool hasOthers = false;
    for (json::field field : object) {
        const json::raw_json_string key = field.key();
        hasPresent |= key == "present";
        hasOthers |= key != "present" && key != "value" && key != "literal";
    }
    object.reset().value();
    return hasPresent && !hasOthers;
}

}  // namespace

class JsonTickReader::Parser {
public:
    Parser(Lookup lookup, std::string file) : lookup_(std::move(lookup)), file_(std::move(file)) {}

    /// Tells the copy that is read, which is padded.
    std::string_view load(std::string_view text, std::uint32_t line) {
        line_ = line;
        if (text.size() > kMaxTickSize) {
            text_ = text;
            throw fault(
                0, fmt::format("the tick is larger than the limit of {} MiB", kMaxTickSize >> 20));
        }
        if (buffer_.size() < text.size() + simdjson::SIMDJSON_PADDING) {
            buffer_.resize(text.size() + simdjson::SIMDJSON_PADDING);
        }
        buffer_[text.copy(buffer_.data(), text.size())] = '\n';
        return text_ = {buffer_.data(), text.size()};
    }

    UsualJsonTick& usual() { return usual_; }

    /// Gives the object that is all of the loaded text to `read`.
    template <typename Read>
    void parse(Row row, JsonOutline* outline, Read read) {
        const std::string_view text = text_;
        row_ = row;
        outline_ = outline;
        path_.clear();
        const auto status =
            json_.iterate(text_.data(), text_.size(), buffer_.size()).get(document_);
        if (status != simdjson::SUCCESS) {
            throw fault(0, fmt::format("invalid JSON: {}", simdjson::error_message(status)));
        }
        if (text[position()] != '{') {
            throw fault(position(), "expected a JSON object");
        }
        if (!trimEnd(text).ends_with('}')) {
            throw fault(text.size(), "the line does not end with the '}' of its object");
        }
        try {
            read(document_.get_object().value());
        } catch (const simdjson::simdjson_error&) {
            throw fault(position(), "invalid JSON");
        }
        if (position() < text.size()) {
            throw fault(position(), "expected the end of the line", "each tick has its own line");
        }
    }

    JsonLine readSections(json::object object) {
        JsonLine result;
        std::array<bool, 3> seen{};
        for (json::field field : object) {
            const std::size_t at = offsetOf(field.key().raw()) - 1;
            const std::string_view key = keyOf(field);
            const Side side = key == "in" ? Side::Input : key == "out" ? Side::Output : Side::Extra;
            if (side == Side::Extra && key != "extra") {
                result.isReset |= readRemark(key, at, field.value());
                continue;
            }
            if (std::exchange(seen[static_cast<std::size_t>(side)], true)) {
                throw fault(at, fmt::format("'{}' is given twice in one tick", key));
            }
            if (side == Side::Output || (side == Side::Extra && result.outputsColumn == 0)) {
                result.outputsColumn = static_cast<std::uint32_t>(at + 1);
            }
            const std::size_t first = offsetOf(field.value().raw_json_token().data());
            if (text_[first] != '{') {
                throw fault(first, "expected an object of signals");
            }
            readMembers(field.value().get_object(), side, 0);
            if (outline_ != nullptr) {
                outline_->sections.push_back({side, first + 1, endOfConsumed() - 1});
            }
        }
        if (result.isReset && seen != std::array<bool, 3>{}) {
            throw fault(0, "a reset has a line of its own");
        }
        return result;
    }

    void readMembers(json::object object, Side side, std::size_t depth) {
        for (json::field field : object) {
            const std::size_t at = offsetOf(field.key().raw()) - 1;
            const std::string_view key = keyOf(field);
            json::value& value = field.value();
            const std::string_view token = value.raw_json_token();
            if (token[0] == '{') {
                readObjectMember(value.get_object(), key, at, side, depth);
            } else if (Column* column = freeCell(key, at, side)) {
                readCell(value, token, *column);
                outline(key, side, at, token);
            }
        }
    }

private:
    std::size_t offsetOf(const char* at) const {
        return static_cast<std::size_t>(at - text_.data());
    }
    Place placeOf(std::size_t offset) const {
        return {line_, static_cast<std::uint32_t>(offset + 1)};
    }

    /// Of the next token, or the end.
    std::size_t position() {
        const char* at = nullptr;
        return document_.current_location().get(at) == simdjson::SUCCESS
                   ? std::min(offsetOf(at), text_.size())
                   : text_.size();
    }
    std::size_t endOfConsumed() { return trimEnd(text_.substr(0, position())).size(); }

    Error fault(std::size_t offset, std::string message, std::string help = {}) const {
        constexpr std::size_t kLongestExcerpt = 4096;
        return Error({.message = std::move(message),
                      .file = file_,
                      .place = placeOf(offset),
                      .excerpt = std::string(
                          text_.substr(0, offset < kLongestExcerpt ? kLongestExcerpt : 0)),
                      .help = std::move(help)});
    }

    void requireShallow(std::size_t depth, std::size_t offset) const {
        if (depth >= kMaxNesting) {
            throw fault(offset,
                        fmt::format("the values nest deeper than the limit of {}", kMaxNesting));
        }
    }

    /// A key beside the sections. True for a reset.
    bool readRemark(std::string_view key, std::size_t at, json::value& value) {
        if (key == "reset") {
            return value.get_bool();
        }
        if (key != "tick" && key != "time") {
            throw fault(at, fmt::format("unknown key '{}'", key.substr(0, 80)),
                        R"(a line is {"in": {...}, "out": {...}} or {"reset": true})");
        }
        readValue(value, value.raw_json_token(), 0);
        return false;
    }

    void readObjectMember(json::object object, std::string_view key, std::size_t at, Side side,
                          std::size_t depth) {
        const std::string_view token = text_.substr(text_.rfind('{', position() - 1), 1);
        if (!isSignal(object)) {
            requireShallow(depth, at);
            const std::size_t size = path_.size();
            path_.append(key).push_back('.');
            readMembers(object, side, depth + 1);
            path_.resize(size);
        } else if (Column* column = freeCell(key, at, side)) {
            column->set(row_, readSignal(object));
            outline(key, side, at, token);
        }
    }

    void outline(std::string_view key, Side side, std::size_t at, std::string_view token) {
        if (outline_ != nullptr) {
            const std::size_t first = offsetOf(token.data());
            const bool isCompound = token[0] == '{' || token[0] == '[';
            outline_->members.push_back(
                {path_ + std::string(key), side, !path_.empty(), at, first,
                 isCompound ? endOfConsumed() : first + trimEnd(token).size()});
        }
    }

    /// The column of a name that the tick has not set yet. Null if the name is passed over.
    Column* freeCell(std::string_view key, std::size_t at, Side side) {
        NameTable& names = names_[static_cast<std::size_t>(side)];
        const std::string_view name = path_.empty() ? key : name_.assign(path_).append(key);
        Column* column = path_.empty() ? names.findPadded(name) : names.find(name);
        if (column == nullptr) {
            column = &lookUp(name, at, side);
            names.add(name, *column);
        }
        if (column == &passedOver_) {
            return nullptr;
        }
        if (column->kind(row_) != Kind::Absent) {
            throw fault(at, fmt::format("'{}' is given twice in one tick", name));
        }
        column->setPlace(row_, placeOf(at));
        return column;
    }

    Column& lookUp(std::string_view name, std::size_t at, Side side) {
        if (name.empty() || name.size() > kMaxNameLength) {
            throw fault(at, fmt::format("the name is empty, or longer than the limit of {} bytes",
                                        kMaxNameLength));
        }
        if (++nameCount_ > kMaxNames) {
            throw fault(at, fmt::format("there are more names than the limit of {}", kMaxNames));
        }
        Column* const column = lookup_(name, side, placeOf(at));
        return column == nullptr ? passedOver_ : *column;
    }

    void readCell(json::value& value, std::string_view token, Column& column) {
        token = trimEnd(token);
        const Base base = column.type().base;
        const char* const end = token.data() + token.size();
        if (token == "true" || token == "false") {
            const bool isTrue = token[0] == 't';
            base == Base::Bool ? column.setBool(row_, isTrue) : column.setPresent(row_, isTrue);
        } else if (std::int64_t small = 0; scanSmallInteger(token.data(), small) == end) {
            column.setInteger(row_, small);
        } else if (token.starts_with('"')) {
            // Strict JSON has to put nan, inf and wide integers in quotes.
            const std::string_view text = value.get_string();
            const bool isNumeric =
                base == Base::Integer || base == Base::Real || base == Base::Float;
            if (!isNumeric || !parseNumber(text, column, row_)) {
                column.setString(row_, text);
            }
        } else if (token != "null" && scanWord(token.data(), end, column, row_) != end) {
            elementCount_ = 0;
            column.set(row_, readValue(value, token, 0));
        }
    }

    Value readSignal(json::object& object) {
        bool isPresent = false;
        Value content = Value::pure();
        for (json::field field : object) {
            json::value& value = field.value();
            const std::string_view token = trimEnd(value.raw_json_token());
            elementCount_ = 0;
            if (field.key() == "present") {
                isPresent = value.get_bool();
            } else if (field.key() == "literal") {
                const std::string_view text = value.get_string();
                Scanned scanned = scanLiteral(text);
                if (!scanned.fault.empty() || scanned.size != text.size()) {
                    throw fault(offsetOf(token.data()), "expected a value as ESO spells it",
                                scanned.fault);
                }
                content = std::move(scanned.value);
            } else if (token != "null") {
                content = readValue(value, token, 0);
            }
        }
        return isPresent ? content : Value();
    }

    Value readValue(json::value& value, std::string_view token, std::size_t depth) {
        token = trimEnd(token);
        const std::size_t at = offsetOf(token.data());
        if (token.starts_with('"')) {
            return Value::string(std::string(value.get_string().value()));
        }
        if (token == "true" || token == "false") {
            return Value::boolean(token[0] == 't');
        }
        if (token.starts_with('[')) {
            return readArray(value.get_array(), at, depth);
        }
        if (auto number = parseNumber(token)) {
            return std::move(*number);
        }
        throw fault(
            at, token.size() > kMaxValueWidth / 4
                    ? fmt::format("the value is wider than the limit of {} bits", kMaxValueWidth)
                    : "expected a number in range, true, false, a string or an array");
    }

    Value readArray(json::array array, std::size_t at, std::size_t depth) {
        requireShallow(depth, at);
        std::vector<Value> elements;
        for (json::value element : array) {
            if (++elementCount_ > kMaxElements) {
                throw fault(at, fmt::format("the array has more elements than the limit of {}",
                                            kMaxElements));
            }
            elements.push_back(readValue(element, element.raw_json_token(), depth + 1));
        }
        return Value::array(elements);
    }

    Lookup lookup_;
    std::string file_;
    json::parser json_;
    json::document document_;
    std::array<NameTable, 3> names_;
    std::size_t nameCount_ = 0;
    Column passedOver_{Type{}, 1};
    UsualJsonTick usual_{names_, passedOver_};
    std::string buffer_;
    std::string_view text_;
    Row row_ = 0;
    std::uint32_t line_ = 1;
    JsonOutline* outline_ = nullptr;
    /// The keys of the objects around a member, each with its dot.
    std::string path_;
    std::string name_;
    std::size_t elementCount_ = 0;
};

JsonTickReader::JsonTickReader(Lookup lookup, std::string file)
    : parser_(std::make_unique<Parser>(std::move(lookup), std::move(file))) {}

JsonTickReader::JsonTickReader(JsonTickReader&&) noexcept = default;
JsonTickReader::~JsonTickReader() = default;

void JsonTickReader::readObject(std::string_view text, Row row, std::uint32_t line) {
    if (!parser_->usual().readObject(parser_->load(text, line), row, line)) {
        parser_->parse(row, nullptr,
                       [&](json::object object) { parser_->readMembers(object, Side::Output, 0); });
    }
}

JsonLine JsonTickReader::readLine(std::string_view text, Row row, std::uint32_t line,
                                  JsonOutline* outline) {
    text = parser_->load(text, line);
    if (const auto usual =
            outline == nullptr ? parser_->usual().readLine(text, row, line) : std::nullopt) {
        return *usual;
    }
    JsonLine result;
    parser_->parse(row, outline,
                   [&](json::object object) { result = parser_->readSections(object); });
    return result;
}

bool isUtf8(std::string_view text) {
    return simdjson::validate_utf8(text);
}

}  // namespace retick
