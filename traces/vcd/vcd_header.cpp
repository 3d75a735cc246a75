#include "traces/vcd/vcd_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/value.h"
#include "traces/limits.h"
#include "traces/literal.h"

namespace retick {
namespace {

using Form = VcdVariable::Form;

Form formOf(std::string_view type) {
    constexpr std::pair<std::string_view, Form> kForms[] = {
        {"reg", Form::Register},   {"logic", Form::Logic}, {"integer", Form::Signed},
        {"int", Form::Signed},     {"byte", Form::Signed}, {"shortint", Form::Signed},
        {"longint", Form::Signed}, {"real", Form::Real},   {"realtime", Form::Real},
        {"shortreal", Form::Real}, {"string", Form::Text}, {"real_parameter", Form::Real},
        {"event", Form::Event}};
    const auto* found = std::find_if(std::begin(kForms), std::end(kForms),
                                     [&](const auto& known) { return known.first == type; });
    return found == std::end(kForms) ? Form::Wire : found->second;
}

Error unclosedSection(const TextCursor& cursor, Place opening) {
    return cursor.source().error(opening, 1, "the file ends before the '$end' of this section");
}

class HeaderParser {
public:
    explicit HeaderParser(TextCursor& cursor) : cursor_(cursor) {}

    VcdHeader parse();

private:
    std::string_view take(std::string_view what);
    std::string takeRest();
    void readScope();
    void readVariable();
    void readTimescale();
    Error error(std::string message, std::string help = {}) const {
        return cursor_.source().error(section_, 1, std::move(message), std::move(help));
    }

