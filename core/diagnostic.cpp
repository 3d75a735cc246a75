#include "core/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <numeric>

namespace retick {
namespace {

constexpr std::size_t kExcerptMargin = 60;

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

std::size_t characters(std::string_view text) {
    return text.size() - std::count_if(text.begin(), text.end(), continuesCharacter);
}

/// The line and a caret below it. A long line is cut down to the part around the caret.
std::string underline(std::string excerpt, std::size_t column, std::size_t length) {
    std::replace(excerpt.begin(), excerpt.end(), '\t', ' ');
    const std::size_t at = std::min(column - 1, excerpt.size());
    std::size_t begin = at > kExcerptMargin ? at - kExcerptMargin : 0;
    std::size_t end = std::min(excerpt.size(), at + kExcerptMargin);
    while (begin < at && continuesCharacter(excerpt[begin])) {
        ++begin;
    }
    while (end < excerpt.size() && end > at && continuesCharacter(excerpt[end])) {
        --end;
    }
    const std::string before =
        (begin > 0 ? "..." : "") + printable(excerpt.substr(begin, at - begin));
    const std::size_t marked =
        characters(printable(excerpt.substr(at, std::min(length, end - at))));
    return fmt::format("    {}{}{}\n    {}^{}\n", before, printable(excerpt.substr(at, end - at)),
                       end < excerpt.size() ? "..." : "", std::string(characters(before), ' '),
                       std::string(std::max<std::size_t>(marked, 1) - 1, '~'));
}

/// Edits between two names, where a swap of neighbours is one and letter case is none.
std::size_t editDistance(std::string_view left, std::string_view right) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(left[i - 1])) ==
               std::tolower(static_cast<unsigned char>(right[j - 1]));
    };
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> last = row;
    std::vector<std::size_t> beforeLast = row;
    for (std::size_t i = 1; i <= left.size(); ++i) {
        beforeLast.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= right.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                row[j] = std::min(row[j], beforeLast[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string Diagnostic::headline(std::string_view severity) const {
    std::string where = file;
    if (!file.empty() && place.line != 0) {
        where += fmt::format(":{}", place.line);
        if (place.column != 0) {
            where += fmt::format(":{}", place.column);
        }
    }
    return printable(
        fmt::format("{}{}{}: {}", where, where.empty() ? "" : ": ", severity, message));
}

std::string Diagnostic::render(std::string_view severity) const {
    std::string text = headline(severity) + "\n";
    if (!excerpt.empty() && place.column != 0) {
        text += underline(excerpt, place.column, length);
    }
    for (const Diagnostic& note : notes) {
        text += note.render("note");
    }
    if (!help.empty()) {
        text += fmt::format("  help: {}\n", printable(help));
    }
    return text + quoteLog(log);
}

Error::Error(Diagnostic diagnostic)
    : diagnostic_(std::move(diagnostic)), headline_(diagnostic_.headline()) {}

Error::Error(std::string message, std::string help)
    : Error(Diagnostic{.message = std::move(message), .help = std::move(help)}) {}

Diagnostic currentDiagnostic() {
    try {
        throw;
    } catch (const Error& error) {
        return error.diagnostic();
    } catch (const std::bad_alloc&) {
        return {.message = "out of memory"};
    } catch (const std::exception& error) {
        return {.message = error.what()};
    } catch (...) {
        return {.message = "an exception of unknown type was thrown"};
    }
}

Place SourceText::placeOf(std::size_t offset) const {
    const std::string_view before = std::string_view(text).substr(0, offset);
    const std::size_t lineStart = before.rfind('\n') + 1;
    return {static_cast<std::uint32_t>(std::count(before.begin(), before.end(), '\n') + 1),
            static_cast<std::uint32_t>(before.size() - lineStart + 1)};
}

Diagnostic SourceText::at(std::size_t offset, std::size_t length, std::string message) const {
    offset = std::min(offset, text.size());
    const Place place = placeOf(offset);
    const std::size_t lineStart = offset - (place.column - 1);
    return {.message = std::move(message),
            .file = file,
            .place = place,
            .excerpt = text.substr(lineStart, text.find_first_of("\r\n", offset) - lineStart),
            .length = static_cast<std::uint32_t>(length)};
}

std::string suggest(std::string_view name, const std::vector<std::string>& candidates) {
    constexpr std::size_t kLongestName = 200;
    if (name.size() > kLongestName) {
        return {};
    }
    const std::string* best = nullptr;
    std::size_t limit = std::min<std::size_t>((name.size() + 1) / 3, 3) + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t gap =
            std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size());
        if (gap < limit && candidate != name) {
            if (const std::size_t edits = editDistance(name, candidate); edits < limit) {
                limit = edits;
                best = &candidate;
            }
        }
    }
    return best == nullptr ? std::string() : fmt::format("did you mean '{}'?", *best);
}

std::string printable(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string result;
    result.reserve(text.size());
    for (const char *next = text.data(), *end = next + text.size(); next != end;) {
        const char* start = next;
        const utf::code_point code = utf::utf_traits<char>::decode(next, end);
        const bool turnsText =
            (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        if (code == utf::illegal || code == utf::incomplete || code < 0x20 || code == 0x7f) {
            next = start + 1;
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
        } else if ((code >= 0x80 && code < 0xa0) || turnsText || code == 0xfffe || code == 0xffff) {
            result += fmt::format("\\u{:04x}", code);
        } else {
            result.append(start, next);
        }
    }
    return result;
}

std::string quoteLog(std::string_view log) {
    std::string text;
    while (!log.empty()) {
        const std::size_t end = std::min(log.find('\n'), log.size());
        std::string line(log.substr(0, end));
        log.remove_prefix(std::min(end + 1, log.size()));
        if (line.ends_with('\r')) {
            line.pop_back();
        }
        std::replace(line.begin(), line.end(), '\t', ' ');
        text += fmt::format("  | {}\n", printable(line));
    }
    return text;
}

}  // namespace retick
