// Coverage and mutants in words. All of it is safe to print on a terminal.
#pragma once

#include <string>

#include "schedules/quality/cover.h"
#include "schedules/quality/mutate.h"
#include "schedules/results/failure_text.h"

namespace retick::quality {

/// Each line with its count, and the gaps underlined. Unless `isWhole`, only the lines with gaps.
std::string annotatedSource(const FileCoverage& file, bool isWhole, const Palette& palette);
/// Such as "inputs never varied: A, B", one for each kind of gap that the model has.
std::vector<std::string> signalGaps(const ModelCoverage& model);
/// "3 of 4 (75%)". Only all of them make 100%.
std::string shareText(const Totals::Share& share);
/// Of the source and of the signals, each with its name. Those with nothing in them are left out.
std::vector<std::pair<const char*, Totals::Share>> sharesOf(const Coverage& coverage);
std::string coverageSummary(const Coverage& coverage, const Palette& palette);

/// "not reached", or "reached without effect".
const char* survivalText(const MutantResult& mutant);
/// The place and the change, and the line as it is and as it would be.
std::string mutantText(const MutantResult& mutant, std::string_view remark, const Palette& palette);
/// Rounded down, so that only a full score reads 100%.
std::string scoreText(double score);
std::string mutationSummary(const Mutation& mutation, const Palette& palette);
/// The survivors, the summary and any errors.
std::string mutationText(const Mutation& mutation, const Palette& palette);

}  // namespace retick::quality
