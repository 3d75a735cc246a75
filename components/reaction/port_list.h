// The columns of an engine's ports, in the order in which it declares them.
#pragma once

#include <deque>
#include <stdexcept>

#include "core/component.h"

namespace retick::reaction {

/// Passes the ports on to a chain. Without one it makes columns of its own.
class PortList final : public Wiring {
public:
    explicit PortList(Wiring* chain = nullptr) : chain_(chain) {}

    const Column& reads(Port port) override {
        return *inputColumns.emplace_back(chain_ != nullptr
                                              ? &chain_->reads(std::move(port))
                                              : &ownInputs.emplace_back(port.type, 1));
    }
    Column& writes(Port port) override {
        return *outputColumns.emplace_back(chain_ != nullptr
                                               ? &chain_->writes(std::move(port))
                                               : &ownOutputs_.emplace_back(port.type, 1));
    }
    void relate(Relation relation) override {
        if (chain_ != nullptr) {
            chain_->relate(std::move(relation));
        }
    }

    void readsAnything() override { refuse(); }
    void writesAnything() override { refuse(); }
    const std::vector<Input>& inputs() const override { refuse(); }
    Frame& frame() override { refuse(); }
    std::string frameName(std::string_view /*name*/) const override { refuse(); }
    std::string ownName(std::string_view /*name*/) const override { refuse(); }

    std::vector<const Column*> inputColumns;
    std::vector<Column*> outputColumns;
    std::deque<Column> ownInputs;

private:
    [[noreturn]] static void refuse() { throw std::logic_error("an engine knows only its ports"); }

    Wiring* chain_;
    std::deque<Column> ownOutputs_;
};

}  // namespace retick::reaction
