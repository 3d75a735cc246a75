# Read by find_package(retick). With COMPONENTS program, it gives only the program and
# retick_add_tests, and needs none of the libraries.
if(retick_FIND_COMPONENTS STREQUAL "program")
  include(${CMAKE_CURRENT_LIST_DIR}/retick-program.cmake)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/linked_libraries.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/retick-program.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/retick-targets.cmake)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/retick_add_tests.cmake)
