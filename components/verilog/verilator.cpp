#include "components/verilog/verilator.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "components/native/c_text.h"
#include "components/verilog/file_search.h"
#include "traces/files.h"

namespace retick::verilog {
namespace fs = std::filesystem;
namespace {

/// Generated files are compiled together up to this size, since each needs the same long headers.
constexpr std::uintmax_t kUnitBytes = std::uintmax_t{2} << 20;
/// Code that runs once is worth a compilation without optimisation from this size on.
constexpr std::uintmax_t kSlowBytes = std::uintmax_t{200} << 10;
/// The first version that is asked for JSON, times 1000. XML went away some versions later.
constexpr int kFirstWithJson = 5036;

/// Lint is not retick's job, and a tick has no time within it for a delay.
const char* const kFlags[] = {
    "--prefix",   "Vtop",      "--assert",   "--no-timing",  "--x-assign",     "0",
    "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-STMTDLY", "-Wno-ASSIGNDLY", "-Wno-SYMRSVDWORD"};

std::string firstLine(const std::string& text) {
    return text.substr(0, text.find('\n'));
}

int numberOf(const std::string& version) {
    int major = 0;
    int minor = 0;
    std::string name;
    char dot = 0;
    std::istringstream(version) >> name >> major >> dot >> minor;
    return major * 1000 + minor;
}

/// The words that a makefile adds to variables whose names start and end so.
std::vector<std::string> listed(const std::string& makefile, std::string_view start,
                                std::string_view end) {
    std::vector<std::string> words;
    std::istringstream lines(makefile);
    bool isWanted = false;
    for (std::string line; std::getline(lines, line);) {
        std::string word;
        std::istringstream(line) >> word;
        if (!line.starts_with('\t') && !line.starts_with(' ')) {
            isWanted = word.starts_with(start) && word.ends_with(end);
        } else if (isWanted && !word.empty()) {
            words.push_back(word);
        }
    }
    return words;
}

/// Texts that each include some of the files. There is at least one.
std::vector<std::string> unitsOf(const std::vector<fs::path>& files) {
    std::vector<std::string> units(1);
    std::uintmax_t size = 0;
    for (const fs::path& file : files) {
        if (size > kUnitBytes) {
            units.emplace_back();
            size = 0;
        }
        units.back() += includeLine(file.filename());
        size += fs::file_size(file);
    }
    return units;
}

}  // namespace

Verilator::Verilator(Builder& builder, const VerilogSettings& settings, fs::path folder)
    : builder_(builder),
      settings_(settings),
      folder_(std::move(folder)),
      sources_(settings.sources),
      flags_(settings.flags),
      compiler_(settings.compiler),
      version_(firstLine(builder.run({settings.verilator, "--version"}, "Verilator"))),
      include_(fs::path(firstLine(
                   builder.run({settings.verilator, "--getenv", "VERILATOR_ROOT"}, "Verilator"))) /
               "include") {
    if (numberOf(version_) < 5000) {
        throw Error(fmt::format("this model needs Verilator 5 or later, not {}", version_));
    }
}

std::string Verilator::run(const std::vector<std::string>& mode) {
    std::vector<std::string> command = {settings_.verilator, "--Mdir", folder_, "--top-module",
                                        settings_.top};
    command.insert(command.end(), std::begin(kFlags), std::end(kFlags));
    command.insert(command.end(), mode.begin(), mode.end());
    command.insert(command.end(), flags_.begin(), flags_.end());
    // Verilator cuts a file name at a blank in places, so it gets to see as little of each as can
    // be.
    for (const fs::path& source : sources_) {
        const fs::path near = source.lexically_relative(builder_.context().folder);
        const bool isPlain = !near.empty() && near.native().find_first_of(".-+") != 0;
        command.push_back(isPlain ? near : source);
    }
    try {
        return builder_.run(command, "Verilator");
    } catch (const Error& error) {
        Diagnostic diagnostic = error.diagnostic();
        if (diagnostic.message.find("--top-module") != std::string::npos) {
            diagnostic.help =
                R"(name the top module in the schedule: {"use": "verilog", "top": "NAME"})";
        }
        throw Error(std::move(diagnostic));
    }
}

void Verilator::readCopies(const Instrumentation& instrumentation) {
    for (fs::path& source : sources_) {
        source = isOwn(source) ? instrumentation.copyOf(source) : source;
    }
    std::vector<std::string> searched;
    searched.reserve(settings_.folders.size() + 1);
    for (const fs::path& folder : settings_.folders) {
        searched.push_back("-I" + instrumentation.copyOf(folder).native());
    }
    searched.push_back("-I" + instrumentation.copyOf(".").native());
    flags_.insert(flags_.begin(), searched.begin(), searched.end());
    for (const std::string& flag : instrumentation.flags()) {
        compiler_.flags.push_back(flag);
    }
}

Node Verilator::describe(const std::vector<std::string>& moreFlags) {
    const bool isJson = numberOf(version_) >= kFirstWithJson;
    std::vector<std::string> mode = moreFlags;
    mode.emplace_back(isJson ? "--json-only" : "--xml-only");
    run(mode);
    return readSyntaxTree(folder_ / (isJson ? "Vtop.tree.json" : "Vtop.xml"));
}

std::string Verilator::translate() {
    std::string configuration = "`verilator_config\n";
    for (const std::string& path : settings_.inner) {
        configuration += fmt::format("public_flat_rd -module \"*\" -var {}\n",
                                     cString(path.substr(path.rfind('.') + 1)));
    }
    // The compiler's time grows with the square of a function's length.
    run({"--cc", "-O3", "--output-split-cfuncs", "500",
         builder_.write("scratch/inner.vlt", configuration)});
    dependOnInputs();
    return readSource(folder_ / "Vtop.h").text;
}

/// Verilator lists each file that it read on a line that starts with S and ends with its name.
void Verilator::dependOnInputs() {
    std::vector<fs::path> files;
    std::istringstream lines(readSource(folder_ / "Vtop__verFiles.dat").text);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t quote = line.rfind(" \"");
            line.starts_with("S ") && quote != std::string::npos) {
            files.emplace_back(line.substr(quote + 2, line.size() - quote - 3));
        }
    }
    // Older versions also list what comes before the first blank of a name.
    for (const fs::path& file : std::vector(files)) {
        const std::size_t blank = file.native().find(' ');
        if (blank != std::string::npos &&
            !fs::is_regular_file(builder_.context().folder / file.native().substr(0, blank))) {
            std::erase(files, file.native().substr(0, blank));
        }
    }
    dependOnDesign(builder_, files, settings_.flags);
    ownFiles_.clear();
    std::copy_if(files.begin(), files.end(), std::back_inserter(ownFiles_),
                 [&](const fs::path& file) { return isOwn(file); });
}

