// ESO, the format of KIELER and Esterel, and ESI, which is ESO without outputs.
#pragma once

#include "traces/format.h"

namespace retick {

extern const Format kEsoFormat;
extern const Format kEsiFormat;

std::unique_ptr<FileReader> readEso(ByteSource source, TraceTarget& target,
                                    const ReadOptions& options);

/// A name as ESO spells it: bare if it can be, or else in quotes.
std::string esoName(std::string_view name);
/// See FileReader::amendTick.
std::string amendEsoTick(std::string_view text, std::span<const Correction> corrections);

}  // namespace retick
