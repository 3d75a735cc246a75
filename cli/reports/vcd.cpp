// Writes the ticks around the first failure as a dump, for a waveform viewer.
#include "traces/vcd/vcd.h"

#include <fmt/format.h>

#include <deque>

#include "cli/reports/reports.h"
#include "traces/atomic_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kVersion = "retick failure";

/// The writer has a scope for each side, and here they stand for other things.
constexpr Side kExpected = Side::Output;
constexpr Side kObserved = Side::Extra;
constexpr Side kDiffers = Side::Unknown;

void writeFailure(ByteSink& sink, const CaseResult& result) {
    const Waveform& waveform = result.fault->waveform;
    std::deque<Column> columns;
    Layout layout;
    const auto add = [&](const std::string& name, Side side, const std::vector<Value>& values) {
        Column& column = columns.emplace_back(Type(), waveform.ticks);
        for (Row row = 0; row < values.size(); ++row) {
            column.set(row, values[row]);
        }
        layout.fields.push_back({name, side, &column});
    };
    for (const Wave& wave : waveform.waves) {
        add(wave.name, wave.isInput ? Side::Input : kObserved, wave.values);
        if (!wave.expected.empty()) {
            add(wave.name, kExpected, wave.expected);
            std::vector<Value> differs;
            differs.reserve(wave.differs.size());
            for (const bool isDifferent : wave.differs) {
                differs.push_back(Value::boolean(isDifferent));
            }
            add(wave.name, kDiffers, differs);
        }
    }
    const auto writer =
        writeStyledVcd(sink, layout,
                       {.version = kVersion,
                        .comment = fmt::format("{}: {}", result.name(), result.message),
                        .scope = "failure",
                        .sides = {"in", "expected", "observed", "differs"},
                        .firstTrace = result.trace.value_or(0),
                        .firstTick = waveform.first});
    writer->beginTrace({});
    for (Row row = 0; row < waveform.ticks; ++row) {
        writer->writeTick(row);
    }
    writer->finish();
}

class VcdReporter : public Reporter {
public:
    explicit VcdReporter(const std::string& path) : path_(path), file_(path) {}

    void onCase(const CaseResult& result) override {
        if (!failure_ && result.verdict == Verdict::Fail && result.fault &&
            result.fault->waveform.ticks > 0) {
            failure_ = result;
        }
    }

    void onEnd(const Summary& /*summary*/) override {
        if (failure_) {
            writeFailure(file_.sink(), *failure_);
            file_.commit();
        } else if (isFailureDump(path_)) {
            fs::remove(path_);
        }
    }

private:
    std::string path_;
    AtomicFile file_;
    std::optional<CaseResult> failure_;
};

}  // namespace

bool isFailureDump(const std::string& file) {
    if (std::error_code fault; !fs::is_regular_file(file, fault)) {
        return false;
    }
    const std::string start = fmt::format("$version {} $end", kVersion);
    ByteSource source(file);
    source.ensure(start.size());
    return source.window().starts_with(start);
}

std::unique_ptr<Reporter> vcdReporter(const std::string& file) {
    return std::make_unique<VcdReporter>(file);
}

}  // namespace retick
