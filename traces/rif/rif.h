// The parts of the RIF format. rif_reader.cpp has its grammar.
#pragma once

#include "traces/format.h"

namespace retick {

extern const Format kRifFormat;

std::unique_ptr<TraceWriter> writeRif(ByteSink& sink, const Layout& layout);

}  // namespace retick
