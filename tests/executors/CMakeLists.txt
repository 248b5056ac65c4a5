half16_end_of_quick_tests()

set(references half16_reference reduce_problems product_cases rows_case_reader rows_cases)
half16_add_test(executors cpu_test.cpp OPTIONS -O0 ${OpenMP_CXX_FLAGS} LIBRARIES ${references} ${OpenMP_CXX_FLAGS})

half16_require_cuda(executors.device)

half16_add_test(executors.device gpu_test.cu OPTIONS -O0
                LIBRARIES ${references} half16_device_paths half16_device_launches)