    TextCursor& cursor_;
    VcdHeader header_;
    Place section_;
    std::vector<std::size_t> open_{0};
    /// A scope is opened again for each call of `$dumpvars` that reaches into it.
    std::map<std::pair<std::size_t, std::string>, std::size_t> scopeByName_;
};

std::string_view HeaderParser::take(std::string_view what) {
    const std::string_view word = cursor_.takeWord();
    if (word.empty()) {
        throw unclosedSection(cursor_, section_);
    }
    if (word == "$end") {
        throw cursor_.error(word, fmt::format("expected {}, found '$end'", what));
    }
    cursor_.source().checkName(word, 0, section_);
    return word;
}

/// Joins the words before `$end`.
std::string HeaderParser::takeRest() {
    std::string rest;
    for (std::string_view word; (word = cursor_.takeWord()) != "$end";) {
        if (word.empty()) {
            throw unclosedSection(cursor_, section_);
        }
        if (word == "$var" || word == "$scope" || word == "$upscope" || word == "$enddefinitions") {
            throw cursor_.error(word, fmt::format("expected '$end' before '{}'", word));
        }
        cursor_.source().checkName(rest += word, 0, section_);
    }
    return rest;
}

void HeaderParser::readScope() {
    if (open_.size() > kMaxScopeDepth) {
        throw error(fmt::format("scopes are nested deeper than the limit of {}", kMaxScopeDepth));
    }
    take("the kind of the scope");
    std::string name = takeRest();
    const auto [known, isNew] =
        scopeByName_.try_emplace({open_.back(), name}, header_.scopes.size());
    if (isNew) {
        header_.scopes.push_back({std::move(name), open_.back()});
    }
    open_.push_back(known->second);
}

void HeaderParser::readVariable() {
    VcdVariable variable{.scope = open_.back(), .form = formOf(take("a type"))};
    const std::string_view size = take("a width");
    std::int64_t width = -1;
    if (scanSmallInteger(size.data(), width) != size.data() + size.size() || width < 0) {
        throw cursor_.error(size, fmt::format("expected a width, found {}", quoteForMessage(size)));
    }
    if (width > kMaxValueWidth) {
        throw cursor_.error(
            size, fmt::format("the variable is wider than the limit of {} bits", kMaxValueWidth));
    }
    variable.width = static_cast<std::uint32_t>(std::max<std::int64_t>(width, 1));
    variable.code = take("an identifier code");
    const std::string_view first = take("a name");
    variable.place = cursor_.source().place(first.data());
    variable.name = first;
    variable.name += takeRest();
    const std::size_t range = variable.name.rfind('[');
    variable.hasRange = range != std::string::npos && range > 0 && variable.name.ends_with(']') &&
                        variable.name.find(':', range) != std::string::npos;
    variable.name.resize(variable.hasRange ? range : variable.name.size());
    header_.codes[variable.code] = VcdCodes::kUnwanted;
    header_.variables.push_back(std::move(variable));
}

void HeaderParser::readTimescale() {
    const std::string scale = takeRest();
    std::int64_t factor = 0;
    const char* const end = scanSmallInteger(scale.c_str(), factor);
    const std::string_view unit = end == nullptr ? "" : end;
    constexpr std::string_view kUnits[] = {"s", "ms", "us", "ns", "ps", "fs", "as", "zs"};
    // Times only serve messages, so a scale that is not understood leaves them in steps.
    if (factor > 0 && std::find(std::begin(kUnits), std::end(kUnits), unit) != std::end(kUnits)) {
        header_.timeFactor = static_cast<std::uint64_t>(factor);
        header_.timeUnit = unit;
    }
}

VcdHeader HeaderParser::parse() {
    for (;;) {
        const std::string_view keyword = cursor_.peekWord();
        section_ = cursor_.place();
        if (keyword.empty()) {
            throw error("the file ends before '$enddefinitions'");
        }
        if (!keyword.starts_with('$') || keyword == "$end" || keyword == "$dumpvars") {
            throw cursor_.error(keyword,
                                fmt::format("expected a declaration or '$enddefinitions', found {}",
                                            quoteForMessage(keyword)));
        }
        if (header_.variables.size() + header_.scopes.size() > kMaxDumpDeclarations) {
            throw error(fmt::format("the dump has more declarations than the limit of {}",
                                    kMaxDumpDeclarations));
        }
        cursor_.takeWord();
        if (keyword == "$var") {
            readVariable();
        } else if (keyword == "$scope") {
            readScope();
        } else if (keyword == "$timescale") {
            readTimescale();
        } else if (keyword == "$upscope") {
            if (open_.size() == 1) {
                throw error("there is no open scope to leave");
            }
            open_.pop_back();
            takeRest();
        } else if (keyword == "$enddefinitions") {
            header_.end = section_;
            takeRest();
            return std::move(header_);
        } else {
            skipVcdSection(cursor_, section_);
        }
    }
}

}  // namespace

std::uint32_t& VcdCodes::operator[](std::string_view code) {
    const std::size_t index = indexOf(code);
    if (index == SIZE_MAX) {
        return long_[std::string(code)];
    }
    short_.resize(std::max(short_.size(), index + 1));
    return short_[index];
}

std::uint32_t VcdCodes::findLong(std::string_view code) const {
    const auto found = long_.find(code);
    return found == long_.end() ? kUndeclared : found->second;
}

std::string VcdHeader::path(std::size_t scope, std::size_t outer) const {
    if (scope == outer) {
        return {};
    }
    const std::string above = path(scopes[scope].parent, outer);
    return above + (above.empty() ? "" : ".") + scopes[scope].name;
}

bool VcdHeader::isWithin(std::size_t scope, std::size_t outer) const {
    while (scope > outer) {
        scope = scopes[scope].parent;
    }
    return scope == outer;
}

VcdHeader readVcdHeader(TextCursor& cursor) {
    return HeaderParser(cursor).parse();
}

void skipVcdSection(TextCursor& cursor, Place opening) {
    for (std::string_view word; (word = cursor.takeWord()) != "$end";) {
        if (word.empty()) {
            throw unclosedSection(cursor, opening);
        }
    }
}

}  // namespace retick
