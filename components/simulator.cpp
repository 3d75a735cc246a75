#include "components/simulator.h"

#include <fmt/format.h>

namespace retick {
namespace fs = std::filesystem;
namespace {

const SimulatorKind& pickedSimulator(const Settings& link, const LinkContext& context) {
    const SimulatorKind* kind = simulatorFor(context.model.native());
    if (kind == nullptr) {
        link.fail(
            fmt::format("no simulator goes with the extension of {}", context.model.string()));
    }
    return *kind;
}

}  // namespace

const SimulatorKind* simulatorFor(std::string_view fileName) {
    for (const SimulatorKind& kind : simulatorKinds()) {
        for (const std::string& extension : kind.extensions) {
            if (fileName.ends_with(extension)) {
                return &kind;
            }
        }
    }
    return nullptr;
}

const SimulatorKind& automaticSimulator() {
    static const SimulatorKind automatic = [] {
        SimulatorKind kind{"auto"};
        for (const SimulatorKind& other : simulatorKinds()) {
            kind.extensions.insert(kind.extensions.end(), other.extensions.begin(),
                                   other.extensions.end());
        }
        kind.load = [](const Settings& link, const LinkContext& context) {
            return pickedSimulator(link, context).load(link, context);
        };
        kind.sources = [](const Settings& link, const LinkContext& context) {
            const auto sources = pickedSimulator(link, context).sources;
            return sources != nullptr ? sources(link, context) : std::vector<fs::path>();
        };
        return kind;
    }();
    return automatic;
}

}  // namespace retick
