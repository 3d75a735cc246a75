// retick init
#include <fmt/format.h>

#include <map>
#include <set>

#include "cli/command.h"
#include "cli/terminal.h"
#include "schedules/json_text.h"
#include "traces/atomic_file.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

/// The extensions of the files that look like models, and how many have each.
std::map<std::string, std::size_t> findExtensions(const fs::path& folder) {
    std::map<std::string, std::size_t> counts;
    std::set<fs::path> traced;
    std::vector<fs::path> others;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied),
         end;
         at != end; ++at) {
        const fs::path& path = at->path();
        if (path.filename().string().starts_with('.')) {
            at.disable_recursion_pending();
        } else if (!traceExtension(path.filename().string()).empty()) {
            traced.insert(fs::path(path).replace_extension());
        } else if (std::error_code ignored; path.has_extension() && at->is_regular_file(ignored)) {
            others.push_back(path);
        }
    }
    for (const fs::path& path : others) {
        const std::string extension = path.extension();
        if (simulatorFor(path.filename().string()) != nullptr || extension == ".py" ||
            traced.contains(fs::path(path).replace_extension())) {
            counts[extension] +=
                traced.contains(fs::path(path).replace_extension()) ? others.size() : 1;
        }
    }
    return counts;
}

class Init : public CliCommand {
public:
    std::vector<Option> options() override {
        std::vector<Option> all{
            {"DIR", "", "Where retick.json goes (default: this folder)", &folder_}};
        for (Option& option : model_.after({})) {
            if (option.names == "--ext" || option.names == "--exec") {
                all.push_back(std::move(option));
            }
        }
        return all;
    }

    int run() override {
        const RunOptions run = model_.get();
        const fs::path folder = folder_.empty() ? "." : folder_;
        if (!fs::is_directory(folder)) {
            throw Error(fmt::format("there is no folder '{}'", folder_));
        }
        const fs::path file = (folder / kScheduleName).lexically_normal();
        AtomicFile schedule(file);
        schedule.sink().write(scheduleText(folder, run));
        if (!schedule.commitIfNew()) {
            throw Error(fmt::format("'{}' exists already, and stays as it is", file.string()));
        }
        print(
            fmt::format("wrote {}; 'retick list' shows what it finds\n", printable(file.string())));
        return 0;
    }

private:
    static std::string scheduleText(const fs::path& folder, const RunOptions& run) {
        const auto counts = run.extension.empty()
                                ? findExtensions(folder)
                                : std::map<std::string, std::size_t>{{run.extension, 1}};
        const auto most =
            std::max_element(counts.begin(), counts.end(),
                             [](const auto& a, const auto& b) { return a.second < b.second; });
        const std::string extension = most == counts.end() ? ".s" : most->first;
        std::vector<std::string> models{"*" + extension};
        std::string link;
        if (const SimulatorKind* kind = simulatorFor("m" + extension);
            kind != nullptr && run.command.empty()) {
            link = fmt::format(R"({{"use": "{}"}})", kind->name);
            for (const auto& [other, count] : counts) {
                if (const SimulatorKind* more = simulatorFor("m" + other);
                    more != nullptr && other != extension) {
                    models.push_back("*" + other);
                    link = more == kind ? link : R"({"use": "auto"})";
                }
            }
        } else if (run.command.empty() && (extension == ".c" || extension == ".cpp")) {
            link = R"({"use": "c", "style": "kieler"})";
        } else {
            const std::vector<std::string> guess{extension == ".py" ? "python3" : "your-simulator",
                                                 "{model}"};
            link = fmt::format(R"({{"use": "exec", "command": {}}})",
                               jsonText(run.command.empty() ? guess : run.command));
        }
        return fmt::format(R"({{
  "version": 1,
  "models": {},
  "exclude": [],
  "chain": [
    {{"use": "replay"}},
    {},
    {{"use": "validate"}}
  ]
}}
)",
                           models.size() == 1 ? jsonText(models[0]) : jsonText(models), link);
    }

    std::string folder_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kInitCommand{"init", "Write a starting schedule, retick.json",
                                      "retick init\nretick init --ext .py --exec 'python3 {model}'",
                                      makeCommand<Init>};

}  // namespace retick
