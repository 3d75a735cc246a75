// The build's file "instrumentation" holds the sources, the points and the mutants, each list
// behind its length. A span names its source by number.
#include "components/native/instrumentation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <tuple>

#include "components/native/compiler.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFileName = "instrumentation";

std::size_t readNumber(std::istream& text) {
    std::size_t number = 0;
    text >> number;
    return number;
}

std::vector<std::uint32_t> readNumbers(std::istream& text) {
    std::vector<std::uint32_t> numbers(readNumber(text));
    std::generate(numbers.begin(), numbers.end(), [&] { return readNumber(text); });
    return numbers;
}

class NativeInstrumented : public Instrumented {
public:
    NativeInstrumented(const NativeProgram& program, const LinkContext& context)
        : model_(program, context) {
        std::istringstream text(program.build.read(kFileName));
        std::vector<std::shared_ptr<const SourceText>> sources(readNumber(text));
        for (std::shared_ptr<const SourceText>& source : sources) {
            SourceText read;
            text >> std::quoted(read.file) >> std::quoted(read.text);
            read.file = displayPath(read.file);
            source = std::make_shared<const SourceText>(std::move(read));
        }
        const auto readSpan = [&] {
            SourceSpan span{sources.at(readNumber(text))};
            text >> span.offset >> span.length;
            return span;
        };
        points_.resize(readNumber(text));
        for (CoveragePoint& point : points_) {
            point = {static_cast<CoveragePoint::Kind>(readNumber(text)), readSpan()};
        }
        mutants_.resize(readNumber(text));
        for (Mutant& mutant : mutants_) {
            mutant.span = readSpan();
            text >> std::quoted(mutant.replacement) >> std::quoted(mutant.change);
            mutant.points = readNumbers(text);
            mutant.triggers = readNumbers(text);
        }
    }

    const std::vector<CoveragePoint>& points() const override { return points_; }
    const std::vector<Mutant>& mutants() const override { return mutants_; }
    std::unique_ptr<Probe> startProbe() const override { return model_.startProbe(points_.size()); }
    std::unique_ptr<Component> startMutant(std::size_t index) const override {
        return model_.startMutant(index + 1);
    }

private:
    NativeModel model_;
    std::vector<CoveragePoint> points_;
    std::vector<Mutant> mutants_;
};

}  // namespace

SourceSpan spanOf(const std::shared_ptr<const SourceText>& source, std::size_t begin,
                  std::size_t end) {
    return {source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)};
}

std::string quoted(const SourceSpan& span) {
    constexpr std::size_t kLongest = 40;
    std::istringstream words(
        span.source->text.substr(span.offset, std::min<std::size_t>(span.length, 8 * kLongest)));
    std::string text;
    for (std::string word; words >> word;) {
        if (!text.empty() && text.size() + word.size() > kLongest) {
            return fmt::format("'{} ...'", text);
        }
        text += (text.empty() ? "" : " ") + word;
    }
    return fmt::format("'{}'", text);
}

const std::shared_ptr<const SourceText>& Instrumentation::source(const fs::path& file) {
    const fs::path path = (builder_.context().folder / file).lexically_normal();
    std::shared_ptr<const SourceText>& source = sources_[path];
    if (!source) {
        builder_.dependOn(path);
        source = std::make_shared<const SourceText>(SourceText{path, readSource(path).text});
    }
    return source;
}

fs::path Instrumentation::copyOf(const fs::path& path) const {
    return builder_.scratch() / "copy" /
           (builder_.context().folder / path).lexically_normal().relative_path();
}

void Instrumentation::writeCopy(const fs::path& file, std::string_view text) const {
    fs::create_directories(copyOf(file).parent_path());
    builder_.write(copyOf(file), text);
}

std::vector<std::string> Instrumentation::flags() const {
    return {"-w", "-include", builder_.scratch() / "retick_switches.h"};
}

std::uint32_t Instrumentation::addPoint(CoveragePoint::Kind kind, const SourceSpan& span) {
    if (points_.size() == kWorkerCounters) {
        throw Error(fmt::format("the model has more than {} statements and branches to count",
                                kWorkerCounters));
    }
    points_.push_back({kind, span});
    return points_.size() - 1;
}

std::uint32_t Instrumentation::addMutant(Mutant mutant) {
    mutants_.push_back(std::move(mutant));
    return mutants_.size();
}

Instrumentation::Test Instrumentation::addTest(const SourceSpan& span, const std::string& truth,
                                               const std::string& falsehood) {
    const std::uint32_t holds = addPoint(CoveragePoint::Kind::TestHolds, span);
    const std::uint32_t fails = addPoint(CoveragePoint::Kind::TestFails, span);
    return {holds, fails, addMutant({span, truth, "force the test true", {holds, fails}}),
            addMutant({span, falsehood, "force the test false", {holds, fails}})};
}

void Instrumentation::wrap(const SourceSpan& span, std::string before, std::string after) {
    std::vector<Edit>& edits = edits_[span.source.get()];
    const auto rank = static_cast<std::int64_t>(edits.size()) + 1;
    edits.push_back({span.offset, rank, std::move(before)});
    edits.push_back({span.offset + span.length, -rank, std::move(after)});
}

void Instrumentation::erase(const SourceSpan& span) {
    edits_[span.source.get()].push_back({span.offset, 0, {}, span.length});
}

std::string Instrumentation::changed(const SourceText& source) const {
    const auto found = edits_.find(&source);
    std::vector<Edit> edits = found == edits_.end() ? std::vector<Edit>() : found->second;
    std::sort(edits.begin(), edits.end(), [](const Edit& left, const Edit& right) {
        return std::tie(left.offset, left.rank) < std::tie(right.offset, right.rank);
    });
    std::string text;
    std::size_t next = 0;
    for (const Edit& edit : edits) {
        text.append(source.text, next, edit.offset - next).append(edit.text);
        next = edit.offset + edit.erased;
    }
    return text.append(source.text, next);
}

void Instrumentation::write(const std::function<std::string(const SourceText&)>& heading) const {
    std::ostringstream text;
    std::map<const SourceText*, std::size_t> numbers;
    text << edits_.size() << '\n';
    for (const auto& [file, source] : sources_) {
        writeCopy(file, heading(*source) + changed(*source));
        if (edits_.contains(source.get())) {
            numbers.emplace(source.get(), numbers.size());
            text << std::quoted(file) << ' ' << std::quoted(source->text) << '\n';
        }
    }
    const auto spanText = [&](const SourceSpan& span) {
        return fmt::format("{} {} {}", numbers.at(span.source.get()), span.offset, span.length);
    };
    text << points_.size() << '\n';
    for (const CoveragePoint& point : points_) {
        text << static_cast<int>(point.kind) << ' ' << spanText(point.span) << '\n';
    }
    text << mutants_.size() << '\n';
    for (const Mutant& mutant : mutants_) {
        text << spanText(mutant.span) << ' ' << std::quoted(mutant.replacement) << ' '
             << std::quoted(mutant.change)
             << fmt::format(" {} {} {} {}\n", mutant.points.size(), fmt::join(mutant.points, " "),
                            mutant.triggers.size(), fmt::join(mutant.triggers, " "));
    }
    builder_.write(kFileName, text.view());
}

std::unique_ptr<Instrumented> InstrumentableModel::instrument() const {
    NativeProgram instrumented = program();
    instrumented.build = build_();
    instrumented.command = workerCommand(instrumented.build, context());
    return std::make_unique<NativeInstrumented>(instrumented, context());
}

}  // namespace retick
