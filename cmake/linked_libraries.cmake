# The libraries that a program needs to link with retick. The installed package reads this too.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(retick_system REQUIRED IMPORTED_TARGET gmp libxxhash libzstd)
