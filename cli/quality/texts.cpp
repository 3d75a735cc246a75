#include "cli/quality/texts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "schedules/quality/source_lines.h"

namespace retick::quality {
namespace {

constexpr std::size_t kLongestLine = 400;

std::string shown(std::string_view line) {
    std::string text(line.substr(0, kLongestLine));
    std::replace(text.begin(), text.end(), '\t', ' ');
    return printable(text) + (line.size() > kLongestLine ? "..." : "");
}

std::size_t widthOf(std::string_view text) {
    const std::string drawn = shown(text);
    return std::count_if(drawn.begin(), drawn.end(),
                         [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string trimmed(std::string text) {
    return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace

std::string annotatedSource(const FileCoverage& file, bool isWhole, const Palette& palette) {
    const SourceLines lines(file.source->text);
    const std::map<std::uint32_t, std::uint64_t> counts = file.lineCounts();
    const std::vector<PointCount> gaps = file.gaps();
    std::string text;
    auto gap = gaps.begin();
    for (std::uint32_t number = 1; number <= lines.count(); ++number) {
        if (!isWhole && (gap == gaps.end() || gap->place.line != number)) {
            continue;
        }
        const std::string_view line = lines.line(number);
        const auto count = counts.find(number);
        const std::string label = count == counts.end() ? std::string(9, ' ')
                                  : count->second == 0  ? palette.bad("    #####")
                                                        : fmt::format("{:9}", count->second);
        text += trimmed(fmt::format("{} {} {}", label, palette.faint(fmt::format("{:4} |", number)),
                                    shown(line))) +
                "\n";
        for (; gap != gaps.end() && gap->place.line == number; ++gap) {
            const std::size_t start = std::min<std::size_t>(gap->place.column - 1, line.size());
            const std::string marks(
                std::max<std::size_t>(widthOf(line.substr(start, gap->length)), 1), '^');
            text +=
                fmt::format("{:14} {} {:{}}{}\n", "", palette.faint("|"), "",
                            widthOf(line.substr(0, start)), palette.bad(marks + " " + gap->lack()));
        }
    }
    return text.empty() ? text : fmt::format("{}\n{}\n", printable(file.source->file), text);
}

std::vector<std::string> signalGaps(const ModelCoverage& model) {
    std::array<std::vector<std::string>, 3> names;
    for (const SignalUse& use : model.signals) {
        if (!use.varies) {
            names[use.isInput ? 0 : 1].push_back(printable(use.name));
        }
        if (!use.isInput && !use.isCompared) {
            names[2].push_back(printable(use.name));
        }
    }
    constexpr std::array kLabels = {"inputs never varied", "outputs never seen to change",
                                    "outputs never compared"};
    std::vector<std::string> gaps;
    for (std::size_t kind = 0; kind < names.size(); ++kind) {
        if (!names[kind].empty()) {
            gaps.push_back(fmt::format("{}: {}", kLabels[kind], fmt::join(names[kind], ", ")));
        }
    }
    return gaps;
}

std::string shareText(const Totals::Share& share) {
    return share.total == 0 ? "none"
                            : fmt::format("{} of {} ({}%)", share.reached, share.total,
                                          100 * share.reached / share.total);
}

std::vector<std::pair<const char*, Totals::Share>> sharesOf(const Coverage& coverage) {
    Totals::Share varied;
    Totals::Share changed;
    Totals::Share compared;
    for (const ModelCoverage& model : coverage.models) {
        for (const SignalUse& use : model.signals) {
            (use.isInput ? varied : changed).add(use.varies);
            if (!use.isInput) {
                compared.add(use.isCompared);
            }
        }
    }
    const Totals totals = coverage.totals();
    std::vector<std::pair<const char*, Totals::Share>> shares;
    shares.reserve(totals.shares.size() + 3);
    for (const Totals::Share& share : totals.shares) {
        shares.emplace_back(Totals::kNames.at(shares.size()), share);
    }
    shares.insert(
        shares.end(),
        {{"inputs varied", varied}, {"outputs changed", changed}, {"outputs compared", compared}});
    std::erase_if(shares, [](const auto& named) { return named.second.total == 0; });
    return shares;
}

std::string coverageSummary(const Coverage& coverage, const Palette& palette) {
    std::string text;
    std::size_t closed = 0;
    for (const ModelCoverage& model : coverage.models) {
        for (const std::string& gap : signalGaps(model)) {
            text += fmt::format(
                "{}{}: {}\n", printable(model.model),
                model.implementation.empty() ? "" : " [" + printable(model.implementation) + "]",
                gap);
        }
        closed += model.isInstrumented ? 0 : 1;
    }
    text += text.empty() ? "" : "\n";
    for (const auto& [name, share] : sharesOf(coverage)) {
        text += fmt::format("{:17}{}\n", name,
                            share.reached == share.total ? palette.good(shareText(share))
                                                         : palette.notable(shareText(share)));
    }
    if (closed > 0) {
        text += fmt::format("For {}, retick sees the signals but not the source.\n",
                            counted(closed, "model"));
    }
    return text;
}

const char* survivalText(const MutantResult& mutant) {
    return mutant.isReached ? "reached without effect" : "not reached";
}

std::string mutantText(const MutantResult& mutant, std::string_view remark,
                       const Palette& palette) {
    const std::size_t indent =
        std::min(mutant.before.find_first_not_of(" \t"), mutant.after.find_first_not_of(" \t"));
    const auto line = [&](char sign, const std::string& text) {
        return trimmed(
            fmt::format("    {} {}", sign,
                        shown(std::string_view(text).substr(std::min(indent, text.size())))));
    };
    const std::string owner =
        mutant.model == mutant.file && mutant.implementation.empty()
            ? ""
            : trimmed(fmt::format(" (in {} {}", mutant.model, mutant.implementation)) + ")";
    return fmt::format("{}:{}:{}: {}: {}{}\n{}\n{}\n", printable(mutant.file), mutant.place.line,
                       mutant.place.column, palette.notable(remark), printable(mutant.change),
                       printable(owner), palette.faint(line('-', mutant.before)),
                       line('+', mutant.after));
}

std::string scoreText(double score) {
    return fmt::format("{}%", std::floor(score * 10 + 1e-9) / 10);
}

std::string mutationSummary(const Mutation& mutation, const Palette& palette) {
    const std::size_t survived = mutation.count(Status::Survived);
    const std::string survivors = fmt::format("{} survived", survived);
    std::string text = fmt::format("{}: {} killed, {}", counted(mutation.mutants.size(), "mutant"),
                                   mutation.count(Status::Killed),
                                   survived > 0 ? palette.notable(survivors) : survivors);
    constexpr std::pair<Status, const char*> kApart[] = {{Status::Equivalent, "equivalent"},
                                                         {Status::Invalid, "invalid"},
                                                         {Status::Error, "with an error"},
                                                         {Status::Endless, "with an endless tick"},
                                                         {Status::Untested, "not tested"}};
    for (const auto& [status, name] : kApart) {
        if (const std::size_t count = mutation.count(status); count > 0) {
            text += fmt::format(", {} {}", count, name);
        }
    }
    if (const std::optional<double> score = mutation.score()) {
        text += "; score " + scoreText(*score);
    }
    return text + "\n";
}

std::string mutationText(const Mutation& mutation, const Palette& palette) {
    std::string text;
    for (const MutantResult& mutant : mutation.mutants) {
        if (mutant.status == Status::Survived) {
            text += mutantText(mutant, fmt::format("survived, {}", survivalText(mutant)), palette);
        }
    }
    text += text.empty() ? "" : "\n";
    for (const Diagnostic& fault : mutation.faults) {
        text += fault.render();
    }
    if (const std::vector<std::string>& closed = mutation.closedModels; !closed.empty()) {
        text += fmt::format(
            "Not mutated, since retick cannot look into the source: {}{}\n", printable(closed[0]),
            closed.size() > 1 ? fmt::format(" and {} more", closed.size() - 1) : "");
    }
    if (!mutation.mutants.empty() || mutation.error.empty()) {
        text += mutationSummary(mutation, palette);
    }
    if (!mutation.error.empty()) {
        text += fmt::format("{} {}\n", palette.bad("error:"), printable(mutation.error));
    } else if (mutation.missesMinScore()) {
        text += palette.bad(fmt::format("The score is below --min-score {}.",
                                        mutation.minScore.value_or(0))) +
                "\n";
    } else if (mutation.minScore && mutation.shard && mutation.shard->shard.count > 1) {
        text += "This is one shard: 'retick merge' applies --min-score to all of them together.\n";
    }
    return text;
}

}  // namespace retick::quality
