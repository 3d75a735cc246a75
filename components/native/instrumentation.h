// One build that holds every mutant of a native model, each behind a switch, and counts what runs.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "components/mutants.h"
#include "components/native/native_model.h"

namespace retick {

/// The bytes from `begin` up to `end`.
SourceSpan spanOf(const std::shared_ptr<const SourceText>& source, std::size_t begin,
                  std::size_t end);
/// For a mutant's description: on one line, in quotes, and cut if it is long.
std::string quoted(const SourceSpan& span);

/// Collects points and mutants, and the changes to the sources that they need. No change may add or
/// drop a line break.
class Instrumentation {
public:
    explicit Instrumentation(Builder& builder) : builder_(builder) {}

    /// Reads a file once. A relative path is taken from the schedule's folder.
    const std::shared_ptr<const SourceText>& source(const std::filesystem::path& file);
    /// Where the changed copy of a file or a folder goes. Relative includes lead to other copies.
    std::filesystem::path copyOf(const std::filesystem::path& path) const;
    /// Writes a file's copy.
    void writeCopy(const std::filesystem::path& file, std::string_view text) const;
    /// The compiler's flags that bring in retick_switches.h.
    std::vector<std::string> flags() const;

    std::uint32_t addPoint(CoveragePoint::Kind kind, const SourceSpan& span);
    /// Tells the number for RETICK_IS.
    std::uint32_t addMutant(Mutant mutant);

    /// The points of a test's branches, and the mutants that force it.
    struct Test {
        std::uint32_t holds;
        std::uint32_t fails;
        std::uint32_t forcedTrue;
        std::uint32_t forcedFalse;
    };
    Test addTest(const SourceSpan& span, const std::string& truth, const std::string& falsehood);

    /// What is wrapped first ends up outside.
    void wrap(const SourceSpan& span, std::string before, std::string after);
    void erase(const SourceSpan& span);

    /// Writes a changed copy of each source, behind the line that `heading` gives for it, and keeps
    /// the lists in the build.
    void write(const std::function<std::string(const SourceText&)>& heading) const;

private:
    struct Edit {
        std::uint32_t offset;
        /// Of the edits at one offset, the lower comes first.
        std::int64_t rank;
        std::string text;
        std::uint32_t erased = 0;
    };

    std::string changed(const SourceText& source) const;

    Builder& builder_;
    std::map<std::string, std::shared_ptr<const SourceText>> sources_;
    std::map<const SourceText*, std::vector<Edit>> edits_;
    std::vector<CoveragePoint> points_;
    std::vector<Mutant> mutants_;
};

/// A native model of whose sources `build` makes an instrumented worker.
class InstrumentableModel : public NativeModel, public Instrumentable {
public:
    InstrumentableModel(NativeProgram program, LinkContext context, std::function<Build()> build)
        : NativeModel(std::move(program), std::move(context)), build_(std::move(build)) {}

    std::unique_ptr<Instrumented> instrument() const override;

private:
    std::function<Build()> build_;
};

}  // namespace retick
