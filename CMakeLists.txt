cmake_minimum_required(VERSION 3.22)
project(retick VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Trace record/replay regression tests for synchronous simulators")

option(RETICK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RETICK_WERROR "Treat warnings as errors" OFF)
set(RETICK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/build_options.cmake)
include(cmake/embed.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     core/*.cpp traces/*.cpp components/*.cpp schedules/*.cpp)
add_library(retick_library STATIC ${library_sources})
set_target_properties(retick_library PROPERTIES OUTPUT_NAME retick)
target_compile_features(retick_library PUBLIC cxx_std_20)
retick_build_options(retick_library)
retick_precompile(retick_library)
retick_embed(retick_library components schedules)
# Processors predict a few plain branches between steps much better than one jump through a table.
set_property(SOURCE components/reaction/sorted_control.cpp PROPERTY COMPILE_OPTIONS -fno-jump-tables)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(retick ${program_sources})
retick_build_options(retick)
retick_precompile(retick)
retick_embed(retick cli)
set_property(SOURCE cli/main.cpp PROPERTY COMPILE_DEFINITIONS RETICK_VERSION="${PROJECT_VERSION}")

include(cmake/dependencies.cmake)
include(cmake/package.cmake)

if(RETICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
