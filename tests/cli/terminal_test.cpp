// What needs a terminal or a second process: the debugger's prompt, and check --watch.
#include <fmt/format.h>

#include "schedules/results/failure_text.h"
#include "tests/support/catch.h"
#include "tests/support/processes.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

/// A shell in a tmux of its own, with the lamp that stops fading in too early.
class Terminal : public Sandbox {
public:
    Terminal() {
        copy("examples/wrong/lamp.s", "lamp.s");
        copy("examples/wrong/lamp.eso", "lamp.eso");
        tmux({"new-session", "-d", "-x", "120", "-y", "300", "env PS1='shell> ' bash --norc"});
        awaits("shell>");
    }
    ~Terminal() { tmux({"kill-server"}); }

    /// Keys by tmux's names, or else text. Then waits for one more `answer` on the screen.
    void type(std::vector<std::string> keys, const std::string& answer) const {
        const std::size_t before = count(answer);
        keys.insert(keys.begin(), "send-keys");
        tmux(keys);
        awaits(answer, before);
    }
    void enter(const std::string& line, const std::string& answer) const {
        type({line, "Enter"}, answer);
    }
    /// For a command that changes a file from outside.
    void meanwhile(const std::string& command, const std::string& answer) const {
        const std::size_t before = count(answer);
        REQUIRE(run(command).status == 0);
        awaits(answer, before);
    }
    void awaits(const std::string& text, std::size_t before = 0) const {
        const bool isShown = becomesTrue([&] { return count(text) > before; });
        INFO("waiting for '" << text << "' in:\n" << screen());
        REQUIRE(isShown);
    }
    std::size_t count(const std::string& text) const {
        const std::string all = screen();
        std::size_t found = 0;
        for (std::size_t at = 0; (at = all.find(text, at)) != std::string::npos; ++at) {
            ++found;
        }
        return found;
    }

private:
    std::string screen() const { return tmux({"capture-pane", "-p"}); }
    std::string tmux(const std::vector<std::string>& words) const {
        return run("tmux -f /dev/null -S ../tmux.socket " + shellCommand(words)).out;
    }
};

}  // namespace

TEST_CASE("the debugger's prompt completes, remembers, and asks before losing ticks",
          "[terminal]") {
    if (!available("tmux")) {
        return;
    }
    const Terminal terminal;
    terminal.enter("retick debug lamp.s; echo status $?", "(retick)");
    terminal.type({"pr", "Tab", "GL", "Tab", "Enter"}, "output GLOW(2), expected GLOW(3)");
    terminal.type({"Up", "Enter"}, "output GLOW(2), expected GLOW(3)");
    terminal.type({"set O", "Tab"}, "OFF  ON");
    terminal.type({"C-c"}, "(retick)");
    terminal.enter("goto 6", "tick 6: OFF");
    terminal.enter("run 20", "tick 9 (beyond the trace)");
    terminal.type({"C-c"}, "(retick)");
    terminal.enter("set ON", "the next step has ON");
    terminal.enter("step", "(set by hand)");
    terminal.enter("quit", "1 tick set by hand and not saved. Quit anyway?");
    terminal.enter("n", "(retick)");
    terminal.enter("save", "as trace 2 of lamp.eso");
    terminal.awaits("of lamp.eso\n(retick)");
    terminal.type({"C-d"}, "status 0");
}

TEST_CASE("the debugger asks before losing ticks while its output is piped", "[terminal]") {
    if (!available("tmux")) {
        return;
    }
    const Terminal terminal;
    terminal.enter("retick debug lamp.s > log", "(retick)");
    terminal.enter("set ON", "(retick)");
    terminal.enter("step", "(retick)");
    terminal.type({"C-d"}, "Quit anyway?");
    terminal.enter("y", "shell>");
    CHECK_THAT(terminal.read("log"), contains("(set by hand)"));
}

TEST_CASE("a watch checks again just what a saved file bears on", "[terminal]") {
    if (!available("tmux")) {
        return;
    }
    const Terminal terminal;
    terminal.copy("examples/lamp", "good");
    terminal.enter("retick check --watch --json all.json; echo status $?",
                   "2 models; not passing: lamp.s");

    terminal.meanwhile("touch good/lamp.eso", "not passing: lamp.s");
    CHECK(terminal.count("changed: good/lamp.eso\n2 passed") == 1);
    CHECK_THAT(terminal.read("all.json"), contains(R"("cases":4,"pass":3,"fail":1)"));

    terminal.meanwhile("echo '{' > good/retick.json", "not passing: good/");
    terminal.meanwhile("rm good/retick.json", "not passing: lamp.s");
    terminal.meanwhile("cp -r good ../new && mv ../new .", "watching 3 models");
    terminal.meanwhile("sed -i 's/GLOW(1)/GLOW(0)/' new/lamp.s", "not passing: lamp.s, new/lamp.s");
    CHECK(terminal.count("FAIL  lamp.s") == 1);
    terminal.meanwhile("rm -r new; cp good/lamp.s .", "watching 2 models; Ctrl-C");
    terminal.type({"C-c"}, "status 0");
}

}  // namespace retick::test
