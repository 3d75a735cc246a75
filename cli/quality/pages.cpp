#include "cli/quality/pages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "cli/html/annotated_page.h"
#include "cli/quality/texts.h"

namespace retick::quality {
namespace {

/// The first line of it, without the blanks before.
std::string_view excerpt(std::string_view text) {
    constexpr std::size_t kLongest = 200;
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, std::min(text.find_first_of("\r\n"), kLongest));
}

void addError(std::vector<Figure>& figures, const std::string& error) {
    if (!error.empty()) {
        figures.insert(figures.begin(), {"error", error});
    }
}

AnnotatedFile annotate(const FileCoverage& file) {
    Totals totals;
    totals.add(file.points);
    AnnotatedFile annotated{file.source->file,
                            fmt::format("statements {}, branches {}", shareText(totals.shares[0]),
                                        shareText(totals.shares[1]))};
    for (const auto& [line, count] : file.lineCounts()) {
        annotated.notes.push_back({line, count > 0});
    }
    for (const PointCount& gap : file.gaps()) {
        const std::string_view text =
            std::string_view(file.source->text).substr(gap.offset, gap.length);
        annotated.notes.push_back(
            {gap.place.line, false, fmt::format("{}: {}", gap.lack(), excerpt(text))});
    }
    return annotated;
}

}  // namespace

std::string coveragePage(const Coverage& coverage) {
    std::vector<Figure> figures;
    for (const auto& [name, share] : sharesOf(coverage)) {
        figures.push_back({name, shareText(share)});
    }
    addError(figures, coverage.error);
    std::map<std::string, AnnotatedFile> byPath;
    for (const FileCoverage& file : coverage.files) {
        byPath[file.source->file] = annotate(file);
    }
    for (const ModelCoverage& model : coverage.models) {
        for (const std::string& gap : signalGaps(model)) {
            std::string& summary =
                byPath.try_emplace(model.model, AnnotatedFile{model.model}).first->second.summary;
            summary += (summary.empty() ? "" : "; ") + gap;
        }
    }
    std::vector<AnnotatedFile> files;
    files.reserve(byPath.size());
    for (auto& [path, file] : byPath) {
        files.push_back(std::move(file));
    }
    return annotatedPage("retick cover", figures, files);
}

std::string mutationPage(const Mutation& mutation) {
    const std::optional<double> score = mutation.score();
    std::vector<Figure> figures{{"score", score ? scoreText(*score) : "none"}};
    for (std::size_t status = 0; status < kStatusNames.size(); ++status) {
        if (const std::size_t count = mutation.count(static_cast<Status>(status)); count > 0) {
            figures.push_back({kStatusNames[status], std::to_string(count)});
        }
    }
    addError(figures, mutation.error);
    std::map<std::string, std::vector<const MutantResult*>> byPath;
    for (const MutantResult& mutant : mutation.mutants) {
        byPath[mutant.file].push_back(&mutant);
    }
    std::vector<AnnotatedFile> files;
    for (const auto& [path, mutants] : byPath) {
        AnnotatedFile& file = files.emplace_back(AnnotatedFile{path});
        std::size_t survivors = 0;
        for (const MutantResult* mutant : mutants) {
            if (mutant->status == Status::Survived) {
                ++survivors;
                file.notes.push_back({mutant->place.line, false,
                                      fmt::format("survived, {}: {}\n{}", survivalText(*mutant),
                                                  mutant->change, excerpt(mutant->after))});
            } else if (mutant->status == Status::Killed) {
                file.notes.push_back({mutant->place.line, true});
            }
        }
        file.summary =
            fmt::format("{} of {} survived", survivors, counted(mutants.size(), "mutant"));
    }
    return annotatedPage("retick mutate", figures, files);
}

}  // namespace retick::quality
