#include "components/native/journal.h"

#include "components/native/compiler.h"
#include "components/native/embedded/retick_channel.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

void append(std::string& file, unsigned operation, std::size_t count, std::string_view request,
            std::string_view texts) {
    const RetickJournalEntry entry{operation, static_cast<unsigned>(count),
                                   static_cast<unsigned>(request.size()),
                                   static_cast<unsigned>(texts.size())};
    file.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(request).append(texts);
}

}  // namespace

void Journal::add(Worker& worker, std::size_t count) {
    calls_.push_back({count,
                      {reinterpret_cast<const char*>(worker.request()), count * recordSize_},
                      std::string(worker.requestTexts())});
    ticks_ += count;
}

void Journal::cutLast(std::size_t count) {
    ticks_ -= calls_.back().count - count;
    calls_.back().count = count;
}

std::string Journal::through(Tick tick) const {
    std::string file;
    append(file, RETICK_RESET, setup_.size(), setup_, {});
    for (const Call& call : calls_) {
        const std::string_view records = call.records;
        const std::size_t before = std::min<Tick>(call.count, tick);
        if (before > 0) {
            append(file, RETICK_TICKS, before, records.substr(0, before * recordSize_), call.texts);
        }
        if (before < call.count) {
            append(file, RETICK_TICKS, 1, records.substr(before * recordSize_, recordSize_),
                   call.texts);
            break;
        }
        tick -= before;
    }
    return file;
}

std::vector<std::string> gdbCommandFor(const NativeProgram& program, const std::string& journal,
                                       const LinkContext& context) {
    std::string script = "set breakpoint pending on\ntbreak retick_before_last_call\nrun\n";
    for (const std::string& line : program.gdbCommands) {
        script += line + '\n';
    }
    const Build files = cachedBuild({{"gdb", script, journal}}, context, [&](Builder& builder) {
        builder.write("inputs", journal);
        builder.write("stop.gdb", script);
    });
    const Build build = program.buildForGdb ? program.buildForGdb() : program.build;
    if (files.isTemporary() || build.isTemporary()) {
        throw Error("the files for gdb could not be kept in the build cache",
                    "let XDG_CACHE_HOME name a folder that you can write to, and try again");
    }
    Command worker = program.buildForGdb ? workerCommand(build, context) : program.command;
    worker.arguments[0] = fs::canonical(worker.arguments[0]);
    std::vector<std::string> command = {"gdb", "-q", "-x", files.folder() / "stop.gdb"};
    if (!worker.folder.empty() && worker.folder != fs::current_path()) {
        command.insert(command.end(), {"-cd", worker.folder});
    }
    if (program.buildForGdb) {
        command.insert(command.end(), {"-d", build.folder()});
    }
    command.emplace_back("--args");
    command.insert(command.end(), worker.arguments.begin(), worker.arguments.end());
    command.push_back(files.folder() / "inputs");
    return command;
}

}  // namespace retick
