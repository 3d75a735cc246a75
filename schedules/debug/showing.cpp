// What the debugger shows: the place that a move has reached, signals, and their reasons.
#include <fmt/format.h>

#include <algorithm>

#include "components/explainer.h"
#include "components/gdb_target.h"
#include "schedules/debug/session.h"
#include "schedules/debug/typed_inputs.h"

namespace retick {
namespace {

constexpr std::size_t kMostWaves = 12;
constexpr std::size_t kMostNamesInLine = 16;

std::string stateOf(const std::string& name, const Value& value) {
    return value.kind() == Kind::Pure ? name + " is present"
           : value.present()          ? describe(name, value)
                                      : name + " is absent";
}

const Explainer* explainerOf(const Link& link) {
    return dynamic_cast<const Explainer*>(link.component.get());
}

std::string ownName(const Link& link, const std::string& name) {
    const auto found =
        std::ranges::find(link.rename, name, &std::pair<const std::string, std::string>::second);
    return found == link.rename.end() ? name : found->first;
}

bool knows(const Link& link, const std::string& name) {
    const Explainer* explainer = explainerOf(link);
    return explainer != nullptr && std::ranges::count(explainer->names(), ownName(link, name)) > 0;
}

void requireKnown(const std::string& name, const std::vector<std::string>& names) {
    if (!name.empty() && std::ranges::count(names, name) == 0) {
        throw noSuchSignal(name, names);
    }
}

}  // namespace

std::string DebugSession::tickLine() const {
    const auto listed = [&](bool isInput) {
        std::string text;
        std::size_t count = 0;
        for (const Signal& signal : frame().signals()) {
            const Column* column = !isInput         ? signal.observed
                                   : signal.isWired ? nullptr
                                                    : signal.input;
            if (column != nullptr && column->present(row()) && ++count <= kMostNamesInLine) {
                text += (count == 1 ? "" : " ") + describe(signal.name, column->value(row()));
            }
        }
        return count == 0                 ? std::string(isInput ? "no input" : "no output")
               : count > kMostNamesInLine ? text + " ..."
                                          : text;
    };
    const Tick tick = position() - 1;
    std::string remark;
    if (tape().edits().contains(tick)) {
        remark = " (set by hand)";
    } else if (hasTrace() && tick >= tape().trustedEnd()) {
        remark = tick < tape().traceLength() ? " (off the trace, so not compared)"
                                             : " (beyond the trace)";
    } else if (hasTrace() && !frame().timeUnit.empty()) {
        remark = fmt::format(" ({} {})", frame().marks->word(row()), frame().timeUnit);
    }
    return fmt::format("tick {}{}: {} -> {}", tick, remark, listed(true), listed(false));
}

void DebugSession::showChange() {
    if (const std::optional<std::string> change = timeline_->takeChange()) {
        output_(fmt::format("{} the simulator is not deterministic: {}\n",
                            palette_.notable("warning:"), printable(*change)));
    }
}

void DebugSession::showPlace() {
    showChange();
    if (options_.abort->requested()) {
        say("interrupted");
    }
    if (position() == 0) {
        say("before tick 0");
    } else {
        output_(palette_.paint("1", printable(tickLine())) + "\n");
        if (const std::optional<Divergence>& divergence = timeline_->divergence()) {
            for (const Difference& difference : divergence->signals) {
                const Diagnostic line{
                    .message = differenceText(difference),
                    .file = divergence->place.line != 0 ? timeline_->traceFile() : "",
                    .place = difference.place.line != 0 ? difference.place : divergence->place};
                output_(
                    palette_.bad(line.headline(fmt::format("tick {} diverges", divergence->tick))) +
                    "\n");
            }
        }
        output_(waveformText(timeline_->waveform(kMostWaves), position() - 1, palette_));
    }
    if (const std::optional<Diagnostic>& error = timeline_->error()) {
        if (timeline_->isErrorInTick()) {
            output_(palette_.bad(fmt::format("tick {} fails", position())) +
                    fmt::format(", with {}\n", inputsText(tape().inputsAt(position()), frame())));
        }
        output_(error->render());
    }
}

std::string DebugSession::signalLine(const Signal& signal) const {
    std::vector<std::string> parts;
    if (signal.input != nullptr && !signal.isWired) {
        parts.push_back("input  " + stateOf(signal.name, signal.input->value(row())));
    }
    if (signal.observed != nullptr || signal.expected != nullptr) {
        const Value observed = signal.observed != nullptr ? signal.observed->value(row()) : Value();
        parts.push_back("output " + stateOf(signal.name, observed));
        if (signal.comparison && position() <= tape().trustedEnd()) {
            const Type type = signal.observed != nullptr ? signal.observed->type() : Type();
            const Value expected = signal.expected->value(row());
            if (!matches(expected, observed, type, *signal.comparison)) {
                parts.back() += ", expected " +
                                describe(signal.name, expected.present() ? expected : type.rest());
            }
        }
    }
    std::string text;
    for (const std::string& part : parts) {
        text += fmt::format("  {}\n", printable(part));
    }
    return text;
}

std::vector<std::string> DebugSession::explainedNames() const {
    std::vector<std::string> names = signalNames(frame());
    for (const Link& link : timeline_->chain()) {
        if (const Explainer* explainer = explainerOf(link)) {
            std::ranges::move(explainer->names(), std::back_inserter(names));
        }
    }
    return names;
}

void DebugSession::print(const std::string& name) {
    requireKnown(name, explainedNames());
    if (position() == 0) {
        say("no tick has run yet");
        return;
    }
    std::string text = name.empty() ? fmt::format("tick {}\n", position() - 1) : "";
    for (const Signal& signal : frame().signals()) {
        text += name.empty() || signal.name == name ? signalLine(signal) : "";
    }
    const Explainer* explainer = explainerOf(timeline_->subject());
    if (explainer != nullptr && !timeline_->error() && timeline_->settle()) {
        for (const auto& [local, value] : explainer->locals()) {
            text += name.empty() || local == name
                        ? fmt::format("  local  {}\n", printable(stateOf(local, value)))
                        : "";
        }
    }
    output_(text);
    showChange();
}

void DebugSession::showGdbCommand(Tick tick) {
    auto* native = dynamic_cast<GdbTarget*>(timeline_->subject().component.get());
    if (native == nullptr) {
        throw Error("retick cannot see into this simulator, so it cannot tell why",
                    "'why' is for S and Esterel, and hands native code over to gdb");
    }
    const std::string command = shellCommand(native->gdbCommand(tick));
    say(fmt::format("this is native code; gdb stops as tick {} begins with:", tick));
    say("  " + command);
}

void DebugSession::why(const std::string& name) {
    requireKnown(name, explainedNames());
    const std::optional<Divergence>& divergence = timeline_->divergence();
    const std::string wanted = name.empty() && divergence ? divergence->signals[0].name : name;
    const Link* link = &timeline_->subject();
    if (!knows(*link, wanted)) {
        const auto other = std::ranges::find_if(
            timeline_->chain(), [&](const Link& each) { return knows(each, wanted); });
        link = other == timeline_->chain().end() ? link : &*other;
    }
    if (explainerOf(*link) == nullptr && timeline_->isErrorInTick()) {
        showGdbCommand(position());
        return;
    }
    if (position() == 0) {
        throw Error("no tick has run yet");
    }
    if (explainerOf(*link) == nullptr) {
        showGdbCommand(position() - 1);
        return;
    }
    if (wanted.empty()) {
        throw Error("'why' takes the name of a signal, as none diverges here");
    }
    if (!timeline_->settle()) {
        showPlace();
        return;
    }
    showChange();
    for (const Diagnostic& reason : explainerOf(*link)->why(ownName(*link, wanted))) {
        const std::string place =
            reason.place.line == 0 ? "" : fmt::format("{}:{}: ", reason.file, reason.place.line);
        say(place + reason.message);
        if (const std::size_t indent = reason.excerpt.find_first_not_of(" \t");
            indent != std::string::npos) {
            std::string line = reason.excerpt.substr(indent, 200);
            std::ranges::replace(line, '\t', ' ');
            output_(palette_.faint("    " + printable(line)) + "\n");
        }
    }
}

}  // namespace retick
