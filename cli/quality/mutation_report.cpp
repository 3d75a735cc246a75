#include "cli/quality/mutation_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/quality/pages.h"
#include "cli/quality/texts.h"

namespace retick::quality {

std::vector<Option> MutationReport::after(std::vector<Option> own) {
    own.push_back({"--json", "FILE", "Write every mutant as JSON; - is standard output", &json_});
    own.push_back({"--html", "FILE", "Write the survivors on the source, as one page", &html_});
    return own;
}

ReportFiles MutationReport::open() const {
    return ReportFiles({json_, html_});
}

int MutationReport::tell(const Mutation& mutation, ReportFiles& files) const {
    files.write(json_, [&] { return mutationJson(mutation); });
    files.write(html_, [&] { return mutationPage(mutation); });
    print(mutationText(mutation, paletteFor(files.console())), files.console());
    return mutation.exitCode();
}

int mergeMutationFiles(const std::vector<std::string>& files, const std::vector<Option>& reports) {
    MutationReport report;
    const std::vector<Option> known = report.after({});
    for (const Option& given : reports) {
        const auto* const* value = std::get_if<std::string*>(&given.target);
        if (value == nullptr || (*value)->empty()) {
            continue;
        }
        const auto own = std::find_if(known.begin(), known.end(), [&](const Option& each) {
            return each.names == given.names;
        });
        if (own == known.end()) {
            throw Error(
                fmt::format("{} is for results of 'retick check', and these are of 'retick mutate'",
                            given.names));
        }
        *std::get<std::string*>(own->target) = **value;
    }
    std::vector<std::pair<std::string, Mutation>> parts;
    parts.reserve(files.size());
    for (const std::string& file : files) {
        parts.emplace_back(file, readMutation(file));
    }
    const Mutation whole = mergeMutations(std::move(parts));
    ReportFiles opened = report.open();
    return report.tell(whole, opened);
}

}  // namespace retick::quality
