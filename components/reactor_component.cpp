#include "components/reactor_component.h"

#include <algorithm>

namespace retick {

class ReactorComponent : public Component {
public:
    explicit ReactorComponent(std::function<std::unique_ptr<Reactor>()> make)
        : make_(std::move(make)) {}

    void connect(Wiring& wiring) override {
        reactor_ = make_();
        for (const Reactor::Pin* pin : reactor_->inputs_) {
            inputs_.push_back(&wiring.reads(pin->port_));
        }
        for (const Reactor::Pin* pin : reactor_->outputs_) {
            outputs_.push_back(&wiring.writes(pin->port_));
        }
    }

    void reset() override {
        if (!reactor_) {
            reactor_ = make_();
        }
        if (!haveTypesOf(reactor_->inputs_, inputs_) ||
            !haveTypesOf(reactor_->outputs_, outputs_)) {
            throw Error("a reactor must have the same ports each time that it is made");
        }
    }

    void step(Row row) override {
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            reactor_->inputs_[index]->value_ = inputs_[index]->value(row);
        }
        reactor_->react();
        for (std::size_t index = 0; index < outputs_.size(); ++index) {
            Value& value = reactor_->outputs_[index]->value_;
            outputs_[index]->set(row, value);
            if (!outputs_[index]->type().isVariable) {
                value = {};
            }
        }
    }

    void stop() noexcept override { reactor_.reset(); }

private:
    template <typename Columns>
    static bool haveTypesOf(const std::vector<Reactor::Pin*>& pins, const Columns& columns) {
        return std::equal(pins.begin(), pins.end(), columns.begin(), columns.end(),
                          [](const Reactor::Pin* pin, const Column* column) {
                              return pin->port_.type == column->type();
                          });
    }

    std::function<std::unique_ptr<Reactor>()> make_;
    std::unique_ptr<Reactor> reactor_;
    std::vector<const Column*> inputs_;
    std::vector<Column*> outputs_;
};

std::unique_ptr<Component> componentOf(std::function<std::unique_ptr<Reactor>()> make) {
    return std::make_unique<ReactorComponent>(std::move(make));
}

}  // namespace retick
