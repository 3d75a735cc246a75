// The reports of `mutate`, which `merge` makes too.
#pragma once

#include <string>
#include <vector>

#include "cli/quality/options.h"
#include "schedules/quality/mutate.h"

namespace retick::quality {

class MutationReport {
public:
    std::vector<Option> after(std::vector<Option> own);
    ReportFiles open() const;
    bool writesJson() const { return !json_.empty(); }
    /// Writes the files, prints the survivors and tells the exit code.
    int tell(const Mutation& mutation, ReportFiles& files) const;

private:
    std::string json_;
    std::string html_;
};

/// `reports` are the options that `merge` was given. Tells the exit code.
int mergeMutationFiles(const std::vector<std::string>& files, const std::vector<Option>& reports);

}  // namespace retick::quality
