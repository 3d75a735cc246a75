#include "components/exec/exec_simulator.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "components/exec/protocol.h"

namespace retick {
namespace {

const std::array kProtocols = {&kJsonProtocol, &kKielerProtocol, &kCsimulProtocol, &kRifProtocol};

/// How long a child that need not exit by itself is listened to for surplus answers.
constexpr Seconds kLastWords{0.5};

const ProtocolKind& protocolNamed(const Settings& setting) {
    std::vector<std::string> names;
    names.reserve(kProtocols.size());
    for (const ProtocolKind* kind : kProtocols) {
        names.emplace_back(kind->name);
    }
    return *kProtocols.at(std::find(names.begin(), names.end(), setting.choice(names)) -
                          names.begin());
}

Command commandOf(const Settings& link, const LinkContext& context) {
    Command command{.arguments = context.expand(commandWords(link["command"])),
                    .folder = context.folder,
                    .keepsOutput = true};
    for (const Settings& variable : link["env"].members()) {
        command.environment.push_back(variable.key() + "=" + context.expand(variable.text()));
    }
    return command;
}

class ExecModel : public Model {
public:
    ExecModel(const Settings& link, const LinkContext& context)
        : protocol(protocolNamed(link["protocol"])),
          command_(commandOf(link, context)),
          timeout_(context.timeouts.tick),
          abort_(*context.abort) {
        const DeclaredSignals signals =
            link["signals"] ? DeclaredSignals::parse(link["signals"]) : *context.signals;
        interface_ = {signals.inputs, signals.outputs, signals.inputs.empty(),
                      signals.outputs.empty()};
        if (protocol.readInterface != nullptr) {
            adopt(askForInterface());
        }
    }

    std::unique_ptr<Component> start() const override;

    std::unique_ptr<Child> startChild() const {
        return std::make_unique<Child>(command_, timeout_, abort_);
    }

    const ChildInterface& interface() const { return interface_; }

    const ProtocolKind& protocol;

private:
    ChildInterface askForInterface() const {
        const std::unique_ptr<Child> child = startChild();
        try {
            return protocol.readInterface(*child);
        } catch (const Error& error) {
            Diagnostic diagnostic = error.diagnostic();
            diagnostic.log = diagnostic.log.empty() ? child->process().log() : diagnostic.log;
            throw Error(std::move(diagnostic));
        }
    }

    /// What the child announces outranks `signals`, which still gives ranges and start values.
    void adopt(ChildInterface own) {
        if (own.hasOpenInputs) {
            return;
        }
        std::map<std::string_view, const Port*> declared;
        for (const Port& port : interface_.inputs) {
            declared.emplace(port.name, &port);
        }
        for (Port& port : own.inputs) {
            if (const auto found = declared.find(port.name); found != declared.end()) {
                port.range = found->second->range;
                if (found->second->start.present()) {
                    port.start = port.type.fit(found->second->start).value_or(Value());
                }
            }
        }
        interface_ = std::move(own);
    }

    Command command_;
    Seconds timeout_;
    const Abort& abort_;
    ChildInterface interface_;
};

class ExecComponent : public Component {
public:
    explicit ExecComponent(const ExecModel& model)
        : model_(model),
          requests_([this](std::string_view bytes) { child_->process().send(bytes); }) {}

    void connect(Wiring& wiring) override { ports_.emplace(wiring, model_.interface()); }

    void reset() override {
        stop();
        child_ = model_.startChild();
        protocol_ = model_.protocol.open(*child_, *ports_);
    }

    void advance(Rows& rows) override {
        const Row first = rows.next;
        std::exception_ptr fault;
        const Row asked = writeRequests(rows, fault);
        try {
            for (; rows.next < asked; ++rows.next) {
                child_->expectAnswer(asked - rows.next);
                protocol_->readAnswer(rows.next);
            }
        } catch (const Error&) {
            fault = std::current_exception();
        }
        ports_->fitOutputs(first, rows);
        if (fault) {
            std::rethrow_exception(fault);
        }
    }

    void finish() override {
        const bool exitsCleanly = model_.protocol.exitsCleanly;
        if (!exitsCleanly) {
            child_->setTimeout(kLastWords);
        }
        child_->process().closeInput();
        child_->expectAnswer();
        while (const std::optional<std::string_view> line = child_->tryLine()) {
            if (protocol_->isAnswer(*line)) {
                throw child_->fault("wrote more than one answer for each tick", *line, 0,
                                    "logs belong on standard error");
            }
        }
        const std::optional<Exit> exit = child_->waitForExit();
        if (const std::string reason = child_->refusal(); !reason.empty()) {
            throw child_->fault(fmt::format("reported {}", printable(reason)));
        }
        if (exit && (exitsCleanly ? !exit->succeeded() : exit->signal != 0)) {
            throw child_->fault(fmt::format("{} after its last answer", exit->describe()));
        }
        if (!exit && exitsCleanly) {
            throw child_->fault(
                fmt::format("timed out: it had not exited {:g} s after its last answer",
                            child_->timeout().count()),
                "it must exit at the end of its input");
        }
    }

    void stop() noexcept override {
        protocol_.reset();
        child_.reset();
    }

    std::string log() override { return child_ ? child_->process().log() : std::string(); }

private:
    /// Tells how far it got. A tick that cannot be written must not hide the answers before it.
    Row writeRequests(const Rows& rows, std::exception_ptr& fault) {
        Row row = rows.next;
        try {
            for (; row < rows.end; ++row) {
                protocol_->writeRequest(row, requests_);
            }
        } catch (const Error&) {
            fault = std::current_exception();
        }
        requests_.flush();
        return row;
    }

    const ExecModel& model_;
    std::optional<ChildPorts> ports_;
    std::unique_ptr<Child> child_;
    std::unique_ptr<Protocol> protocol_;
    ByteSink requests_;
};

std::unique_ptr<Component> ExecModel::start() const {
    return std::make_unique<ExecComponent>(*this);
}

std::shared_ptr<Model> load(const Settings& link, const LinkContext& context) {
    return std::make_shared<ExecModel>(link, context);
}

/// The files that the command names beside the model, such as a plant or an observer.
std::vector<std::filesystem::path> sources(const Settings& link, const LinkContext& context) {
    std::vector<std::filesystem::path> files;
    const std::filesystem::path model = context.resolve("{model}");
    for (const std::string& argument : link["command"].texts()) {
        std::error_code ignored;
        if (argument.find("{work}") == std::string::npos) {
            std::filesystem::path file = context.resolve(argument);
            if (file != model && std::filesystem::is_regular_file(file, ignored)) {
                files.push_back(std::move(file));
            }
        }
    }
    return files;
}

}  // namespace

std::vector<std::string> commandWords(const Settings& setting) {
    const bool isLine = setting.isText() && setting.text().find(' ') != std::string::npos;
    if (isLine || setting.texts().empty()) {
        setting.fail("a command is a list of a program and its arguments",
                     R"(as in "command": ["python3", "{model}"]; no shell splits it)");
    }
    return setting.texts();
}

SimulatorKind execSimulator() {
    return {.name = "exec",
            .keys = {"command", "protocol", "signals", "env"},
            .load = load,
            .sources = sources,
            .cost = {.start = 20'000, .tick = 8},
            .takesDeclaredSignals = true};
}

}  // namespace retick
