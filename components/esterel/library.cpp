// Finds the modules of a program.
#include "components/esterel/library.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "components/esterel/checker.h"
#include "components/esterel/parser.h"
#include "traces/files.h"

namespace retick::esterel {
namespace {

namespace fs = std::filesystem;

bool isNamedAfter(const fs::path& file, std::string_view module) {
    const auto fold = [](unsigned char c) { return c == '-' ? '_' : std::tolower(c); };
    const std::string stem = file.stem().string();
    return std::equal(stem.begin(), stem.end(), module.begin(), module.end(),
                      [&](char left, char right) { return fold(left) == fold(right); });
}

/// A fault in a file matters only if one of its modules is needed, so this stops there in silence.
std::vector<std::string> modulesIn(const fs::path& file) {
    std::vector<std::string> names;
    try {
        const SourceText source = readSource(file);
        for (TokenStream tokens(source); !tokens.at(TokenKind::EndOfFile);) {
            if (tokens.take().is("module") && tokens.at(TokenKind::Name)) {
                names.emplace_back(tokens.current().text);
            }
        }
    } catch (const Error&) {
        return names;
    }
    return names;
}

std::vector<fs::path> filesBeside(const fs::path& model) {
    std::vector<fs::path> files;
    std::error_code unreadable;
    const fs::path folder = model.parent_path();
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        const fs::path name = entry.path().filename();
        if (name.extension() == ".strl" && name != model.filename() && name.native()[0] != '.') {
            files.push_back(folder / name);
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

[[noreturn]] void refuseRecursion(const std::vector<const Module*>& callers, const Name& name) {
    std::vector<std::string_view> circle;
    for (const Module* caller : callers) {
        if (!circle.empty() || caller->name.text == name.text) {
            circle.push_back(caller->name.text);
        }
    }
    circle.push_back(name.text);
    throw Error(diagnose(*callers.back()->source, name.span,
                         fmt::format("a module cannot run itself: {}", fmt::join(circle, " runs ")),
                         "'run' copies the module's text, so repeat it with 'loop'"));
}

}  // namespace

Library::Library(SourceText model, std::vector<fs::path> sources) : sources_(std::move(sources)) {
    add(std::move(model));
}

void Library::add(SourceText source) {
    files_.push_back(std::make_shared<const SourceText>(std::move(source)));
    for (Module& module : parseModules(*files_.back())) {
        Entry& entry = entries_.emplace_back(Entry{std::move(module)});
        const Name& name = entry.module.name;
        const auto [known, isNew] = byName_.emplace(name.text, &entry);
        const Module& other = known->second->module;
        if (!isNew) {
            failWithNote(diagnose(*files_.back(), name.span,
                                  fmt::format("module '{}' is defined twice", name.text)),
                         diagnose(*other.source, other.name.span, "the other definition is here"));
        }
    }
}

std::vector<std::string> Library::moduleNames() const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
        if (entry.module.source == files_.front().get()) {
            names.emplace_back(entry.module.name.text);
        }
    }
    return names;
}

std::string_view Library::root() const {
    std::unordered_set<std::string_view> submodules;
    for (const Entry& entry : entries_) {
        for (const Name& name : entry.module.submodules) {
            submodules.insert(name.text);
        }
    }
    std::vector<std::string_view> roots;
    for (const Entry& entry : entries_) {
        if (!submodules.contains(entry.module.name.text)) {
            roots.push_back(entry.module.name.text);
        }
    }
    if (roots.size() <= 1) {
        // With no root there is a recursion, which gathering reports.
        return roots.empty() ? entries_.back().module.name.text : roots.front();
    }
    const auto namesake = std::find_if(roots.begin(), roots.end(), [this](std::string_view name) {
        return isNamedAfter(files_.front()->file, name);
    });
    if (namesake != roots.end()) {
        return *namesake;
    }
    throw Error(diagnose(
        *files_.front(), byName_.at(roots[1])->module.name.span,
        fmt::format("several modules could be the main one: {}", fmt::join(roots, ", ")),
        fmt::format(
            R"(name the file after it, or choose it in the schedule: {{"use": "esterel", "main": "{}"}})",
            roots.back())));
}

void Library::gather(std::string_view main) {
    std::vector<const Module*> callers;
    gather(*byName_.at(main), callers);
}

void Library::gather(Entry& entry, std::vector<const Module*>& callers) {
    Module& module = entry.module;
    callers.push_back(&module);
    for (const Name& name : module.submodules) {
        Entry& submodule = find(module, name);
        if (submodule.isGathered) {
            continue;
        }
        if (std::find(callers.begin(), callers.end(), &submodule.module) != callers.end()) {
            refuseRecursion(callers, name);
        }
        if (callers.size() >= kMaxNesting) {
            throw Error(diagnose(*module.source, name.span,
                                 fmt::format("modules are nested more than {} deep", kMaxNesting)));
        }
        gather(submodule, callers);
    }
    callers.pop_back();
    entry.isGathered = true;
    gathered_.push_back(&module);
}

const Module& Library::check(std::string_view main) {
    gather(main);
    const FindModule findModule = [this](const Name& name) -> const Module& {
        return byName_.at(name.text)->module;
    };
    for (Module* module : gathered_) {
        checkModule(*module, findModule);
    }
    checkLoops(*gathered_.back());
    return *gathered_.back();
}

Library::Entry& Library::find(const Module& caller, const Name& name) {
    if (!byName_.contains(name.text)) {
        add(readSource(locate(caller, name)));
    }
    return *byName_.at(name.text);
}

fs::path Library::locate(const Module& caller, const Name& name) {
    if (!index_) {
        index_.emplace();
        for (const std::vector<fs::path>& files : {sources_, filesBeside(files_.front()->file)}) {
            Index found;
            for (const fs::path& file : files) {
                for (const std::string& module : modulesIn(file)) {
                    found[module].push_back(file);
                }
            }
            index_->merge(found);
        }
    }
    const auto entry = index_->find(name.text);
    if (entry == index_->end()) {
        std::vector<std::string> candidates = moduleNames();
        for (const auto& known : *index_) {
            candidates.push_back(known.first);
        }
        const std::string suggestion = suggest(name.text, candidates);
        throw Error(diagnose(
            *caller.source, name.span, fmt::format("unknown module '{}'", name.text),
            suggestion.empty() ? "define it in a .strl file of the model's folder, or list its "
                                 "file under the link's \"sources\""
                               : suggestion));
    }
    const std::vector<fs::path>& files = entry->second;
    const auto namesake = std::find_if(files.begin(), files.end(), [&](const fs::path& file) {
        return isNamedAfter(file, name.text);
    });
    if (namesake == files.end() && files.front() != files.back()) {
        throw Error(diagnose(
            *caller.source, name.span,
            fmt::format("module '{}' is defined in both '{}' and '{}'", name.text,
                        displayPath(files.front()).string(), displayPath(files.back()).string()),
            "list the one that is meant under the link's \"sources\""));
    }
    return namesake == files.end() ? files.front() : *namesake;
}

}  // namespace retick::esterel
