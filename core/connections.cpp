// The first link to read a name that no other link writes owns the column that the trace fills, so
// the usual chain copies nothing. Every other input is a wire: a copy in the reader's own type.
#include "core/connections.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/fit.h"

namespace retick {
namespace {

struct Reading {
    Signal* signal;
    Column* column;
    Port port;
    /// Null where the trace fills `column` itself.
    const Column* source = nullptr;
    /// Whether `source` belongs to a later link, and so gives the last tick's value.
    bool lags = false;
};

/// Settles a cell at which `fitRows` stopped.
bool settle(const Reading& wire, Row row) {
    const Value value = wire.column->value(row);
    const std::optional<Value> fitted = wire.port.type.fit(value);
    if (!fitted || value.kind() == Kind::Any ||
        (fitted->kind() == Kind::Pure && !wire.port.takesBareName)) {
        return false;
    }
    wire.column->set(row, *fitted);
    return true;
}

/// Tells the first row that does not fit, or the end.
Row carry(const Reading& wire, const Frame& frame, const Rows& rows) {
    for (Row row = rows.next; row < rows.end && !wire.source->isIdle(); ++row) {
        wire.column->copy(row, *wire.source, wire.lags ? row - 1 : row);
    }
    if (wire.lags && frame.tickAt(rows.next) == 0) {
        wire.column->set(rows.next, wire.port.start);
    }
    Row row = fitRows(*wire.column, rows.next, rows.end, true);
    while (row < rows.end && settle(wire, row)) {
        row = fitRows(*wire.column, row + 1, rows.end, true);
    }
    return row;
}

}  // namespace

class Connections::Plug : public Wiring {
public:
    Plug(Connections& owner, const Link& link, std::size_t position)
        : name(link.name),
          index(position),
          isSimulator(link.component->role() == Role::Simulator),
          owner_(owner),
          rename_(link.rename) {}

    const Column& reads(Port port) override {
        Signal& signal = frame().signal(frameName(port.name));
        if (owner_.isLocked_) {
            throw Error(fmt::format("'{}' declares the input '{}' after the run has started", name,
                                    port.name));
        }
        if (!read.insert(&signal).second) {
            throw Error(fmt::format("'{}' has two inputs named '{}'", name, signal.name));
        }
        Column& column = frame().addColumn(port.type);
        offered.push_back({port.name, &column});
        port.name = signal.name;
        readings.push_back({&signal, &column, std::move(port)});
        return column;
    }

    Column& writes(Port port) override {
        if (owner_.isLocked_ && !hasOpenOutputs) {
            throw Error(fmt::format("'{}' declares the output '{}' after the run has started", name,
                                    port.name));
        }
        Signal& signal = frame().signal(frameName(port.name));
        const auto [writer, isNew] = owner_.writers_.emplace(&signal, this);
        if (!isNew) {
            throw Error(writer->second == this
                            ? fmt::format("'{}' has two outputs named '{}'", name, signal.name)
                            : fmt::format("two links write '{}': '{}' and '{}'", signal.name,
                                          writer->second->name, name),
                        R"(give one of them another name with "rename")");
        }
        hasOutputs = true;
        signal.isExtra = signal.isExtra || port.isExtra;
        signal.observed = &frame().addColumn(std::move(port.type));
        return *signal.observed;
    }

    void readsAnything() override { hasOpenInputs = frame().hasOpenInputs = true; }
    void writesAnything() override { hasOpenOutputs = frame().hasOpenOutputs = true; }
    const std::vector<Input>& inputs() const override { return offered; }
    Frame& frame() override { return owner_.frame_; }

    void relate(Relation relation) override {
        for (std::string& related : relation.names) {
            related = frameName(related);
        }
        frame().relations.push_back(std::move(relation));
    }

    std::string frameName(std::string_view own) const override {
        const auto found = rename_.empty() ? rename_.end() : rename_.find(std::string(own));
        return found == rename_.end() ? std::string(own) : found->second;
    }

    std::string ownName(std::string_view framed) const override {
        const auto found = std::find_if(rename_.begin(), rename_.end(),
                                        [&](const auto& pair) { return pair.second == framed; });
        return found == rename_.end() ? std::string(framed) : found->first;
    }

