// retick convert
#include "schedules/conversion/convert.h"

#include <fmt/format.h>

#include "cli/dump_options.h"

namespace retick {
namespace {

class ConvertCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return dump_.after({
            {"FROM", "", "The trace file to read; - is standard input, in ESO", &from_, true},
            {"TO", "", "The file to write, in the format of its extension; - is standard output",
             &to_, true},
            {"--in", "GLOB", "An input among columns with no direction; the rest are outputs",
             &options_.inputs},
            {"--overwrite", "", "Replace TO if it exists", &options_.overwrite},
        });
    }

    int run() override {
        options_.reading = dump_.get();
        const Conversion done = convertTraces(from_, to_, options_);
        std::FILE* const stream = to_ == "-" ? stderr : stdout;
        print(fmt::format("wrote {} with {} to {}\n", counted(done.traces, "trace"),
                          counted(done.ticks, "tick"), printable(to_)),
              stream);
        if (!done.note.empty()) {
            print(fmt::format("note: {}\n", done.note), stream);
        }
        return 0;
    }

private:
    std::string from_;
    std::string to_;
    ConvertOptions options_;
    DumpOptions dump_;
};

}  // namespace

extern const CommandKind kConvertCommand{
    "convert", "Write a trace file in another format",
    "retick convert lamp.eso lamp.csv\n"
    "retick convert dump.vcd counter.eso --clock clk --in rst --in 'd*'",
    makeCommand<ConvertCommand>};

}  // namespace retick
