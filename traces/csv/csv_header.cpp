#include "traces/csv/csv_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "traces/csv/csv_value.h"
#include "traces/literal.h"

namespace retick {
namespace {

using Role = CsvHeading::Role;

/// The lines that may stand above the header, not counting blank ones.
constexpr std::size_t kMaxTitleLines = 100;
/// The same with them.
constexpr std::size_t kMaxLinesAbove = 10'000;

std::string_view trimmed(std::string_view text) {
    const std::size_t first = std::min(text.find_first_not_of(" \t"), text.size());
    return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

CsvHeading headingOf(const CsvCell& cell, bool hasTime) {
    std::string scratch;
    const std::string_view exact = cell.text(scratch);
    std::string_view name = trimmed(exact);
    for (const Side side : {Side::Input, Side::Output, Side::Extra}) {
        const std::string_view prefix = csvPrefix(side);
        if (equalsIgnoringCase(name.substr(0, prefix.size()), prefix) && name != prefix) {
            return {Role::Signal, std::string(trimmed(name.substr(prefix.size()))), side,
                    cell.place};
        }
    }
    const Role role = name.empty()                                  ? Role::Unnamed
                      : equalsIgnoringCase(name, "trace")           ? Role::TraceNumber
                      : equalsIgnoringCase(name, "tick")            ? Role::TickNumber
                      : equalsIgnoringCase(name, "time") && hasTime ? Role::Time
                                                                    : Role::Signal;
    return {role, std::string(unguardCsvString(name).value_or(name)), Side::Unknown, cell.place};
}

/// How much a line looks like the header. More is better, and the first member counts most.
struct Likeness {
    /// The cells that name a port or are marked, and those that are no values.
    std::size_t known = 0;
    std::size_t words = 0;

    auto operator<=>(const Likeness&) const = default;
};

struct Candidate {
    CsvHeader header;
    std::size_t offset = 0;
    Likeness likeness{};
    std::size_t values = 0;
};

Candidate judge(std::string_view line, std::uint32_t number, char separator, const PortTable& ports,
                bool hasTime) {
    Candidate candidate{{separator, {}}};
    CsvRecord record;
    // The cells of an overlong header are enough to refuse it for its names.
    if (const CsvRecord::Fault fault = record.split(line, number, separator);
        fault != CsvRecord::Fault::None && fault != CsvRecord::Fault::TooManyCells) {
        return candidate;
    }
    for (const CsvCell& cell : record.cells) {
        CsvHeading heading = headingOf(cell, hasTime);
        if (heading.role != Role::Signal) {
            candidate.likeness.known += heading.role == Role::Unnamed ? 0 : 1;
            candidate.likeness.words += heading.role == Role::Unnamed ? 0 : 1;
        } else if (heading.side != Side::Unknown || ports.find(heading.name) != nullptr ||
                   ports.findIgnoringCase(heading.name) != nullptr) {
            ++candidate.likeness.known;
            ++candidate.likeness.words;
        } else if (parseCsvValue(heading.name) || parseDecimalComma(heading.name)) {
            ++candidate.values;
        } else {
            ++candidate.likeness.words;
        }
        candidate.header.headings.push_back(std::move(heading));
    }
    return candidate;
}

/// The line that starts `offset` bytes behind the cursor, with its break.
std::string_view lineAhead(TextCursor& cursor, std::size_t offset) {
    if (cursor.at() + offset == cursor.limit() && !cursor.extend()) {
        return {};
    }
    const std::string_view ahead(cursor.at() + offset, cursor.limit());
    return ahead.substr(0, std::min(ahead.find('\n'), ahead.size() - 1) + 1);
}

/// The header is the line above the first row of values that names the most ports.
Candidate chooseLine(TextCursor& cursor, const PortTable& ports, bool hasTime) {
    Candidate best;
    std::size_t offset = 0;
    std::size_t titles = 0;
    for (std::uint32_t number = cursor.place().line;
         titles <= kMaxTitleLines && number <= kMaxLinesAbove; ++number) {
        const std::string_view line = lineAhead(cursor, offset);
        if (line.empty()) {
            break;
        }
        std::optional<Candidate> split;
        for (const char separator : {',', ';', '\t'}) {
            Candidate next = judge(line, number, separator, ports, hasTime);
            if (!split ||
                std::pair(next.likeness.known, next.likeness.words + 2 * next.values) >
                    std::pair(split->likeness.known, split->likeness.words + 2 * split->values)) {
                split = std::move(next);
            }
        }
        if (split->values > 0 && split->likeness.words == 0) {
            break;
        }
        titles += split->likeness.words > 0 ? 1 : 0;
        if (split->likeness > best.likeness) {
            best = std::move(*split);
            best.offset = offset;
            if (best.likeness.known > 1 && best.likeness.known == best.likeness.words) {
                break;
            }
        }
        offset += line.size();
    }
    return best;
}

/// A plain `tick` is the simulator's own if it has one and nothing else names it. A name in
/// another letter case is the port's, unless the port has a column of its own.
void matchPorts(std::vector<CsvHeading>& headings, const PortTable& ports) {
    std::set<std::string> exact;
    for (const CsvHeading& heading : headings) {
        if (heading.role == Role::Signal) {
            exact.insert(heading.name);
        }
    }
    for (CsvHeading& heading : headings) {
        const bool isPort = ports.find(heading.name) != nullptr;
        if (heading.role == Role::TraceNumber || heading.role == Role::TickNumber) {
            heading.role = isPort && !exact.contains(heading.name) ? Role::Signal : heading.role;
        } else if (heading.role == Role::Signal && heading.side == Side::Unknown && !isPort) {
            const Port* port = ports.findIgnoringCase(heading.name);
            if (port != nullptr && !exact.contains(port->name)) {
                heading.name = port->name;
            }
        }
    }
}

void checkNames(const std::vector<CsvHeading>& headings, const ByteSource& source) {
    std::set<std::tuple<Role, Side, std::string_view>> seen;
    for (const CsvHeading& heading : headings) {
        source.checkName(heading.name, seen.size(), heading.place);
        const bool isSignal = heading.role == Role::Signal;
        if (!seen.emplace(heading.role, heading.side,
                          isSignal ? std::string_view(heading.name) : "")
                 .second &&
            heading.role != Role::Unnamed) {
            throw source.error(heading.place, heading.name.size(),
                               fmt::format("there are two columns for '{}'", heading.name),
                               "if it is both an input and an output, write in:NAME and out:NAME");
        }
    }
}

}  // namespace

std::string_view csvPrefix(Side side) {
    constexpr std::string_view kPrefixes[] = {"in:", "out:", "extra:", ""};
    return kPrefixes[static_cast<std::size_t>(side)];
}

std::size_t CsvHeader::find(Role role) const {
    const auto found =
        std::find_if(headings.begin(), headings.end(),
                     [&](const CsvHeading& heading) { return heading.role == role; });
    return found == headings.end() ? std::string::npos : found - headings.begin();
}

CsvHeader findCsvHeader(TextCursor& cursor, const PortTable& ports, bool hasTime) {
    Candidate best = chooseLine(cursor, ports, hasTime);
    if (best.likeness.words == 0) {
        throw cursor.source().error(cursor.place(), 1, "the file has no header",
                                    "a row above the values must name the signals");
    }
    cursor.passLines(cursor.at() + best.offset);
    matchPorts(best.header.headings, ports);
    checkNames(best.header.headings, cursor.source());
    return std::move(best.header);
}

}  // namespace retick
