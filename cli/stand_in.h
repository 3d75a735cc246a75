// Lets a command finish its work even if it is killed with SIGKILL.
#pragma once

namespace retick {

/// Returns in a new process with a session of its own. The one that the user started only stands
/// in for it: it passes signals on, and exits as that one does. If it is killed, that one gets
/// SIGTERM. Call it after `catchSignals`, and before any thread or child is started.
void goOnBehindStandIn();

}  // namespace retick
