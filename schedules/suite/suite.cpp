#include "schedules/suite/suite.h"

#include <fmt/format.h>

#include "schedules/results/failure_text.h"

namespace retick {
namespace fs = std::filesystem;

std::vector<std::string> RunOptions::arguments() const {
    std::vector<std::string> words;
    const auto add = [&](const char* option, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {option, value});
        }
    };
    add("--schedule", schedule);
    add("--ext", extension);
    add("--exec", shellCommand(command));
    add("--timeout", timeout ? fmt::format("{}", *timeout) : "");
    return words;
}

std::string ModelEntry::pathInSchedule() const {
    return fs::absolute(path).lexically_normal().lexically_relative(schedule->folder).string();
}

std::vector<const Expectation*> ModelEntry::expectations() const {
    std::vector<const Expectation*> found;
    if (schedule && !path.empty() && !schedule->expectations.empty()) {
        const std::string relative = pathInSchedule();
        for (const Expectation& expectation : schedule->expectations) {
            if (expectation.match.matches(relative)) {
                found.push_back(&expectation);
            }
        }
    }
    return found;
}

std::vector<std::size_t> ModelEntry::implementations(const RunOptions& options) const {
    std::vector<std::size_t> chosen;
    std::vector<std::string> names;
    for (const Implementation& implementation : schedule->implementations) {
        if (options.implementation.empty() || options.implementation == implementation.name) {
            chosen.push_back(names.size());
        }
        names.push_back(implementation.name);
    }
    if (chosen.empty()) {
        throw Error(fmt::format("the schedule of {} has no implementation '{}'", path,
                                options.implementation),
                    suggest(options.implementation, names));
    }
    return chosen;
}

CaseResult ModelEntry::result(std::size_t implementation) const {
    return {.schedule = schedule->file,
            .model = path,
            .implementation = schedule->implementations[implementation].name};
}

LinkContext ModelEntry::context(const RunOptions& options) const {
    LinkContext context{path,         schedule->folder, {}, schedule->timeouts, schedule->signals,
                        options.abort};
    if (options.timeout) {
        context.timeouts.tick = std::chrono::duration<double>(*options.timeout);
    }
    return context;
}

std::vector<fs::path> ModelEntry::sources(const RunOptions& options) const {
    std::vector<fs::path> files;
    for (const Implementation& implementation : schedule->implementations) {
        for (const SimulatorLink& link : implementation.links) {
            try {
                LinkContext own = context(options);
                if (link.settings["model"]) {
                    own.model = files.emplace_back(own.resolve(link.settings["model"].text()));
                }
                if (link.kind->sources != nullptr) {
                    const std::vector<fs::path> found = link.kind->sources(link.settings, own);
                    files.insert(files.end(), found.begin(), found.end());
                }
            } catch (const std::exception&) {
                // Loading the model reports it.
                continue;
            }
        }
    }
    for (fs::path& file : files) {
        file = fs::absolute(file).lexically_normal();
    }
    return files;
}

}  // namespace retick
