#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "traces/format.h"
#include "traces/json_tick.h"
#include "traces/literal.h"

namespace retick {
namespace {

constexpr std::string_view kPresent = "true,";
/// Members up to this size are copied in one move of fixed size.
constexpr std::size_t kShortMember = 32;

/// Whether JSON has a spelling of its own for it.
bool isPlain(const Value& value) {
    if (value.kind() == Kind::Array) {
        const std::vector<Value> elements = value.elements();
        return std::all_of(elements.begin(), elements.end(), isPlain);
    }
    return value.present() && value.kind() != Kind::Logic;
}

void appendPlain(std::string& out, const Value& value) {
    if (value.kind() == Kind::Pure) {
        out += "true";
    } else if (isReal(value.kind()) && !std::isfinite(value.asReal())) {
        out += std::isnan(value.asReal()) ? "NaN" : value.asReal() > 0 ? "Infinity" : "-Infinity";
    } else if (value.kind() == Kind::String && !isUtf8(value.bytes())) {
        throw Error(fmt::format("JSON cannot hold \"{}\", which is not UTF-8",
                                printable(value.bytes().substr(0, 80))));
    } else if (value.kind() == Kind::Array) {
        out += '[';
        for (const Value& element : value.elements()) {
            out += out.back() == '[' ? "" : ",";
            appendPlain(out, element);
        }
        out += ']';
    } else {
        appendLiteral(out, value);
    }
}

}  // namespace

std::string jsonString(std::string_view text) {
    std::string out;
    appendPlain(out, Value::string(std::string(text)));
    return out;
}

void appendJson(std::string& out, const Value& value, bool spellsOutBooleans) {
    if (value.kind() == Kind::Bool && spellsOutBooleans) {
        out += fmt::format(R"({{"present":true,"value":{}}})", value.truthy());
    } else if (isPlain(value)) {
        appendPlain(out, value);
    } else {
        out += fmt::format(R"({{"present":true,"literal":{}}})", jsonString(literal(value)));
    }
}

void JsonTickWriter::add(std::string_view name, const Column& column) {
    const std::string key = jsonString(name) + ":";
    members_.push_back(
        {fmt::format("{}{}{:{}}", key, kPresent, "", kShortMember), key.size(), &column});
    awake_.add(&column);
    room_ += key.size() + kMaxWordText + 1;
}

void JsonTickWriter::write(ByteSink& sink, Row row) {
    const std::size_t room = room_ + kShortMember + 2;
    std::size_t longBytes = 0;
    char* out = sink.reserve(room);
    *out++ = '{';
    for (const std::uint32_t number : awake_.items()) {
        const Member& member = members_[number];
        const Kind kind = member.column->kind(row);
        const std::size_t size = member.keySize + kPresent.size();
        if (size <= kShortMember) {
            std::memcpy(out, member.text.data(), kShortMember);
        } else if (kind != Kind::Absent) {
            std::memcpy(out, member.text.data(), size);
        }
        if (kind == Kind::Absent || kind == Kind::Pure) {
            out += kind == Kind::Pure ? size : 0;
            continue;
        }
        out += member.keySize;
        if (kind == Kind::Int || (isReal(kind) && std::isfinite(member.column->real(row)))) {
            out = formatWord(out, kind, member.column->word(row));
        } else {
            value_.clear();
            appendJson(value_, member.column->value(row), spellsOutBooleans_);
            requireWritableTick(longBytes += value_.size());
            sink.commit(out);
            sink.write(value_);
            out = sink.reserve(room);
        }
        *out++ = ',';
    }
    out -= out[-1] == ',' ? 1 : 0;
    *out++ = '}';
    sink.commit(out);
}

}  // namespace retick
