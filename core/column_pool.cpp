#include "core/column_pool.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace retick {
namespace {

/// Visiting so few columns in vain costs less than telling everyone that they are idle.
constexpr std::size_t kFewColumns = 48;

}  // namespace

Column::Column(Type type, ColumnPool& pool)
    : isIdle_(true), number_(pool.size()), pool_(&pool), type_(std::move(type)) {
    pointTo(pool.blank_.get(), pool.rows_);
}

void Column::joinAwake() {
    if (pool_->spare_.empty()) {
        pool_->spare_.push_back(absentCells(rows_));
    }
    pool_->awake_.push_back(this);
    ++pool_->changes_;
    storage_ = std::move(pool_->spare_.back());
    pool_->spare_.pop_back();
    pointTo(storage_.get(), rows_);
}

template <typename Recycle>
void ColumnPool::keepAwake(const Recycle& recycle) {
    changes_ += std::erase_if(awake_, [&](Column* column) {
        if (!recycle(*column)) {
            spare_.push_back(std::move(column->storage_));
            column->pointTo(blank_.get(), rows_);
            column->isIdle_ = true;
        }
        return column->isIdle_;
    });
}

void ColumnPool::recycle(Row first, std::size_t count, std::size_t rows) {
    if (rows > rows_) {
        blank_ = Column::absentCells(rows);
        spare_.clear();
        rows_ = rows;
        for (Column& column : columns_) {
            if (column.isIdle_) {
                column.pointTo(blank_.get(), rows_);
            }
        }
    }
    keepAwake([&](Column& column) { return column.recycle(first, count, rows_); });
}

void ColumnPool::clearRow() {
    const auto clear = [](Column& column) {
        if (!column.heap_.empty()) [[unlikely]] {
            column.heap_.clear();
        }
        return std::exchange(column.kinds_[0], Kind::Absent) != Kind::Absent;
    };
    if (awake_.size() > kFewColumns) {
        keepAwake(clear);
        return;
    }
    for (Column* column : awake_) {
        clear(*column);
    }
}

void AwakeList::add(const Column* column, const Column* other) {
    const bool isFollowed =
        (column == nullptr || follow(*column)) && (other == nullptr || follow(*other));
    if (!isFollowed) {
        always_.push_back(count_);
    }
    marks_.resize(count_++ / 64 + 1);
    isStale_ = true;
}

void AwakeList::addAlways() {
    always_.push_back(count_);
    add(nullptr);
}

/// False if the column cannot tell the present item when it wakes.
bool AwakeList::follow(const Column& column) {
    pool_ = pool_ != nullptr ? pool_ : column.pool_;
    if (column.pool_ == nullptr || column.pool_ != pool_ || column.type().isVariable) {
        return false;
    }
    itemOf_.resize(std::max<std::size_t>(itemOf_.size(), column.number_ + 1));
    if (itemOf_[column.number_] != 0) {
        return false;
    }
    itemOf_[column.number_] = count_ + 1;
    return true;
}

void AwakeList::refresh() {
    const auto mark = [this](std::uint32_t item) {
        marks_[item / 64] |= std::uint64_t{1} << (item % 64);
    };
    std::for_each(always_.begin(), always_.end(), mark);
    if (pool_ != nullptr) {
        for (const Column* column : pool_->awake_) {
            if (column->number_ < itemOf_.size() && itemOf_[column->number_] != 0) {
                mark(itemOf_[column->number_] - 1);
            }
        }
        changesSeen_ = pool_->changes_;
    }
    items_.clear();
    const auto isSet = [](std::uint64_t word) { return word != 0; };
    for (auto word = marks_.begin();
         (word = std::find_if(word, marks_.end(), isSet)) != marks_.end(); *word &= *word - 1) {
        items_.push_back(64 * (word - marks_.begin()) + std::countr_zero(*word));
    }
    isStale_ = false;
}

}  // namespace retick
