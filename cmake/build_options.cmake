# Warnings, sanitizers and include paths for every target of this project.
function(retick_build_options target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${RETICK_WERROR}>:-Werror>)
  # GCC 12 warns falsely inside std::string (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  # From GCC 13 on, this one fires for any lookup by a temporary key that returns a reference.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(${target} PRIVATE -Wno-dangling-reference)
  endif()
  if(RETICK_SANITIZE)
    # The vptr check opens a pipe, and reports sound objects as broken when no descriptor is left.
    target_compile_options(${target} PRIVATE -fsanitize=${RETICK_SANITIZE} -fno-sanitize=vptr
                           -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${RETICK_SANITIZE})
  endif()
endfunction()

# Parsing these again for each file would take half of the build.
function(retick_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <random> <set> <span> <string> <thread> <unordered_map> <unordered_set> <variant> <vector>
    <fmt/format.h> ${ARGN})
endfunction()
