// Coverage and survivors on the source, as HTML pages.
#pragma once

#include <string>

#include "schedules/quality/cover.h"
#include "schedules/quality/mutate.h"

namespace retick::quality {

std::string coveragePage(const Coverage& coverage);
std::string mutationPage(const Mutation& mutation);

}  // namespace retick::quality
