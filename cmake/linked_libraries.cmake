# The libraries that a program needs to link with retick. The installed package reads this too.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
# Debian's CMake file for libzip needs programs that its package does not depend on.
pkg_check_modules(retick_system REQUIRED IMPORTED_TARGET gmp libdw libxxhash libzip libzstd)
