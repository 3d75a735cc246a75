#include "traces/csv/csv_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "traces/limits.h"

namespace retick {
namespace {

/// The names, with `trace`, `tick` and `time`.
constexpr std::size_t kMaxCells = kMaxNames + 3;

/// Behind the quote that closes the cell which opens at `first`, or null.
const char* endOfQuotes(const char* first, const char* end) {
    for (const char* next = first + 1; (next = std::find(next, end, '"')) != end; next += 2) {
        if (next + 1 == end || next[1] != '"') {
            return next + 1;
        }
    }
    return nullptr;
}

}  // namespace

std::string_view CsvCell::text(std::string& scratch) const {
    if (!isQuoted()) {
        return raw;
    }
    const std::string_view inner = raw.substr(1, raw.size() - 2);
    if (inner.find('"') == std::string_view::npos) {
        return inner;
    }
    scratch.clear();
    for (std::size_t at = 0; at < inner.size(); at += inner[at] == '"' ? 2 : 1) {
        scratch += inner[at];
    }
    return scratch;
}

CsvRecord::Fault CsvRecord::split(std::string_view lines, std::uint32_t line, char separator) {
    const char* const last = lines.data() + lines.size();
    const char* lineStart = lines.data();
    const auto isPadding = [&](char byte) {
        return byte != separator && byte != '\n' && isBlank(byte);
    };
    const auto isStop = [&](char byte) { return byte == separator || byte == '\n'; };
    cells.clear();
    for (const char* next = lines.data();; ++next) {
        const char* first = std::find_if_not(next, last, isPadding);
        if (first == last || *first == '\n') {
            // An empty last cell lies before the line break, not within it.
            first = std::find(next, first, '\r');
        }
        const Place place{line, static_cast<std::uint32_t>(first - lineStart + 1)};
        const bool isQuoted = first != last && *first == '"';
        const char* const closed = isQuoted ? endOfQuotes(first, last) : first;
        if (closed == nullptr) {
            cells.push_back({{first, 1}, place});
            end = last;
            return Fault::OpenQuote;
        }
        for (const char* at = first; (at = std::find(at, closed, '\n')) != closed; ++line) {
            lineStart = ++at;
        }
        next = std::find_if(closed, last, isStop);
        const char* stop = next;
        while (stop != closed && isPadding(stop[-1])) {
            --stop;
        }
        cells.push_back({{first, stop}, place});
        const bool isBroken = isQuoted && stop != closed;
        if (isBroken || cells.size() > kMaxCells || next == last || *next == '\n') {
            next = std::find(next, last, '\n');
            end = next == last ? last : next + 1;
            text = {lines.data(), next != lines.data() && next[-1] == '\r' ? next - 1 : next};
            return isBroken                   ? Fault::TextBehindQuote
                   : cells.size() > kMaxCells ? Fault::TooManyCells
                                              : Fault::None;
        }
    }
}

void CsvRecord::read(TextCursor& cursor, char separator) {
    Fault fault = Fault::None;
    while ((fault = split({cursor.at(), cursor.limit()}, cursor.place().line, separator)) ==
           Fault::OpenQuote) {
        // Doubling what lies ahead keeps the work linear in the size of the cell.
        const auto ahead = cursor.limit() - cursor.at();
        while (cursor.limit() - cursor.at() < 2 * ahead && cursor.extend()) {
        }
        if (cursor.limit() - cursor.at() == ahead) {
            end = cursor.limit();
            break;
        }
    }
    if (fault != Fault::None) {
        const Error error = cursor.source().error(
            cells.back().place, 1,
            fault == Fault::TooManyCells
                ? fmt::format("the row has more cells than the limit of {}", kMaxNames)
            : fault == Fault::OpenQuote ? "this quote is never closed"
                                        : "text follows the closing quote of this cell",
            fault == Fault::TooManyCells ? "" : "within a cell, a quote is written twice");
        cursor.passLines(end);
        throw Error(error);
    }
}

bool CsvRecord::isEmpty() const {
    return std::all_of(cells.begin(), cells.end(),
                       [](const CsvCell& cell) { return cell.isEmpty(); });
}

void appendCsvCell(std::string& out, std::string_view text) {
    // A spreadsheet may split at semicolons or tabs, whatever the file was written with.
    const bool needsQuotes = std::any_of(text.begin(), text.end(),
                                         [](char byte) {
                                             return byte == ',' || byte == ';' || byte == '"' ||
                                                    static_cast<unsigned char>(byte) < ' ';
                                         }) ||
                             text.starts_with(' ') || text.ends_with(' ');
    if (!needsQuotes) {
        out += text;
        return;
    }
    out += '"';
    for (const char byte : text) {
        out.append(byte == '"' ? 2 : 1, byte);
    }
    out += '"';
}

}  // namespace retick
