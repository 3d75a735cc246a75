#include "components/links/record.h"

namespace retick {

Record::Record(OpenWriter open, std::shared_ptr<const Rules> rules,
               const std::map<std::string, std::string>& rename)
    : open_(std::move(open)), rules_(rules ? std::move(rules) : std::make_shared<Rules>()) {
    for (const auto& [own, framed] : rename) {
        fileNames_.emplace(framed, own);
    }
}

void Record::addFields() {
    const auto add = [&](const Signal& signal, Side side, const Column* column) {
        if (column != nullptr && written_.insert(column).second) {
            const auto renamed = fileNames_.find(signal.name);
            layout_.fields.push_back(
                {renamed == fileNames_.end() ? signal.name : renamed->second, side, column});
        }
    };
    for (const Signal& signal : frame_->signals()) {
        add(signal, Side::Input, signal.isWired ? nullptr : signal.input);
    }
    for (const Signal& signal : frame_->signals()) {
        if (rules_->isExtraVariable(signal.name)) {
            add(signal, Side::Extra, signal.observed);
        } else if (!signal.isExtra && !signal.isAsserted) {
            add(signal, Side::Output, signal.observed);
        }
    }
    layout_.timing = frame_->timing;
    columnsSeen_ = frame_->columnCount();
}

bool Record::findChange(const Rows& rows) {
    if (!firstValues_) {
        firstValues_.emplace();
        for (const auto& field : layout_.fields) {
            firstValues_->push_back(field.column->value(rows.next));
        }
    }
    // An output that shows up later was absent until then.
    firstValues_->resize(layout_.fields.size());
    for (std::size_t index = 0; index < layout_.fields.size(); ++index) {
        const Column& column = *layout_.fields[index].column;
        const Value& first = (*firstValues_)[index];
        if (layout_.fields[index].side == Side::Input || (column.isIdle() && !first.present())) {
            continue;
        }
        for (Row row = rows.next; row < rows.end; ++row) {
            if (column.value(row) != first) {
                return true;
            }
        }
    }
    return false;
}

void Record::advance(Rows& rows) {
    if (columnsSeen_ != frame_->columnCount()) {
        addFields();
    }
    if (writer_ == nullptr) {
        writer_ = &open_(layout_);
    }
    if (!hasBegun_) {
        writer_->beginTrace(comment_);
        hasBegun_ = true;
    }
    hasSeenChange_ = hasSeenChange_ || (rows.next < rows.end && findChange(rows));
    for (; rows.next < rows.end; ++rows.next) {
        writer_->writeTick(rows.next);
    }
}

}  // namespace retick
