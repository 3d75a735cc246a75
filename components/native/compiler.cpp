#include "components/native/compiler.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "components/native/embedded/retick_channel.h"
#include "components/native/searches.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kWorkerHeader =
#include "components/native/embedded/retick_worker.h.inc"
    ;
constexpr std::string_view kChannelHeader =
#include "components/native/embedded/retick_channel.h.inc"
    ;
constexpr std::string_view kSwitchesHeader =
#include "components/native/embedded/retick_switches.h.inc"
    ;
constexpr std::string_view kWorkerSource =
#include "components/native/embedded/retick_worker.c.inc"
    ;

constexpr std::string_view kProgramName = "worker";
/// The environment variables that steer GCC and Clang.
constexpr const char* kVariables[] = {"CPATH",        "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                      "LIBRARY_PATH", "COMPILER_PATH",  "GCC_EXEC_PREFIX",
                                      "LD_RUN_PATH"};

std::vector<std::string> wordsOf(const char* variable, const char* fallback) {
    const char* value = std::getenv(variable);
    std::istringstream text(value != nullptr ? value : "");
    const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
    return words.empty() ? std::vector<std::string>{fallback} : words;
}

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

/// Compilers warn about these, or with -Werror refuse them, unless they link.
bool isForLinker(const std::string& flag) {
    const fs::path extension = fs::path(flag).extension();
    return flag.starts_with("-l") || flag.starts_with("-Wl,") ||
           (flag.starts_with("-L") && flag.size() > 2) ||
           (!flag.starts_with('-') &&
            (extension == ".a" || extension == ".o" || extension == ".so"));
}

std::vector<std::string> installed(const std::vector<std::string>& driver, bool asCpp,
                                   const LinkContext& context) {
    if (findProgram(driver[0], context.folder).empty()) {
        throw Error(fmt::format("this model needs a {} compiler, and '{}' is not installed",
                                asCpp ? "C++" : "C", driver[0]),
                    fmt::format("install one (on Debian: apt install {}), or name it in ${}",
                                asCpp ? "g++" : "gcc", asCpp ? "CXX" : "CC"));
    }
    return driver;
}

/// The driver is only the front of a compiler.
void dependOnTools(Builder& builder, const std::vector<std::string>& driver, bool asCpp) {
    const fs::path& folder = builder.context().folder;
    for (const char* tool : {asCpp ? "cc1plus" : "cc1", "as", "ld"}) {
        std::vector<std::string> command = driver;
        command.push_back(fmt::format("-print-prog-name={}", tool));
        const std::string name = builder.run(command, "the compiler");
        if (const fs::path file = findProgram(name.substr(0, name.find('\n')), folder);
            !file.empty()) {
            builder.dependOn(file);
        }
    }
}

void runLinker(const Compiler& compiler, Builder& builder, const std::vector<fs::path>& objects,
               bool asCpp, const std::vector<std::string>& options) {
    const fs::path rule = builder.scratch() / "rule";
    std::vector<std::string> words =
        installed(asCpp ? compiler.cpp : compiler.c, asCpp, builder.context());
    words.insert(words.end(), objects.begin(), objects.end());
    append(words, options);
    append(words, compiler.flags);
    append(words, {"-lm", "-Xlinker", "--dependency-file=" + rule.native()});
    builder.run(words, "the linker");
    dependOnLibraries(builder, rule, words);
}

/// A build of one object, which no model's folder has a part in.
Build cachedObject(const Compiler& compiler, const std::string& name, const LinkContext& context,
                   const std::function<fs::path(Builder&)>& source) {
    BuildKey key{compiler.toolKey(context)};
    key.words.push_back(name);
    return cachedBuild(key, context, [&](Builder& builder) {
        fs::rename(compiler.compile(builder, source(builder)), builder.folder() / "object.o");
    });
}

/// Compiled once for all models, and with none of their flags.
Build workerRuntime(Compiler compiler, const LinkContext& context) {
    compiler.flags = {"-O1", "-fPIC", "-std=gnu11"};
    const std::string text =
        fmt::format("{}{}{}{}", kWorkerHeader, kChannelHeader, kSwitchesHeader, kWorkerSource);
    return cachedObject(compiler, text, context, [](Builder& builder) {
        builder.write("scratch/retick_channel.h", kChannelHeader);
        return builder.write("scratch/worker.c", kWorkerSource);
    });
}

}  // namespace

bool isCpp(const fs::path& file) {
    constexpr std::string_view kExtensions[] = {".cpp", ".cc", ".cxx", ".c++", ".C",
                                                ".hpp", ".hh", ".hxx", ".CPP"};
    return std::find(std::begin(kExtensions), std::end(kExtensions), file.extension().native()) !=
           std::end(kExtensions);
}

Compiler::Compiler() : c(wordsOf("CC", "cc")), cpp(wordsOf("CXX", "c++")) {}

