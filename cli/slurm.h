// Runs a command's shards as a Slurm job array, through sbatch, squeue and scancel.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"

namespace retick {

class Slurm {
public:
    /// Puts its options behind a command's own.
    std::vector<Option> after(std::vector<Option> own);
    /// Throws Error on wrong usage.
    bool isWanted() const;

    /// Runs `retick ARGUMENTS --shard I/N --json FILE` for each shard of so many models, and gives
    /// each FILE to `take`. That throws if the result is not whole, and the shard then runs once
    /// more. The first argument is the command. Throws Error.
    void run(const std::vector<std::string>& arguments, std::size_t models,
             const std::function<void(const std::string&)>& take) const;

private:
    std::string place_;
    std::optional<std::uint64_t> shards_;
    std::vector<std::string> sbatchOptions_;
    std::string sharedFolder_;
};

}  // namespace retick
