#include "schedules/quality/shrink.h"

#include <algorithm>

namespace retick::quality {
namespace {

class Shrinker {
public:
    Shrinker(Stimulus& stimulus, const InputSpace& inputs, const Shows& shows,
             const std::function<bool()>& goesOn)
        : best_(stimulus), inputs_(inputs), shows_(shows), goesOn_(goesOn) {}

    bool run() {
        do {
            hasChanged_ = false;
            dropTicks();
            dropWholeInputs();
            changeEachInput();
        } while (hasChanged_ && !isStopped_);
        return !isStopped_;
    }

private:
    bool goesOn() {
        isStopped_ = isStopped_ || !goesOn_();
        return !isStopped_;
    }

    bool attempt(Stimulus smaller) {
        const std::optional<Tick> enough = smaller.empty() ? std::nullopt : shows_(smaller);
        if (enough) {
            smaller.resize(std::min<Tick>(smaller.size(), *enough));
            best_ = std::move(smaller);
            hasChanged_ = true;
        }
        return enough.has_value();
    }

    /// A detour through a few states goes only as a whole, so short runs are tried at each place.
    void dropTicks() {
        constexpr std::size_t kShortRun = 4;
        for (std::size_t run = std::max<std::size_t>(best_.size() / 2, 1); run > 0;
             run = run > kShortRun ? std::max(run / 2, kShortRun) : run - 1) {
            for (std::size_t first = 0; first + run <= best_.size() && goesOn();) {
                Stimulus smaller(best_.begin(), best_.begin() + first);
                smaller.insert(smaller.end(), best_.begin() + first + run, best_.end());
                if (!attempt(std::move(smaller))) {
                    first += run > kShortRun ? run : 1;
                }
            }
        }
    }

    bool drop(Letter& letter, std::uint32_t input) const {
        Letter fewer = letter;
        if (std::erase_if(fewer, [input](const Given& given) { return given.input == input; }) ==
                0 ||
            !inputs_.allows(fewer)) {
            return false;
        }
        letter = std::move(fewer);
        return true;
    }

    void dropWholeInputs() {
        for (std::uint32_t input = 0; input < inputs_.ports().size() && goesOn(); ++input) {
            Stimulus smaller = best_;
            std::size_t dropped = 0;
            for (Letter& letter : smaller) {
                dropped += drop(letter, input) ? 1 : 0;
            }
            if (dropped > 1) {
                attempt(std::move(smaller));
            }
        }
    }

    void changeEachInput() {
        for (std::size_t tick = 0; tick < best_.size(); ++tick) {
            for (std::size_t index = best_[tick].size(); index-- > 0 && tick < best_.size();) {
                if (!goesOn()) {
                    return;
                }
                Stimulus smaller = best_;
                if (!drop(smaller[tick], best_[tick][index].input) ||
                    !attempt(std::move(smaller))) {
                    makePlainer(tick, index);
                }
            }
        }
    }

    void makePlainer(std::size_t tick, std::size_t index) {
        constexpr std::size_t kMostTries = 3;
        const Given given = best_[tick][index];
        const std::vector<Value>& choices = inputs_.choices(given.input);
        for (std::size_t choice = 0;
             choice < std::min(choices.size(), kMostTries) && choices[choice] != given.value;
             ++choice) {
            Stimulus plainer = best_;
            plainer[tick][index].value = choices[choice];
            if (attempt(std::move(plainer))) {
                return;
            }
        }
    }

    Stimulus& best_;
    const InputSpace& inputs_;
    const Shows& shows_;
    const std::function<bool()>& goesOn_;
    bool hasChanged_ = false;
    bool isStopped_ = false;
};

}  // namespace

bool shrink(Stimulus& stimulus, const InputSpace& inputs, const Shows& shows,
            const std::function<bool()>& goesOn) {
    return Shrinker(stimulus, inputs, shows, goesOn).run();
}

}  // namespace retick::quality
