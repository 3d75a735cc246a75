// Columns that move through a trace together, and the way to visit only those that hold something.
//
// Of thousands of signals, a tick often has a few. So a column of a pool is idle while all its
// cells are absent, and wakes when one is set. Whoever goes through columns for each block or tick
// keeps an AwakeList of them, and then spends time only on what the trace lists. An idle column
// has no cells of its own, so the memory in use stays small enough for the processor's cache.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "core/column.h"

namespace retick {

class ColumnPool {
public:
    explicit ColumnPool(std::size_t rows) : blank_(Column::absentCells(rows)), rows_(rows) {}
    ColumnPool(const ColumnPool&) = delete;
    ColumnPool& operator=(const ColumnPool&) = delete;

    /// The column keeps its address.
    Column& add(Type type) { return columns_.emplace_back(std::move(type), *this); }
    std::size_t size() const { return columns_.size(); }
    std::size_t rows() const { return rows_; }
    Column& operator[](std::size_t number) { return columns_[number]; }
    const Column& operator[](std::size_t number) const { return columns_[number]; }
    /// In no special order.
    std::span<Column* const> awake() const { return awake_; }

    /// `Column::recycle` for all. Those that keep nothing become idle.
    void recycle(Row first, std::size_t count, std::size_t rows);
    /// Empties a pool of one row.
    void clearRow();

private:
    friend class AwakeList;
    friend class Column;

    template <typename Recycle>
    void keepAwake(const Recycle& recycle);

    std::deque<Column> columns_;
    std::vector<Column*> awake_;
    /// What idle columns show, and what they have given back. All these cells are absent.
    Column::Storage blank_;
    std::vector<Column::Storage> spare_;
    std::size_t rows_;
    /// How often a column has woken or become idle.
    std::uint64_t changes_ = 0;
};

/// Tells which of its owner's items, such as checks or fields, have a column that is awake.
class AwakeList {
public:
    /// Adds an item with these columns, of which any may be null. Items are numbered from 0. One
    /// with a variable is always listed, since absence means something there.
    void add(const Column* column, const Column* other = nullptr);
    /// Adds an item that is always listed.
    void addAlways();

    /// The numbers, in rising order. Valid until the next call.
    std::span<const std::uint32_t> items() {
        if (isStale_ || (pool_ != nullptr && changesSeen_ != pool_->changes_)) {
            refresh();
        }
        return items_;
    }

private:
    bool follow(const Column& column);
    void refresh();

    const ColumnPool* pool_ = nullptr;
    std::uint64_t changesSeen_ = 0;
    bool isStale_ = false;
    std::uint32_t count_ = 0;
    /// For each column of the pool, its item plus 1, or 0.
    std::vector<std::uint32_t> itemOf_;
    std::vector<std::uint32_t> always_;
    /// A bit for each item, which sorts them. All are clear between two calls.
    std::vector<std::uint64_t> marks_;
    std::vector<std::uint32_t> items_;
};

}  // namespace retick
