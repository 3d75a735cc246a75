// Laws of the language: both sides of each react alike, with random parts in random surroundings.
#include <fmt/format.h>

#include <array>

#include "components/esterel/library.h"
#include "components/esterel/lowering.h"
#include "components/links/random_inputs.h"
#include "components/reaction/model.h"
#include "tests/support/catch.h"
#include "tests/support/rig.h"

namespace retick::esterel {
namespace {

constexpr Tick kTicks = 24;
constexpr int kRounds = 40;
constexpr std::string_view kInterface =
    "input A, B, C; output X, Y, Z, V := 0 : combine integer with +; inputoutput L;";

/// Ends in "fault" if a tick has no reaction.
std::string behaviourOf(const std::string& program, std::uint64_t seed) {
    Library library({"main.strl", program});
    const Module& main = library.check("Main");
    const auto model = reaction::makeModel(lower(main, library.files()).program);
    return test::Rig(model->start(), kTicks, seed).run();
}

/// Makes statements that are always well formed, and mostly constructive.
class Writer {
public:
    explicit Writer(std::uint64_t seed) : random_(seed) {}

    /// `exits` tells whether it stands inside a trap E.
    std::string statement(int depth, bool exits) {
        if (depth == 0) {
            const std::string leaf =
                pick({"pause", "pause", "pause; emit X", "emit Y; pause", "emit X", "emit Y",
                      "emit Z", "emit L", "emit V(pre(?V) mod 7 + 1)", "await B", "sustain Z",
                      "present C then exit E end"});
            return exits || leaf.find("exit") == std::string::npos ? leaf : "nothing";
        }
        const std::string first = statement(depth - 1, exits);
        return around(first, depth - 1, exits);
    }

    std::string around(const std::string& inner, int depth, bool exits) {
        const std::string form =
            pick({"{0}; {1}", "{1}; {0}", "{0}; {1}", "{0} || {1}", "{0} || {1}",
                  "present {2} then {0} else {1} end", "loop {0} || pause end",
                  "loop signal L in {0}; pause; {1} end end", "abort {0} when [{2}] do {1} end",
                  "weak abort {0} when immediate [{2}]", "suspend {0} when [{2}]",
                  "loop {0} each 2 [{2}]"});
        const std::string other = statement(depth, exits);
        const std::string test = pick({"A", "B", "C", "A and not B", "pre(X)", "pre(L)", "L"});
        return "[" + fmt::format(fmt::runtime(form), inner, other, test) + "]";
    }

