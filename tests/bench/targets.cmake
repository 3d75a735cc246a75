add_executable(tick_timer ${CMAKE_CURRENT_LIST_DIR}/tick_timer.cpp)
retick_build_options(tick_timer)
target_link_libraries(tick_timer PRIVATE retick_library)
