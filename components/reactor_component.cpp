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
            inputs_.push_back(&wiring.reads({pin->name_, pin->cell_.type()}));
        }
        for (const Reactor::Pin* pin : reactor_->outputs_) {
            outputs_.push_back(&wiring.writes({pin->name_, pin->cell_.type()}));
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
            Column& cell = reactor_->inputs_[index]->cell_;
            if (hasBytes(cell.kind(0))) {
                cell.recycle(0, 0, 1);
            }
            copyCell(cell, 0, *inputs_[index], row);
        }
        reactor_->react();
        for (std::size_t index = 0; index < outputs_.size(); ++index) {
            Column& cell = reactor_->outputs_[index]->cell_;
            copyCell(*outputs_[index], row, cell, 0);
            const bool isKept = cell.type().isVariable;
            // Drops the bytes of all that it was set to before.
            if (hasBytes(cell.kind(0))) {
                cell.recycle(0, 1, 1);
            }
            if (!isKept) {
                cell.setPresent(0, false);
            }
        }
    }

    void stop() noexcept override { reactor_.reset(); }

private:
    static void copyCell(Column& to, Row toRow, const Column& from, Row fromRow) {
        if (hasBytes(from.kind(fromRow))) {
            to.copy(toRow, from, fromRow);
        } else {
            to.set(toRow, from.kind(fromRow), from.word(fromRow));
        }
    }

    template <typename Columns>
    static bool haveTypesOf(const std::vector<Reactor::Pin*>& pins, const Columns& columns) {
        return std::equal(pins.begin(), pins.end(), columns.begin(), columns.end(),
                          [](const Reactor::Pin* pin, const Column* column) {
                              return pin->cell_.type() == column->type();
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
