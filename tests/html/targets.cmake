add_test(NAME "the HTML report works in a browser"
         COMMAND python3 -B ${CMAKE_CURRENT_LIST_DIR}/report_test.py $<TARGET_FILE:retick>)
set_tests_properties("the HTML report works in a browser" PROPERTIES
                     SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 900)
