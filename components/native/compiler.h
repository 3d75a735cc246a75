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

inline constexpr std::string_view kLibraryName = "library.so";
/// A cached build of a shared library that a builtInWorker loads, from the C in `harness` and from
/// `sources`. The build holds `kLibraryName`.
Build buildLibrary(const std::string& harness, const std::vector<std::filesystem::path>& sources,
                   Compiler compiler, const LinkContext& context);

}  // namespace retick
