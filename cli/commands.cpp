// The table of commands, in the order of `retick --help`.
#include "cli/command.h"

namespace retick {

extern const CommandKind kCheckCommand;
extern const CommandKind kRecordCommand;
extern const CommandKind kAcceptCommand;
extern const CommandKind kDebugCommand;
extern const CommandKind kListCommand;
extern const CommandKind kInitCommand;
extern const CommandKind kConvertCommand;
extern const CommandKind kDiffCommand;
extern const CommandKind kCoverCommand;
extern const CommandKind kMutateCommand;
extern const CommandKind kGenerateCommand;
extern const CommandKind kCompareCommand;
extern const CommandKind kMergeCommand;
extern const CommandKind kCompletionCommand;
extern const CommandKind kManualCommand;

std::vector<const CommandKind*> commandKinds() {
    // clang-format off
    return {
        &kCheckCommand,
        &kRecordCommand,
        &kAcceptCommand,
        &kDebugCommand,
        &kListCommand,
        &kInitCommand,
        &kConvertCommand,
        &kDiffCommand,
        &kCoverCommand,
        &kMutateCommand,
        &kGenerateCommand,
        &kCompareCommand,
        &kMergeCommand,
        &kCompletionCommand,
        &kManualCommand,
    };
    // clang-format on
}

}  // namespace retick
