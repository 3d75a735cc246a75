// Compiles and links the program of a worker with the user's C or C++ compiler.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "components/native/build_cache.h"
#include "components/process/process.h"

namespace retick {

/// Whether the name is that of a C++ source or header.
bool isCpp(const std::filesystem::path& file);

/// A string literal of C that holds any bytes.
std::string cString(std::string_view text);
/// A line that includes the file. Throws Error for a name that C cannot spell.
std::string includeLine(const std::filesystem::path& file);

/// Defines `name(retick_in, retick_out)`, which runs the statements on a tick's two records. Many
/// go into several functions, since an optimiser's time grows with the square of a function's
/// length.
std::string recordFunction(std::string_view name, const std::vector<std::string>& statements);

struct IncludeFolder {
    /// Such as "-I".
    std::string option;
    std::filesystem::path path;
};

/// The folders in which these flags make a compiler look for headers.
std::vector<IncludeFolder> includeFolders(const std::vector<std::string>& flags);
std::vector<std::filesystem::path> searchedFolders(const std::vector<std::string>& flags);

struct Compiler {
    /// $CC and $CXX, or else cc and c++.
    Compiler();

    std::vector<std::string> c;
    std::vector<std::string> cpp;
    /// For compiling and linking, behind retick's own -O2.
    std::vector<std::string> flags;

    /// What a BuildKey needs of the compilers, the flags and the environment.
    std::vector<std::string> toolKey(const LinkContext& context) const;
    /// The same with the schedule's folder and retick itself, for a build with a harness.
    std::vector<std::string> key(const LinkContext& context) const;
    /// The compiler for this file with its flags. "retick_worker.h" can be included.
    std::vector<std::string> command(Builder& builder, const std::filesystem::path& source) const;
    /// Tells the object file, which is in the scratch folder.
    std::filesystem::path compile(Builder& builder, const std::filesystem::path& source,
                                  const std::vector<std::string>& moreFlags = {}) const;
    /// Compiles a source that many models share, once. The build holds "object.o".
    Build sharedObject(const std::filesystem::path& source, const LinkContext& context) const;
    /// Links objects and libraries, one of which defines `retick_handle`, into the build's worker.
    /// A `main` among them is not run.
    void link(Builder& builder, const std::vector<std::filesystem::path>& objects,
              bool asCpp) const;
};

/// Runs the program that `Compiler::link` made. Keep the build for as long as it is used.
Command workerCommand(const Build& build, const LinkContext& context);

/// A whole cached build: `harness` is C that includes "retick_worker.h" and defines
/// `retick_handle`, and `sources` are compiled beside it.
Build buildWorker(const std::string& harness, const std::vector<std::filesystem::path>& sources,
                  const Compiler& compiler, const LinkContext& context);

inline constexpr std::string_view kLibraryName = "library.so";
/// The same for a shared library that a builtInWorker loads. The build holds `kLibraryName`.
Build buildLibrary(const std::string& harness, const std::vector<std::filesystem::path>& sources,
                   Compiler compiler, const LinkContext& context);

}  // namespace retick
