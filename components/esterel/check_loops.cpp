// Finds loops whose body may end in the tick in which it starts. As in Esterel v5, every test may
// go either way unless `tick` decides it, and code that cannot be reached is not judged.
#include <algorithm>
#include <limits>

#include "components/esterel/checker.h"

namespace retick::esterel {
namespace {

/// How a statement leaves a tick. Among parallel branches the highest code wins.
using Code = std::uint32_t;
constexpr Code kEnds = 0;
constexpr Code kPauses = 1;
/// Inner traps count down from here.
constexpr Code kOutermostExit = std::numeric_limits<Code>::max();

class Codes {
public:
    Codes() = default;
    explicit Codes(Code code) : sorted_{code} {}

    bool has(Code code) const { return std::binary_search(sorted_.begin(), sorted_.end(), code); }

    /// Tells whether it was there.
    bool remove(Code code) { return std::erase(sorted_, code) != 0; }

    void add(Code code) {
        if (!has(code)) {
            sorted_.insert(std::upper_bound(sorted_.begin(), sorted_.end(), code), code);
        }
    }

    void add(const Codes& other) {
        for (const Code code : other.sorted_) {
            add(code);
        }
    }

    /// Becomes the maxima of one of its codes and one of the other's.
    void join(const Codes& other) {
        if (sorted_.empty() || other.sorted_.empty()) {
            sorted_.clear();
            return;
        }
        const Code floor = std::max(sorted_.front(), other.sorted_.front());
        add(other);
        std::erase_if(sorted_, [floor](Code code) { return code < floor; });
    }

private:
    std::vector<Code> sorted_;
};

/// The codes of a statement in the tick in which it starts, and in later ones.
struct Completion {
    Codes first{};
    Codes later{};

    static Completion ending() { return {Codes(kEnds)}; }
    static Completion halting() { return {Codes(kPauses), Codes(kPauses)}; }

    bool has(Code code) const { return first.has(code) || later.has(code); }

    /// Adds a continuation that may start in the first tick, or in a later one.
    void add(const Completion& next, bool startsFirst, bool startsLater) {
        if (startsFirst) {
            first.add(next.first);
        }
        if (startsLater) {
            later.add(next.first);
        }
        if (startsFirst || startsLater) {
            later.add(next.later);
        }
    }

    /// Goes on with `next` where it had `code`.
    void follow(Code code, const Completion& next) {
        const bool startsFirst = first.remove(code);
        add(next, startsFirst, later.remove(code));
    }

    void join(Completion branch) {
        for (Completion* each : {this, &branch}) {
            if (each->first.has(kEnds)) {
                each->later.add(kEnds);
            }
        }
        first.join(branch.first);
        later.join(branch.later);
        if (!first.has(kPauses)) {
            later = {};
        }
    }
};

/// Judges one instance of a module.
class LoopChecker {
public:
    explicit LoopChecker(const Module& module) : module_(module), meanings_(module.signalCount) {
        meanings_[kTick].isTick = true;
    }

    Completion complete(const Statement& statement) {
        return std::visit([&](const auto& node) { return complete(node, statement); },
                          statement.node);
    }

private:
    struct Meaning {
        bool isTick = false;
        Code exit = kOutermostExit;
    };

    Completion complete(const Body& body) { return body ? complete(*body) : Completion::ending(); }

    /// The value of a signal expression, if `tick` alone decides it.
    std::optional<bool> decide(const Expression& test) const {
        if (test.form == Expression::Form::Presence && meanings_[test.name.index].isTick) {
            return true;
        }
        if (test.form != Expression::Form::Operation) {
            return std::nullopt;
        }
        const std::optional<bool> left = decide(test.operands.front());
        if (test.op == Operator::Not) {
            return left ? std::optional(!*left) : std::nullopt;
        }
        const std::optional<bool> right = decide(test.operands.back());
        const bool dominant = test.op == Operator::Or;
        if (left == dominant || right == dominant) {
            return dominant;
        }
        return left && right ? left : std::nullopt;
    }

    Completion completeIteration(const Body& body, const Statement& loop) {
        Completion completion = complete(body);
        if (completion.first.has(kEnds)) {
            throw Error(diagnose(
                *module_.source, loop.head,
                "instantaneous loop: its body may end in the tick in which it starts",
                "every path through the body needs a 'pause' or a delay that is not immediate"));
        }
        if (completion.later.has(kEnds)) {
            completion.later.add(completion.first);
        }
        return completion;
    }

    Completion completeCases(Completion body, const std::vector<Case>& cases, bool isWeak) {
        const auto firesAtOnce = [this](const Case& each) {
            return each.delay.isImmediate && decide(each.delay.signals) == true;
        };
        const bool isCutOff = std::any_of(cases.begin(), cases.end(), firesAtOnce);
        const bool waits = !isCutOff && body.first.has(kPauses);
        if (isCutOff) {
            body = {isWeak ? body.first : Codes()};
            body.first.remove(kEnds);
            body.first.remove(kPauses);
        }
        for (const Case& each : cases) {
            if (decide(each.delay.signals) != false && (each.delay.isImmediate || waits)) {
                body.add(complete(each.handler), each.delay.isImmediate, waits);
            }
        }
        return body;
    }

