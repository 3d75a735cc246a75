// The commands that set inputs by hand and save the ticks.
#include <fmt/format.h>

#include <algorithm>

#include "components/links/record.h"
#include "schedules/debug/session.h"
#include "schedules/debug/typed_inputs.h"
#include "schedules/training/training.h"
#include "traces/format.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

constexpr std::string_view kOverwrite = "--overwrite";

/// Takes the option off either end of the text.
bool takeOverwrite(std::string& text) {
    const std::size_t size = text.size();
    if (text.starts_with(kOverwrite)) {
        text.erase(0, text.find_first_not_of(' ', kOverwrite.size()));
    } else if (text.ends_with(kOverwrite)) {
        text.erase(text.find_last_not_of(' ', size - kOverwrite.size() - 1) + 1);
    }
    return text.size() != size;
}

}  // namespace

void DebugSession::set(const std::string& inputs) {
    pending_ = tape().completed(parseInputs(inputs, frame()));
    output_(fmt::format("the next step has {}\n", inputsText(*pending_, frame())));
}

void DebugSession::change(const std::string& inputs) {
    if (inputs.empty()) {
        throw Error("'change' takes the inputs to change", "such as: change !A N(3)");
    }
    TickInputs changed = parseInputs(inputs, frame());
    changed.merge(pending_ ? *pending_ : tape().inputsAt(position()));
    pending_ = tape().completed(std::move(changed));
    output_(fmt::format("the next step has {}\n", inputsText(*pending_, frame())));
}

void DebugSession::applyPendingInputs() {
    if (pending_) {
        timeline_->setNextInputs(std::move(*pending_));
        pending_.reset();
    }
}

void DebugSession::unset(const std::string& /*none*/) {
    pending_.reset();
    timeline_->dropEdits();
    showPlace();
}

std::size_t DebugSession::unsavedTicks() const {
    return std::ranges::count_if(tape().edits(), [&](const auto& edit) {
        const auto saved = savedEdits_.find(edit.first);
        return saved == savedEdits_.end() || saved->second != edit.second;
    });
}

std::string DebugSession::defaultSaveFile() const {
    const std::string file = timeline_->traceFile();
    if (!file.empty() && model_.traceSources(file).size() > 1) {
        throw Error("this trace is spread over several files, so it is not clear where to save",
                    "name a file: save FILE");
    }
    if (traceExtension(file) == ".esi") {
        return recordingFile(model_.entry(), {}, file);
    }
    return !file.empty() && !formatOf(file).isForeign ? file
                                                      : recordingFile(model_.entry(), options_, {});
}

void DebugSession::save(const std::string& arguments) {
    if (position() == 0) {
        throw Error("no tick has run, so there is nothing to save");
    }
    std::string file = arguments;
    const EditOptions edit{.overwrite = takeOverwrite(file)};
    if (file.size() > 1 && (file[0] == '"' || file[0] == '\'') && file.back() == file[0]) {
        file = file.substr(1, file.size() - 2);
    }
    file = file.empty() ? defaultSaveFile() : file;
    requireChangeable(file, edit.overwrite);

    // The edit writes from the link's layout, so it goes first.
    std::shared_ptr<Record> recorder;
    std::optional<TraceEdit> added;
    recorder = std::make_shared<Record>(
        [&](const Layout& layout) -> TraceWriter& {
            return added.emplace(file, layout, edit).writer();
        },
        model_.schedule().rules, model_.schedule().mainReplay().rename);
    const Tick ticks = position();
    if (!timeline_->rerunInto(recorder)) {
        const std::optional<Diagnostic> error = timeline_->error();
        showChange();
        if (position() != ticks && !options_.abort->requested()) {
            timeline_->seek(ticks);
        }
        throw Error(
            {.message = "nothing was saved, as the ticks could not be run again as they were",
             .notes = error ? std::vector{*error} : std::vector<Diagnostic>()});
    }
    const std::size_t trace = added->commit();
    savedEdits_ = {tape().edits().begin(), tape().edits().lower_bound(ticks)};
    say(fmt::format("saved {} as trace {} of {}", counted(ticks, "tick"), trace, file));
}

}  // namespace retick