    std::string name;
    std::size_t index;
    bool isSimulator;
    bool hasOutputs = false;
    bool hasOpenInputs = false;
    bool hasOpenOutputs = false;
    std::vector<Reading> readings;
    std::vector<const Reading*> wires;
    std::unordered_set<const Signal*> read;
    std::vector<Input> offered;
    /// The frame's column count when this link's sources were last looked for.
    std::size_t columnsSeen = 0;

private:
    Connections& owner_;
    std::map<std::string, std::string> rename_;
};

Connections::Connections(Frame& frame, const std::vector<Link>& chain) : frame_(frame) {
    for (const Link& link : chain) {
        plugs_.push_back(std::make_unique<Plug>(*this, link, plugs_.size()));
        link.component->connect(*plugs_.back());
    }
    isLocked_ = true;
    bool hasReader = false;
    bool hasOpenReader = false;
    for (const auto& plug : plugs_) {
        if (plug->isSimulator) {
            // What an open link reads or writes is not known yet, so assume the worst.
            hasFeedback_ = hasFeedback_ || (plug->hasOpenOutputs && hasReader) ||
                           (plug->hasOutputs && hasOpenReader);
            hasOpenReader = hasOpenReader || plug->hasOpenInputs;
            hasReader = hasReader || hasOpenReader || !plug->readings.empty();
            resolve(*plug);
        }
    }
}

Connections::~Connections() = default;

bool Connections::hasOtherOpenWriter(const Plug& plug) const {
    return std::any_of(plugs_.begin(), plugs_.end(), [&](const auto& other) {
        return other.get() != &plug && other->hasOpenOutputs;
    });
}

void Connections::offerNames(Plug& plug) {
    for (Signal& signal : frame_.signals()) {
        const auto writer = writers_.find(&signal);
        const bool isFromOther = writer != writers_.end() && writer->second != &plug;
        if ((isFromOther || signal.input != nullptr) && plug.read.insert(&signal).second) {
            const bool isSettled = !isFromOther && !hasOtherOpenWriter(plug);
            Column* column = isSettled ? signal.input : &frame_.addColumn({});
            plug.offered.push_back({plug.ownName(signal.name), column});
            plug.readings.push_back(
                {&signal, column, {.name = signal.name, .takesBareName = true}});
        }
    }
}

void Connections::resolve(Plug& plug) {
    if (plug.hasOpenInputs) {
        offerNames(plug);
    }
    const bool mayGainWriter = hasOtherOpenWriter(plug);
    plug.wires.clear();
    for (Reading& reading : plug.readings) {
        Signal& signal = *reading.signal;
        const auto found = writers_.find(&signal);
        if (found != writers_.end() && found->second != &plug) {
            const Plug& writer = *found->second;
            signal.isWired = !writer.read.contains(&signal);
            if (signal.isWired && signal.isDriven) {
                throw Error(fmt::format("both the trace and the link '{}' give '{}'", writer.name,
                                        signal.name));
            }
            reading.source = signal.observed;
            reading.lags = writer.index > plug.index;
            hasFeedback_ = hasFeedback_ || reading.lags;
        } else if (signal.input == nullptr) {
            signal.inputPort = reading.port;
            signal.inputPort.type.isVariable = reading.port.type.isVariable && !mayGainWriter;
            signal.input =
                mayGainWriter ? &frame_.addColumn(signal.inputPort.type) : reading.column;
        }
        if (reading.source == nullptr && signal.input != reading.column) {
            reading.source = signal.input;
        }
        if (reading.source != nullptr) {
            plug.wires.push_back(&reading);
        }
    }
    plug.columnsSeen = frame_.columnCount();
}

void Connections::feed(std::size_t link, Rows& rows) {
    Plug& plug = *plugs_[link];
    if (plug.columnsSeen != frame_.columnCount() &&
        (frame_.hasOpenInputs || frame_.hasOpenOutputs)) {
        const Row end = std::exchange(rows.end, rows.next);
        resolve(plug);
        rows.end = end;
    }
    const Reading* misfit = nullptr;
    for (const Reading* wire : plug.wires) {
        if (const Row row = carry(*wire, frame_, rows); row < rows.end) {
            rows.end = row;
            misfit = wire;
        }
    }
    if (misfit != nullptr) {
        throw Error(fmt::format("'{}' cannot take {}: its input is {}", plug.name,
                                describe(misfit->signal->name, misfit->column->value(rows.end)),
                                misfit->port.type.describe()));
    }
}

}  // namespace retick
