// retick diff
#include "schedules/conversion/diff.h"

#include <fmt/format.h>

#include "cli/dump_options.h"

namespace retick {
namespace {

std::string differenceReport(const FileDifference& difference, const Palette& palette) {
    constexpr std::size_t kMostSignals = 20;
    const std::string moment =
        fmt::format("trace {}{}", difference.trace,
                    difference.tick ? fmt::format(", tick {}", *difference.tick) : "");
    std::string text = fmt::format("{}  {}\n", palette.bad("DIFFER"), moment);
    const std::size_t count = difference.statements.size();
    for (std::size_t index = 0; index < std::min(count, kMostSignals); ++index) {
        for (const Diagnostic& statement : difference.statements[index]) {
            text += statement.headline("note") + "\n";
        }
    }
    if (count > kMostSignals) {
        text += fmt::format("  and {}\n", counted(count - kMostSignals, "more signal"));
    }
    return text;
}

class DiffCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return dump_.after({{"A", "", "A trace file", &files_[0], true},
                            {"B", "", "Another, in any format", &files_[1], true}});
    }

    int run() override {
        const FileComparison result = diffTraces(files_, dump_.get());
        if (result.difference) {
            print(differenceReport(*result.difference, paletteFor(stdout)));
            return 1;
        }
        print(fmt::format("no difference in {} with {}\n", counted(result.traces, "trace"),
                          counted(result.ticks, "tick")));
        return 0;
    }

private:
    std::array<std::string, 2> files_;
    DumpOptions dump_;
};

}  // namespace

extern const CommandKind kDiffCommand{"diff", "Find where two trace files first differ",
                                      "retick diff lamp.eso lamp.csv", makeCommand<DiffCommand>};

}  // namespace retick