    std::string pick(std::initializer_list<std::string_view> choices) {
        return std::string(choices.begin()[random_() % choices.size()]);
    }

private:
    Random random_;
};

/// In both sides, {p}, {q} and {r} are statements, {m} is the body of module Sub, {s} is a test
/// that is settled when a tick starts, and {l} shows whether L is present.
struct Law {
    std::string_view left;
    std::string_view right;
};

struct Trial {
    std::array<std::string, 2> programs;
    std::array<std::string, 2> behaviours;
};

Trial attempt(const Law& law, std::uint64_t seed) {
    Trial trial;
    for (std::size_t side = 0; side < 2; ++side) {
        Writer writer(seed);
        const std::array parts = {writer.statement(2, true), writer.statement(1, true),
                                  writer.statement(1, true), writer.statement(2, false),
                                  writer.pick({"A", "[A and B]", "[not C]", "[pre(Y)]"})};
        std::string body =
            fmt::format(fmt::runtime(side == 0 ? law.left : law.right), fmt::arg("p", parts[0]),
                        fmt::arg("q", parts[1]), fmt::arg("r", parts[2]), fmt::arg("m", parts[3]),
                        fmt::arg("s", parts[4]), fmt::arg("l", "present L then emit V(10) end"));
        body = writer.around(fmt::format("[[{}]; emit V(100)]", body), 1, true);
        trial.programs[side] = fmt::format(
            "module Sub: {0} {1} end module\nmodule Main: {0}\n"
            "loop trap E in {2} handle E do emit V(1000) end || pause end\nend module\n",
            kInterface, parts[3], body);
        trial.behaviours[side] = behaviourOf(trial.programs[side], seed);
    }
    return trial;
}

void checkLaws(std::initializer_list<Law> laws) {
    for (const Law& law : laws) {
        CAPTURE(law.left, law.right);
        int complete = 0;
        for (int seed = 0; seed < kRounds; ++seed) {
            const Trial trial = attempt(law, seed);
            CAPTURE(seed, trial.programs[0], trial.programs[1]);
            REQUIRE(trial.behaviours[0] == trial.behaviours[1]);
            complete += trial.behaviours[0].ends_with("fault") ? 0 : 1;
        }
        CHECK(complete > kRounds / 2);
    }
}

TEST_CASE("Esterel's kernel statements keep their algebraic laws", "[esterel][laws]") {
    checkLaws({
        {"{p} || {q}", "{q} || {p}"},
        {"[{p} || {q}] || {r}", "{p} || [{q} || {r}]"},
        {"[{p}; {q}]; {r}", "{p}; [{q}; {r}]"},
        {"nothing; {p} || nothing", "{p}"},
        {"present {s} then {p} else {q} end", "present not {s} then {q} else {p} end"},
        {"present {s} then {p} else {q} end; {r}", "present {s} then {p}; {r} else {q}; {r} end"},
        {"trap T in {p}; exit T; {q} end", "{p}"},
        {"trap T in trap U in exit T || exit U end; {q} end; {p}", "{p}"},
        {"suspend suspend {p} when {s} when B", "suspend {p} when [{s} or B]"},
        {"run Sub", "{m}"},
        {"run Sub || run Sub", "{m} || {m}"},
    });
}

TEST_CASE("each round of an Esterel loop has signals of its own", "[esterel][laws]") {
    checkLaws({
        {"loop signal L in {l}; {p}; pause; {q} end end",
         "loop signal L in {l}; {p}; pause; {q} end; signal L in {l}; {p}; pause; {q} end end"},
        {"loop signal L in {l}; {p} || pause; emit L end end",
         "signal L in {l}; {p} || pause; emit L end; loop signal L in {l}; {p} || pause; emit L "
         "end end"},
        {"loop trap T in loop signal L in {l}; {p} || pause end end || await {s}; exit T end end",
         "loop trap T in loop signal L in {l}; {p} || pause end; signal L in {l}; {p} || pause end "
         "end "
         "|| await {s}; exit T end end"},
    });
}

TEST_CASE("Esterel's derived statements equal their expansions", "[esterel][laws]") {
    checkLaws({
        {"abort halt when {s}", "abort loop pause end when {s}"},
        {"await {s}", "trap T in loop pause; present {s} then exit T end end end"},
        {"await immediate {s}", "present {s} else await {s} end"},
        {"await 3 {s}", "await {s}; await {s}; await {s}"},
        {"abort {p} when {s}", "trap T in suspend {p} when {s}; exit T || await {s}; exit T end"},
        {"abort {p} when immediate {s} do {q} end",
         "present {s} then {q} else abort {p} when {s} do {q} end end"},
        {"weak abort {p} when {s}", "trap T in {p}; exit T || await {s}; exit T end"},
        {"weak abort {p} when 2 {s} do {q} end",
         "trap T, U in {p}; exit T || await 2 {s}; exit U handle U do {q} end"},
        {"abort {p} when case {s} do {q} case B do {r} end",
         "abort {p} when [{s} or B] do present {s} then {q} else {r} end end"},
        {"suspend {p} when immediate {s}", "await immediate [not {s}]; suspend {p} when {s}"},
        {"loop {p} each {s}", "loop abort {p}; halt when {s} end"},
        {"every immediate {s} do {p} end", "await immediate {s}; loop {p} each {s}"},
        {"repeat 3 times {p} || pause end", "[{p} || pause]; [{p} || pause]; [{p} || pause]"},
        {"do {p} watching {s} timeout {q} end", "abort {p} when {s} do {q} end"},
        {"do {p} upto {s}", "abort {p}; halt when {s}"},
        {"signal S in every A do emit S end || loop present pre(S) then {p} end; pause end end",
         "signal S in every A do emit S end || signal P in "
         "loop present S then pause; emit P else pause end end || "
         "loop present P then {p} end; pause end end end"},
    });
}

TEST_CASE("the trials of Esterel's laws refute false ones", "[esterel][laws]") {
    for (const Law& law : std::initializer_list<Law>{
             {"abort {p} when {s}", "weak abort {p} when {s}"},
             {"{p}; {q}", "{p} || {q}"},
             {"loop signal L in {l}; {p} || pause; emit L end end",
              "signal L in loop {l}; {p} || pause; emit L end end"},
         }) {
        int refuted = 0;
        for (int seed = 0; seed < kRounds; ++seed) {
            const Trial trial = attempt(law, seed);
            refuted += trial.behaviours[0] != trial.behaviours[1] ? 1 : 0;
        }
        CAPTURE(law.left);
        CHECK(refuted > 1);
    }
}

}  // namespace
}  // namespace retick::esterel
