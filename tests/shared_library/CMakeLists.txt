half16_require_cuda(shared_library)

# Python extensions hide their symbols like this.
add_library(half16_users_library SHARED library.cu)
target_compile_options(half16_users_library PRIVATE -Xcompiler=-fvisibility=hidden)
half16_add_test(shared_library state_test.cu LIBRARIES half16_users_library)