/// Verilator lists its own program and its standard package too.
bool Verilator::isOwn(const fs::path& file) const {
    return file.extension() != ".vlt" && !file.filename().native().starts_with("verilator_bin") &&
           !file.native().starts_with(include_.native());
}

/// Compiled once for all designs.
fs::path Verilator::runtimeObject(const std::string& name) {
    Compiler compiler;
    compiler.flags = {"-O1",
                      "-w",
                      "-I" + include_.native(),
                      "-I" + (include_ / "vltstd").native(),
                      "-DVL_USER_FINISH",
                      "-DVL_USER_STOP",
                      "-DVL_USER_FATAL",
                      "-DVL_USER_WARN",
                      "-DVL_TIME_CONTEXT"};
    const fs::path object = builder_.scratch() / (name + ".o");
    const Build build = compiler.sharedObject(include_ / (name + ".cpp"), builder_.context());
    fs::copy_file(build.folder() / "object.o", object);
    builder_.dependOn(include_ / (name + ".cpp"));
    return object;
}

void Verilator::compile(const std::string& testbench) {
    const std::string makefile = readSource(folder_ / "Vtop_classes.mk").text;
    const auto generated = [&](std::string_view speed) {
        std::vector<fs::path> files;
        for (const std::string_view kind : {"VM_CLASSES", "VM_SUPPORT"}) {
            for (const std::string& name : listed(makefile, kind, speed)) {
                files.push_back(folder_ / (name + ".cpp"));
            }
        }
        return files;
    };
    std::vector<fs::path> fast = generated("FAST");
    std::vector<fs::path> slow = generated("SLOW");
    // It is little but a constructor, which with thousands of ports takes long to optimise.
    if (std::erase(fast, folder_ / "Vtop.cpp") > 0) {
        slow.push_back(folder_ / "Vtop.cpp");
    }
    std::uintmax_t slowSize = 0;
    for (const fs::path& file : slow) {
        slowSize += fs::file_size(file);
    }
    if (slowSize < kSlowBytes) {
        fast.insert(fast.end(), slow.begin(), slow.end());
        slow.clear();
    }

    Compiler compiler = compiler_;
    compiler.flags.insert(compiler.flags.end(), {"-I" + folder_.native(), "-I" + include_.native(),
                                                 "-I" + (include_ / "vltstd").native(),
                                                 "-DVL_TIME_CONTEXT", "-fno-strict-aliasing"});
    std::vector<fs::path> objects;
    const auto compileUnits = [&](const std::vector<std::string>& units,
                                  const std::vector<std::string>& flags) {
        for (const std::string& unit : units) {
            const std::string name =
                objects.empty() ? "testbench.cpp" : fmt::format("part{}.cpp", objects.size());
            objects.push_back(compiler.compile(builder_, builder_.write(name, unit), flags));
        }
    };
    std::vector<std::string> units = unitsOf(fast);
    units[0] += testbench;
    compileUnits(units, {});
    if (!slow.empty()) {
        compileUnits(unitsOf(slow), {"-O0"});
    }
    for (const fs::path& source : settings_.foreignSources) {
        objects.push_back(compiler.compile(builder_, source));
    }
    for (const std::string& name : listed(makefile, "VM_GLOBAL", "")) {
        objects.push_back(runtimeObject(name));
    }
    compiler.link(builder_, objects, true);
}

}  // namespace retick::verilog
