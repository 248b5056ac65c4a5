half16_add_objects(operands_judge judge.cpp OPTIONS -O0 LIBRARIES half16_reference)
half16_add_objects(operands_checks operands_test.cpp OPTIONS -O0)
half16_add_test(operands subject.cpp OPTIONS -O1 LIBRARIES operands_judge operands_checks)

half16_end_of_quick_tests()

half16_add_objects(operands_judge_bfloat16 judge.cpp OPTIONS -O0 LIBRARIES half16_reference_bfloat16)
half16_add_test(operands.bfloat16 subject.cpp COMPILER ${HALF16_CLANG} OPTIONS -O1 -ffast-math -DHALF16_TEST_BFLOAT16
                LIBRARIES operands_judge_bfloat16 operands_checks half16_flush_to_zero)

half16_require_cuda(operands.device)

half16_add_test(operands.device device_test.cpp OPTIONS -O0 LIBRARIES operands_judge)
half16_embed_ptx(operands_device_test operands_ptx kernels.cu)

half16_add_test(operands.device.bfloat16 device_test.cpp OPTIONS -O0 LIBRARIES operands_judge_bfloat16)
half16_embed_ptx(operands_device_bfloat16_test operands_bfloat16_ptx kernels.cu -DHALF16_TEST_BFLOAT16 --use_fast_math
                 ${pytorch_macros})
