// The table of commands, in the order of `retick --help`.
#include "cli/command.h"

namespace retick {

extern const CommandKind kCheckCommand;
extern const CommandKind kRecordCommand;
extern const CommandKind kListCommand;
extern const CommandKind kInitCommand;
extern const CommandKind kMergeCommand;

std::vector<const CommandKind*> commandKinds() {
    // clang-format off
    return {
        &kCheckCommand,
        &kRecordCommand,
        &kListCommand,
        &kInitCommand,
        &kMergeCommand,
    };
    // clang-format on
}

}  // namespace retick