std::vector<std::string> Compiler::toolKey(const LinkContext& context) const {
    std::vector<std::string> words;
    for (const std::vector<std::string>* driver : {&c, &cpp}) {
        // In "ccache gcc", PATH decides on the second word too.
        for (const std::string& word : *driver) {
            words.push_back(findProgram(word, context.folder));
            // In "sh mycc", each folder has a script of its own.
            if (std::error_code error; fs::is_regular_file(context.folder / word, error)) {
                words.push_back(context.folder / word);
            }
        }
    }
    for (const std::vector<std::string>* list : {&c, &cpp, &flags}) {
        append(words, *list);
        words.emplace_back();
    }
    for (const char* variable : kVariables) {
        const char* value = std::getenv(variable);
        words.emplace_back(value != nullptr ? value : "");
    }
    return words;
}

std::vector<std::string> Compiler::key(const LinkContext& context) const {
    // Another retick may write another harness.
    struct stat self {};
    stat("/proc/self/exe", &self);
    std::vector<std::string> words = toolKey(context);
    words.push_back(context.folder);
    words.push_back(
        fmt::format("{} {}.{}", self.st_size, self.st_mtim.tv_sec, self.st_mtim.tv_nsec));
    return words;
}

std::vector<std::string> Compiler::command(Builder& builder, const fs::path& source) const {
    const bool asCpp = isCpp(source);
    std::vector<std::string> words = installed(asCpp ? cpp : c, asCpp, builder.context());
    const fs::path mark = builder.scratch() / (asCpp ? "uses-c++" : "uses-c");
    if (!fs::exists(mark)) {
        builder.write(mark, {});
        builder.write("scratch/retick_worker.h", kWorkerHeader);
        builder.write("scratch/retick_switches.h", kSwitchesHeader);
        dependOnTools(builder, words, asCpp);
    }
    append(words, {"-O2", "-I" + builder.scratch().native()});
    for (const std::string& flag : flags) {
        // A model in both languages has one list of flags.
        const bool isOtherStandard =
            flag.starts_with("-std=") && (flag.find("++") != std::string::npos) != asCpp;
        if (!isForLinker(flag) && !isOtherStandard) {
            words.push_back(flag);
        }
    }
    return words;
}

fs::path Compiler::compile(Builder& builder, const fs::path& source,
                           const std::vector<std::string>& moreFlags) const {
    fs::path object = builder.scratch() / source.filename().replace_extension(".o");
    for (int count = 2; fs::exists(object); ++count) {
        object = builder.scratch() / fmt::format("{}-{}.o", source.stem().native(), count);
    }
    const fs::path rule = builder.scratch() / "rule";
    const std::vector<std::string> compiler = command(builder, source);
    std::vector<std::string> words = compiler;
    append(words, ruleFlags(builder, compiler, isCpp(source), rule));
    append(words, moreFlags);
    append(words, {"-c", source, "-o", object});
    builder.run(words, "the compiler");
    dependOnHeaders(builder, prerequisitesOf(readSource(rule).text),
                    headerFolders(builder, compiler, isCpp(source)));
    return object;
}

Build Compiler::sharedObject(const fs::path& source, const LinkContext& context) const {
    return cachedObject(*this, source, context, [&](Builder&) { return source; });
}

void Compiler::link(Builder& builder, const std::vector<fs::path>& objects, bool asCpp) const {
    const Build runtime = workerRuntime(*this, builder.context());
    const fs::path own = builder.scratch() / "retick_worker.o";
    fs::copy_file(runtime.folder() / "object.o", own);
    runLinker(*this, builder, objects, asCpp,
              {own, "-o", builder.folder() / kProgramName, "-Wl,--wrap=main"});
}

Command workerCommand(const Build& build, const LinkContext& context) {
    return {.arguments = {build.folder() / kProgramName, RETICK_WORKER_OPTION, "0"},
            .folder = context.folder};
}

Build buildLibrary(const std::string& harness, const std::vector<fs::path>& sources,
                   Compiler compiler, const LinkContext& context) {
    compiler.flags.insert(compiler.flags.begin(), {"-fPIC", "-fno-semantic-interposition"});
    BuildKey key{compiler.key(context)};
    key.words.push_back(harness);
    key.words.insert(key.words.end(), sources.begin(), sources.end());
    return cachedBuild(key, context, [&](Builder& builder) {
        std::vector<fs::path> objects = {
            compiler.compile(builder, builder.write("harness.c", harness))};
        for (const fs::path& source : sources) {
            objects.push_back(compiler.compile(builder, source));
        }
        // Its own `read` or `index` must win over the C library's, and nothing may be missing.
        runLinker(compiler, builder, objects, std::any_of(sources.begin(), sources.end(), isCpp),
                  {"-shared", "-o", builder.folder() / kLibraryName, "-Wl,-Bsymbolic,-z,defs"});
    });
}

}  // namespace retick
