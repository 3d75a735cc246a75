#include "components/verilog/verilog_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "components/native/source_list.h"
#include "traces/files.h"

namespace retick::verilog {
namespace fs = std::filesystem;
namespace {

/// Verilator takes a plain number for one of 32 bits.
std::string parameterValue(const Settings& setting, const LinkContext& context) {
    if (setting.isText()) {
        const std::string text = context.expand(setting.text());
        const bool isNumber =
            text.find('\'') != std::string::npos &&
            text.find_first_not_of("0123456789abcdefABCDEF'shoHOxz_") == std::string::npos;
        if (text.find('"') != std::string::npos) {
            setting.fail("Verilator cannot take a parameter that holds a double quote");
        }
        return isNumber ? text : '"' + text + '"';
    }
    const Value value = setting.value();
    if (value.kind() == Kind::Bool) {
        return value.truthy() ? "1'b1" : "1'b0";
    }
    if (value.kind() == Kind::Array) {
        setting.fail("a parameter is a number or a text");
    }
    if (!isInteger(value.kind()) || value.fitsIn(32, true)) {
        return literal(value);
    }
    return value.kind() == Kind::Int
               ? fmt::format("64'sh{:x}", value.word())
               : fmt::format("{}'d{}", value.digits(2).size(), literal(value));
}

/// Takes {"NAME": VALUE}, where true gives no value, or a list of "NAME" and "NAME=VALUE".
void addDefines(const Settings& defines, const LinkContext& context,
                std::vector<std::string>& flags) {
    if (!defines.isObject()) {
        for (const std::string& define : context.expand(defines.texts())) {
            flags.push_back("-D" + define);
        }
        return;
    }
    for (const Settings& define : defines.members()) {
        if (define.isText() || define.isNumber()) {
            flags.push_back(fmt::format(
                "-D{}={}", define.key(),
                define.isText() ? context.expand(define.text()) : literal(define.value())));
        } else if (define.isNull() || define.flag(true)) {
            flags.push_back("-D" + define.key());
        }
    }
}

/// Verilator would read another file than the one that is named, and has no way to escape it.
void refuseDollar(const fs::path& path) {
    if (path.native().find('$') != std::string::npos) {
        throw Error(fmt::format("Verilator takes the '$' in '{}' for a variable", path.native()),
                    "rename the file or folder");
    }
}

ResetSequence resetOf(const Settings& reset, const LinkContext& context) {
    if (!reset || reset.isNull()) {
        return {};
    }
    reset.allowOnly({"port", "active", "ticks"});
    if (reset["active"].count(1) > 1) {
        reset["active"].fail("the active level is 0 or 1");
    }
    if (reset["port"].text().empty()) {
        reset["port"].fail("this names no port");
    }
    return {context.expand(reset["port"].text()), reset["active"].count(1) == 1,
            reset["ticks"].count(1)};
}

Timing timingOf(const Settings& link, const LinkContext& context) {
    return {.clock = link["clock"].isNull() ? "" : context.expand(link["clock"].text("clk")),
            .onFallingEdge = link["edge"].choice({"rising", "falling"}) == "falling",
            .samplesAfter = link["sample"].choice({"before", "after"}) == "after"};
}

}  // namespace

VerilogSettings::VerilogSettings(const Settings& settings, const LinkContext& context)
    : link(settings),
      top(context.expand(link["top"].text("{stem}"))),
      folders{context.expand("{dir}")},
      timing(timingOf(link, context)),
      reset(resetOf(link["reset"], context)),
      inner(context.expand(link["inner"].texts())),
      verilator(findProgram("verilator", context.folder)),
      workspace(workspaceIfUsed(link, context)) {
    for (const fs::path& file : existingFiles(link["sources"], context)) {
        (isCpp(file) || file.extension() == ".c" ? foreignSources : sources).push_back(file);
    }
    // Last, since it may need the packages of the others.
    const fs::path model = context.resolve("{model}");
    if ((!link["sources"] || model.extension() == ".v" || model.extension() == ".sv") &&
        std::find(sources.begin(), sources.end(), model) == sources.end()) {
        sources.push_back(model);
    }
    for (const std::string& folder : link["includes"].texts()) {
        folders.push_back(context.resolve(folder));
        if (std::error_code error; !fs::is_directory(folders.back(), error)) {
            link["includes"].fail(
                fmt::format("there is no folder '{}'", displayPath(folders.back()).native()));
        }
    }
    for (const std::vector<fs::path>* paths : {&sources, &folders}) {
        std::for_each(paths->begin(), paths->end(), refuseDollar);
    }
    for (const fs::path& folder : folders) {
        flags.push_back("-I" + folder.native());
    }
    addDefines(link["defines"], context, flags);
    for (const Settings& parameter : link["parameters"].members()) {
        flags.push_back(
            fmt::format("-G{}={}", parameter.key(), parameterValue(parameter, context)));
    }
    for (const std::string& flag : context.expand(link["flags"].texts())) {
        flags.push_back(flag);
    }
    if (verilator.empty()) {
        throw Error("this model needs Verilator, which is not installed",
                    "install version 5 or later: apt install verilator, or from conda-forge");
    }
    compiler.flags = {"-w", "-pthread"};
}

BuildKey VerilogSettings::key(const LinkContext& context) const {
    BuildKey key{compiler.key(context), workspace};
    const char* root = std::getenv("VERILATOR_ROOT");
    key.words.insert(key.words.end(),
                     {verilator, root != nullptr ? root : "", top, timing.clock, reset.port,
                      fmt::format("{} {} {} {} {} {}", timing.onFallingEdge, timing.samplesAfter,
                                  reset.isActiveHigh, reset.ticks, inner.size(), flags.size())});
    key.words.insert(key.words.end(), inner.begin(), inner.end());
    key.words.insert(key.words.end(), flags.begin(), flags.end());
    key.words.insert(key.words.end(), sources.begin(), sources.end());
    key.words.insert(key.words.end(), foreignSources.begin(), foreignSources.end());
    return key;
}

}  // namespace retick::verilog
