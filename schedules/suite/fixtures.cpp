#include "schedules/suite/fixtures.h"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "components/exec/exec_simulator.h"
#include "components/native/build_cache.h"
#include "components/process/process.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

using Commands = std::vector<std::vector<std::string>>;

/// A fixture is a command, a list of commands, or an object that has one of those as `command`.
std::vector<Settings> commandsIn(const Settings& fixture) {
    if (!fixture) {
        return {};
    }
    const Settings command = fixture.isObject() ? fixture["command"] : fixture;
    const bool isSeveral =
        command.isList() && !command.items().empty() && command.items().front().isList();
    return isSeveral ? command.items() : std::vector{command};
}

Commands expandAll(const Settings& fixture, const LinkContext& context) {
    Commands commands;
    for (const Settings& command : commandsIn(fixture)) {
        commands.push_back(context.expand(commandWords(command)));
    }
    return commands;
}

std::string subjectOf(std::string_view fixture, const std::vector<std::string>& command) {
    return fmt::format("the {} command '{}'", fixture, command.front());
}

void runAll(std::string_view fixture, const Commands& commands, const LinkContext& context,
            const Abort& abort) {
    for (const std::vector<std::string>& command : commands) {
        runCommand({command, context.folder}, context.timeouts.build, abort)
            .require(subjectOf(fixture, command));
    }
}

