ir_tests = tests/ir/test_building tests/ir/test_source
check_PROGRAMS += $(ir_tests)
TESTS += $(ir_tests)

tests_ir_test_building_LDADD = $(runtime_test_libraries)
tests_ir_test_source_LDADD = $(runtime_test_libraries)
