// Loads an Esterel model: parses, checks and lowers it, and builds its host code.
#include "components/esterel/esterel_simulator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "components/esterel/host_code.h"
#include "components/esterel/library.h"
#include "components/esterel/lowering.h"
#include "components/reaction/model.h"
#include "traces/files.h"

namespace retick {
namespace esterel {
namespace {

namespace fs = std::filesystem;

/// The files under the key `sources`.
struct ListedFiles {
    std::vector<fs::path> modules;
    std::vector<fs::path> hostCode;
};

ListedFiles listedFiles(const Settings& link, const LinkContext& context) {
    ListedFiles listed;
    for (const std::string& pattern : link["sources"].texts()) {
        for (const fs::path& file : context.resolveAll(pattern)) {
            if (!fs::exists(file)) {
                link["sources"].fail(
                    fmt::format("there is no file '{}'", displayPath(file).string()));
            }
            (file.extension() == ".strl" ? listed.modules : listed.hostCode).push_back(file);
        }
    }
    return listed;
}

std::string mainModule(const Library& library, const Settings& link, const LinkContext& context) {
    if (!link["main"]) {
        return std::string(library.root());
    }
    std::string main = context.expand(link["main"].text());
    const std::vector<std::string> names = library.moduleNames();
    if (std::find(names.begin(), names.end(), main) == names.end()) {
        const std::string suggestion = suggest(main, names);
        link["main"].fail(
            fmt::format("'{}' has no module '{}'", context.model.string(), main),
            suggestion.empty() ? fmt::format("it has {}", fmt::join(names, ", ")) : suggestion);
    }
    return main;
}

fs::path headerOf(const Settings& link, const LinkContext& context) {
    return link["header"] ? context.resolve(link["header"].text())
                          : fs::absolute(context.model).replace_extension(".h");
}

std::shared_ptr<Model> load(const Settings& link, const LinkContext& context) {
    const bool unwrittenIsZero = link["unwritten"].choice({"error", "zero"}) == "zero";
    ListedFiles listed = listedFiles(link, context);
    Library library(readSource(context.model), std::move(listed.modules));
    const Module& main = library.check(mainModule(library, link, context));
    Lowered lowered = lower(main, library.files());
    lowered.program.unwrittenIsZero = unwrittenIsZero;
    const HostFiles files{headerOf(link, context), std::move(listed.hostCode),
                          context.expand(link["flags"].texts())};
    reaction::EngineStarter host = buildHost(lowered, files, context);
    return reaction::makeModel(std::move(lowered.program), reaction::Patience(context),
                               std::move(host));
}

std::vector<fs::path> sources(const Settings& link, const LinkContext& context) {
    ListedFiles listed;
    std::optional<Library> library;
    const auto found = [&] {
        std::vector<fs::path> files = listed.hostCode;
        for (std::size_t index = 1; library && index < library->files().size(); ++index) {
            files.emplace_back(library->files()[index]->file);
        }
        if (fs::path header = headerOf(link, context); fs::exists(header)) {
            files.push_back(std::move(header));
        }
        return files;
    };
    try {
        listed = listedFiles(link, context);
        library.emplace(readSource(context.model), listed.modules);
        library->gather(mainModule(*library, link, context));
    } catch (const Error&) {
        // Loading reports it. What was found so far still belongs to the model.
        return found();
    }
    return found();
}

}  // namespace
}  // namespace esterel

SimulatorKind esterelSimulator() {
    return {.name = "esterel",
            .keys = {"main", "unwritten", "sources", "header", "flags"},
            .extensions = {".strl"},
            .load = esterel::load,
            .sources = esterel::sources};
}

}  // namespace retick
