#include "schedules/conversion/convert.h"

#include <fmt/format.h>

#include <set>

#include "components/glob.h"
#include "traces/eso.h"
#include "traces/table/port_table.h"
#include "traces/tick_columns.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

/// Gives plain names the direction that the user has stated.
class DirectedColumns : public TickColumns {
public:
    explicit DirectedColumns(const ConvertOptions& options)
        : TickColumns({}, {}, options.reading.timing),
          inputs_(options.inputs),
          unmet_(inputs_.begin(), inputs_.end()) {}

    Column& column(std::string_view name, Side side, Place place) override {
        const bool isPlain = side == Side::Unknown && !inputs_.empty();
        side = isPlain ? Side::Output : side;
        for (const std::string& glob : inputs_) {
            if ((isPlain || side == Side::Input) && matchesName(glob, std::string(name))) {
                side = Side::Input;
                unmet_.erase(glob);
            }
        }
        return TickColumns::column(name, side, place);
    }

    /// Those found so far, which a dump samples before the edge.
    std::vector<Port> inputs() const override { return inputsOf(layout()); }

    void requireAllMet(const std::string& file) const {
        if (!unmet_.empty()) {
            std::vector<std::string> names;
            for (const Field& field : layout().fields) {
                names.push_back(field.name);
            }
            throw Error(fmt::format("--in '{}' matches no input or plain name of {}",
                                    *unmet_.begin(), file),
                        suggest(*unmet_.begin(), names));
        }
    }

private:
    const std::vector<std::string>& inputs_;
    std::set<std::string> unmet_;
};

/// For a format that names an output only from the tick on in which it is checked. Tells whether
/// the file expects anything.
bool foreseeNames(const std::string& file, const ConvertOptions& options, TickColumns& columns) {
    DirectedColumns scout(options);
    const auto reader = openTrace(file, scout, options.reading.options);
    while (reader->nextTrace()) {
        while (scout.read(*reader)) {
            options.reading.abort->check();
        }
    }
    for (const Field& field : scout.layout().fields) {
        columns.foresee(field.name, field.side);
    }
    return reader->statesExpectations();
}

std::string noteOn(const TraceReader& reader, const Format& target) {
    if (!reader.statesExpectations()) {
        return {};
    }
    if (&target == &kEsiFormat) {
        return "ESI holds only inputs, so the outputs are left out";
    }
    if (reader.listsWhatIsPresent() == target.listsWhatIsPresent) {
        return {};
    }
    return target.listsWhatIsPresent
               ? fmt::format("{} lists all that is present, so any other output must now be absent",
                             target.name)
               : "each name in the file has become a column; other outputs are no longer checked";
}

}  // namespace

Conversion convertTraces(const std::string& from, const std::string& to,
                         const ConvertOptions& options) {
    const Format& target = formatOf(to);
    DirectedColumns columns(options);
    const auto reader = openTrace(from, columns, options.reading.options);
    std::error_code fault;
    if (!options.overwrite && to != "-" && std::filesystem::file_size(to, fault) > 0 && !fault) {
        throw Error(fmt::format("'{}' exists already", to), "give --overwrite to replace it");
    }
    const bool willExpect = !reader->listsWhatIsPresent() && !formatOf(from).hasColumns &&
                            foreseeNames(from, options, columns);
    Layout& layout = columns.layout();
    layout.falseIsPresent = reader->listsWhatIsPresent();
    TraceEdit edit(to, layout, {.discardOld = true, .overwrite = options.overwrite || to == "-"});
    TraceWriter& writer = edit.writer();

    Conversion conversion;
    for (; reader->nextTrace(); ++conversion.traces) {
        writer.beginTrace({});
        for (; columns.read(*reader); ++conversion.ticks) {
            options.reading.abort->check();
            layout.isStimulus = !willExpect && !reader->statesExpectations();
            writer.writeTick(TickColumns::kRow);
        }
    }
    if (conversion.traces == 0) {
        throw Error({.message = "the file has no traces", .file = from});
    }
    columns.requireAllMet(from);
    edit.commit();
    conversion.note = noteOn(*reader, target);
    return conversion;
}

}  // namespace retick
