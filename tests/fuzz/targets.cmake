# Always compiled, so that it keeps up with the parsers, but only the `fuzz` preset links it.
add_library(retick_fuzz_targets OBJECT fuzz/targets.cpp fuzz/traces.cpp support/trace_text.cpp)
retick_build_options(retick_fuzz_targets)
target_link_libraries(retick_fuzz_targets PRIVATE retick_library spdlog::spdlog_header_only)

if(RETICK_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(retick_fuzz)
  target_link_libraries(retick_fuzz PRIVATE retick_fuzz_targets retick_library)
  target_link_options(retick_fuzz PRIVATE -fsanitize=fuzzer)
endif()