    /// Emissions, assignments, calls and `nothing`.
    template <typename Instantaneous>
    Completion complete(const Instantaneous& /*node*/, const Statement& /*statement*/) {
        return Completion::ending();
    }

    Completion complete(const Pause& /*pause*/, const Statement& /*statement*/) {
        return {Codes(kPauses), Codes(kEnds)};
    }

    Completion complete(const Halt& /*halt*/, const Statement& /*statement*/) {
        return Completion::halting();
    }

    Completion complete(const Emit& emit, const Statement& /*statement*/) {
        return emit.isSustained ? Completion::halting() : Completion::ending();
    }

    Completion complete(const Exit& exit, const Statement& /*statement*/) {
        return {Codes(meanings_[exit.trap.index].exit)};
    }

    Completion complete(const Sequence& sequence, const Statement& /*statement*/) {
        Completion completion = Completion::ending();
        for (const Statement& step : sequence.steps) {
            if (completion.has(kEnds)) {
                completion.follow(kEnds, complete(step));
            }
        }
        return completion;
    }

    Completion complete(const Parallel& parallel, const Statement& /*statement*/) {
        Completion completion = Completion::ending();
        for (const Statement& branch : parallel.branches) {
            completion.join(complete(branch));
        }
        return completion;
    }

    Completion complete(const Choice& choice, const Statement& /*statement*/) {
        Completion completion;
        for (const Branch& branch : choice.branches) {
            const std::optional<bool> holds =
                choice.testsSignals ? decide(branch.test) : std::nullopt;
            if (holds != false) {
                completion.add(complete(branch.body), true, false);
            }
            if (holds == true) {
                return completion;
            }
        }
        completion.add(complete(choice.otherwise), true, false);
        return completion;
    }

    Completion complete(const Loop& loop, const Statement& statement) {
        Completion completion = completeIteration(loop.body, statement);
        completion.later.remove(kEnds);
        return completion;
    }

    Completion complete(const Repeat& repeat, const Statement& statement) {
        Completion completion = completeIteration(repeat.body, statement);
        if (!repeat.isPositive) {
            completion.first.add(kEnds);
        }
        return completion;
    }

    Completion complete(const Every& every, const Statement& /*statement*/) {
        Completion body = complete(every.body);
        body.follow(kEnds, Completion::halting());
        Completion completion = every.waitsFirst ? Completion::halting() : Completion{};
        completion.add(body, !every.waitsFirst || every.delay.isImmediate,
                       every.waitsFirst || body.first.has(kPauses));
        return completion;
    }

    Completion complete(const Abort& abort, const Statement& /*statement*/) {
        Completion body = complete(abort.body);
        if (abort.form == Abort::Form::Await || abort.form == Abort::Form::Upto) {
            body.follow(kEnds, Completion::halting());
        }
        return completeCases(std::move(body), abort.cases, abort.form == Abort::Form::Weak);
    }

    Completion complete(const Exec& exec, const Statement& /*statement*/) {
        return completeCases(Completion::halting(), exec.cases, false);
    }

    Completion complete(const Suspend& suspend, const Statement& /*statement*/) {
        Completion completion = complete(suspend.body);
        if (suspend.delay.isImmediate) {
            completion.later.add(completion.first);
            completion.first.add(kPauses);
        }
        if (completion.first.has(kPauses)) {
            completion.later.add(kPauses);
        }
        return completion;
    }

    Completion complete(const Trap& trap, const Statement& /*statement*/) {
        const Code code = nextExit_--;
        for (const SignalDeclaration& each : trap.traps) {
            meanings_[each.name.index].exit = code;
        }
        Completion completion = complete(trap.body);
        ++nextExit_;
        if (completion.has(code)) {
            completion.follow(code, completeHandlers(trap));
        }
        return completion;
    }

    Completion completeHandlers(const Trap& trap) {
        Completion completion = Completion::ending();
        for (const Branch& handler : trap.handlers) {
            Completion branch = complete(handler.body);
            if (trap.traps.size() > 1 || handler.test.form != Expression::Form::Presence) {
                branch.first.add(kEnds);
            }
            completion.join(std::move(branch));
        }
        return completion;
    }

    Completion complete(const LocalSignals& local, const Statement& /*statement*/) {
        return complete(local.body);
    }

    Completion complete(const LocalVariables& local, const Statement& /*statement*/) {
        return complete(local.body);
    }

    Completion complete(const Run& run, const Statement& /*statement*/) {
        LoopChecker instance(*run.target);
        for (std::size_t index = 0; index < run.signals.size(); ++index) {
            instance.meanings_[run.target->interface[index].name.index] =
                meanings_[run.signals[index]];
        }
        return instance.complete(run.target->body);
    }

    const Module& module_;
    /// Of each signal and trap.
    std::vector<Meaning> meanings_;
    Code nextExit_ = kOutermostExit;
};

}  // namespace

void checkLoops(const Module& main) {
    LoopChecker(main).complete(main.body);
}

}  // namespace retick::esterel
