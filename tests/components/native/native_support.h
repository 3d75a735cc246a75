// What the tests of the c and verilog links share.
#pragma once

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "components/gdb_target.h"
#include "schedules/suite/loaded_model.h"
#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {

/// Writes a schedule with one simulator. `more` holds further keys, each with its comma.
inline void schedule(const Sandbox& box, const std::string& models, const std::string& link,
                     const std::string& more = "") {
    box.write("retick.json", "{" + more + R"("models": ")" + models +
                                 "\", \"chain\": [{\"use\": \"replay\"},\n" + link +
                                 ",\n{\"use\": \"validate\"}]}\n");
}

/// Runs a command, insists on its exit status, and tells all that it printed.
inline std::string output(const Sandbox& box, const std::string& command, int status) {
    const Run run = box.run(command);
    INFO(command << "\n" << run.all());
    REQUIRE(run.status == status);
    return run.all();
}

/// The cases of `retick check`.
inline nlohmann::json cases(const Sandbox& box, const std::string& options = "") {
    const Run run = box.run("retick check --json - " + options);
    INFO(run.all());
    return nlohmann::json::parse(run.out)["cases"];
}

/// A model of the sandbox, loaded in this process with the cache that all tests share.
class InProcess {
public:
    InProcess(const Sandbox& box, const std::string& model)
        : entry_(findModel(box.path(model), {})),
          loaded_(entry_, {}),
          trace_(box.path(model).replace_extension(".eso")) {
        setenv("XDG_CACHE_HOME", (buildFolder() / "test-cache").c_str(), 1);
    }

    Model& model() { return *loaded_.subject(0); }

    /// Checks the first trace of its .eso file.
    Outcome run(std::shared_ptr<Component> component) {
        const std::shared_ptr<Replay> replay = loaded_.replay(trace_);
        Scheduler scheduler(loaded_.chain(
            {.source = replay, .sinks = loaded_.validation(), .substitute = std::move(component)}));
        replay->nextTrace();
        return scheduler.run();
    }

private:
    ModelEntry entry_;
    LoadedModel loaded_;
    std::string trace_;
};

/// What gdb prints for some commands, once it has stopped at a tick.
inline std::string underGdb(const Sandbox& box, const std::string& model, Tick tick,
                            const std::string& commands) {
    std::string words;
    {
        InProcess subject(box, model);
        const std::shared_ptr<Component> component = subject.model().start();
        auto& target = dynamic_cast<GdbTarget&>(*component);
        target.keepInputs();
        subject.run(component);
        for (const std::string& word : target.gdbCommand(tick)) {
            words += word + '\n';
        }
    }
    box.write("words", words);
    return box.run(R"(mapfile -t words <words; DEBUGINFOD_URLS= "${words[@]}")", commands).all();
}

/// The command that prints the id of each worker that runs in the sandbox's folder.
inline const std::string kWorkers = R"(workers() {
    for id in $(pgrep -x retick-worker); do
        [[ $(readlink /proc/$id/cwd) == "$PWD" ]] && echo "$id"
    done
    true
}
)";

}  // namespace retick::test
