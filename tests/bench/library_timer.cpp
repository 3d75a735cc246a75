// Checks a trace through the library, against a class that copies each input to an output.
//
//     library_timer FILE SIGNALS PREFIX RULES
#include <deque>
#include <iostream>

#include "schedules/library.h"

namespace {

class Copier : public retick::Reactor {
public:
    Copier(std::size_t signals, const std::string& prefix) {
        for (std::size_t number = 0; number < signals; ++number) {
            inputs_.emplace_back(this, "I" + prefix + std::to_string(number));
            outputs_.emplace_back(this, "O" + prefix + std::to_string(number));
        }
    }

    void react() override {
        auto output = outputs_.begin();
        for (const auto& input : inputs_) {
            (output++)->set(input());
        }
    }

private:
    std::deque<retick::In<retick::Value>> inputs_;
    std::deque<retick::Out<retick::Value>> outputs_;
};

}  // namespace

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    const retick::Result result = retick::checkTrace(
        words.at(0), {retick::linkOf<Copier>(std::stoul(words.at(1)), words.at(2).c_str())},
        {.validate = words.at(3)});
    std::cout << result;
    return result.summary.exitCode();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
