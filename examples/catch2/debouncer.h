// The class under test. It knows nothing of retick.
#pragma once

/// Follows its input once that has been steady for three samples.
class Debouncer {
public:
    bool sample(bool level) {
        run_ = level == state_ ? 0 : run_ + 1;
        if (run_ == 3) {
            state_ = level;
            run_ = 0;
        }
        return state_;
    }

private:
    bool state_ = false;
    int run_ = 0;
};