/// A misspelt entry would leave the build stale for ever, so each must name something.
std::vector<fs::path> filesOf(const Settings& depends, const LinkContext& context) {
    std::vector<fs::path> files;
    for (const Settings& entry : depends.isList() ? depends.items() : std::vector{depends}) {
        const std::vector<fs::path> paths = context.resolveAll(entry.text());
        if (paths.empty() || !fs::exists(paths.front())) {
            entry.fail(fmt::format("the build depends on '{}', but there is no such file",
                                   context.expand(entry.text())));
        }
        for (const fs::path& path : paths) {
            if (!fs::is_directory(path)) {
                files.push_back(path);
                continue;
            }
            for (const auto& inner : fs::recursive_directory_iterator(
                     path, fs::directory_options::follow_directory_symlink)) {
                if (inner.is_regular_file()) {
                    files.push_back(inner.path());
                }
            }
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

void copyFolder(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
    if (error) {
        // The standard library gives no better reason for a file that it could write only in part.
        throw Error(fmt::format("cannot copy a build to '{}': {}", to.string(), error.message()),
                    error == std::errc::io_error ? "is that disk full?" : "");
    }
}

/// The files outside the workspace that words of the commands name. Each counts as a source, since
/// nothing tells a log that the build writes from a script that the user saves meanwhile.
std::vector<fs::path> namedFiles(const Commands& commands, const LinkContext& context) {
    std::vector<fs::path> files;
    for (const std::vector<std::string>& command : commands) {
        for (const std::string& word : command) {
            const fs::path file = context.folder / word;
            if (std::error_code error; fs::is_regular_file(file, error) &&
                                       !file.native().starts_with(context.workspace().native())) {
                files.push_back(file);
            }
        }
    }
    return files;
}

/// What is cached is the workspace as the commands leave it.
void buildCached(const Commands& commands, std::vector<fs::path> files, const LinkContext& context,
                 const std::function<std::vector<fs::path>()>& usedFiles) {
    const std::vector<fs::path> named = namedFiles(commands, context);
    files.insert(files.end(), named.begin(), named.end());
    files.push_back(context.resolve("{model}"));
    BuildKey key{{"schedule", context.folder}, context.workspace()};
    for (const std::vector<std::string>& command : commands) {
        key.words.push_back(std::to_string(command.size()));
        key.words.insert(key.words.end(), command.begin(), command.end());
    }
    key.words.insert(key.words.end(), files.begin(), files.end());

    bool hasRun = false;
    const Build build = cachedBuild(key, context, [&](Builder& builder) {
        for (const fs::path& file : files) {
            builder.dependOn(file);
        }
        runAll("build", commands, context, *context.abort);
        hasRun = true;
        for (const std::vector<std::string>& command : commands) {
            const fs::path tool = findProgram(command.front(), context.folder);
            if (!tool.empty() && !tool.native().starts_with(key.workspace.native())) {
                builder.dependOn(tool);
            }
        }
        // What it made elsewhere is not kept, so the build only stands while that is untouched.
        for (const fs::path& file : usedFiles()) {
            builder.dependOn(file);
        }
        copyFolder(key.workspace, builder.folder() / "work");
    });
    if (!hasRun) {
        copyFolder(build.folder() / "work", key.workspace);
    }
}

/// A setup command. What it starts in the background lives as long as this does.
class Setup {
public:
    Setup(const std::vector<std::string>& command, const LinkContext& context)
        : process_({command, context.folder}, *context.abort) {}

    Finished finish(Seconds timeout) {
        process_.closeInput();
        Finished finished{process_.waitForExit(after(timeout)), timeout, {}, process_.log()};
        drain_ = std::jthread([this](const std::stop_token& stop) { drainLog(stop); });
        return finished;
    }

private:
    /// A server would block once it has filled the pipe.
    void drainLog(const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        while (!never.wait_for(lock, stop, std::chrono::milliseconds(10),
                               [&] { return stop.stop_requested(); })) {
            process_.log();
        }
    }

    Process process_;
    std::jthread drain_;
};

class CaseFixture : public Component {
public:
    CaseFixture(const Settings& schedule, const LinkContext& context, std::recursive_mutex& turn)
        : setup_(expandAll(schedule["setup"], context)),
          teardown_(expandAll(schedule["teardown"], context)),
          context_(context),
          turn_(turn, std::defer_lock) {}

    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }

    void reset() override {
        turn_.lock();
        if (context_.abort->requested()) {
            turn_.unlock();
            context_.abort->check();
        }
        for (const std::vector<std::string>& command : setup_) {
            running_.emplace_back(command, context_)
                .finish(context_.timeouts.build)
                .require(subjectOf("setup", command));
        }
    }

    void advance(Rows& rows) override { rows.next = rows.end; }

    void stop() noexcept override {
        if (!turn_.owns_lock()) {
            return;
        }
        for (const std::vector<std::string>& command : teardown_) {
            try {
                runAll("teardown", {command}, context_, Abort::never());
            } catch (...) {
                Outcome& outcome = frame_->outcome;
                if (outcome.divergence) {
                    outcome.log += currentDiagnostic().message + "\n";
                } else if (!outcome.error) {
                    outcome.error = currentDiagnostic();
                }
            }
        }
        running_.clear();
        turn_.unlock();
    }

private:
    Commands setup_;
    Commands teardown_;
    const LinkContext& context_;
    std::unique_lock<std::recursive_mutex> turn_;
    std::deque<Setup> running_;
    Frame* frame_ = nullptr;
};

}  // namespace

void Fixtures::check(const Settings& schedule) {
    for (const std::string_view key : {"build", "setup", "teardown"}) {
        const Settings fixture = schedule[key];
        if (fixture.isObject()) {
            fixture.allowOnly(key == "build" ? std::vector<std::string>{"command", "depends"}
                                             : std::vector<std::string>{"command"});
            fixture["depends"].texts();
        }
        for (const Settings& command : commandsIn(fixture)) {
            commandWords(command);
        }
    }
}

void Fixtures::build(const std::function<std::vector<fs::path>()>& usedFiles) {
    const Settings setting = schedule_["build"];
    if (setting && !hasBuilt_) {
        hasBuilt_ = true;
        try {
            const Commands commands = expandAll(setting, context_);
            if (setting.isObject() && setting["depends"]) {
                buildCached(commands, filesOf(setting["depends"], context_), context_, usedFiles);
            } else {
                runAll("build", commands, context_, *context_.abort);
            }
        } catch (...) {
            buildError_ = currentDiagnostic();
        }
    }
    if (buildError_) {
        throw Error(*buildError_);
    }
}

std::shared_ptr<Component> Fixtures::caseLink() {
    if (!schedule_["setup"] && !schedule_["teardown"]) {
        return nullptr;
    }
    return std::make_shared<CaseFixture>(schedule_, context_, turn_);
}

}  // namespace retick
