/* Compiles with every option, also from several threads at once. Prints nothing. */

#include <assert.h>
#include <llspv.h>
#include <pthread.h>
#include <string.h>

enum { THREADS = 4, STACK_BYTES = 128 << 10, OP_NAME = 5, OP_STRING = 7, OP_EXECUTION_MODE = 16, OP_DECORATE = 71 };

#define TRIPLE "target triple = \"spir64\"\n"

static const char KERNEL[] = TRIPLE "define spir_kernel void @k(ptr addrspace(4) %p) !kernel_arg_type !0 {\n"
                                    "  call void @llvm.vendor.wait()\n"
                                    "  ret void\n"
                                    "}\n"
                                    "declare void @llvm.vendor.wait()\n"
                                    "!0 = !{!\"int*\"}\n";

static bool has(const llspv_result *result, uint32_t opcode) {
    const uint32_t *words = llspv_result_words(result);
    for (size_t at = 5; at < llspv_result_word_count(result); at += words[at] >> 16) {
        if ((words[at] & 0xffff) == opcode) return true;
    }
    return false;
}

static void fails(const char *ir, const llspv_options *options, llspv_status status, const char *text) {
    llspv_result *result = llspv_compile(ir, ir ? strlen(ir) : 0, options);
    assert(llspv_result_status(result) == status);
    assert(strstr(llspv_result_message(result), text));
    assert(!llspv_result_words(result) && llspv_result_word_count(result) == 0);
    llspv_result_free(result);
}

static void *compile(void *options) {
    return llspv_compile(KERNEL, strlen(KERNEL), options);
}

static void compile_on_threads(llspv_options *options, const llspv_result *expected) {
    pthread_t threads[THREADS];
    pthread_attr_t attributes;
    assert(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    for (int i = 0; i < THREADS; i++) assert(!pthread_create(&threads[i], &attributes, compile, options));
    for (int i = 0; i < THREADS; i++) {
        void *result;
        size_t count = llspv_result_word_count(expected);
        assert(!pthread_join(threads[i], &result) && llspv_result_word_count(result) == count);
        assert(!memcmp(llspv_result_words(result), llspv_result_words(expected), count * sizeof(uint32_t)));
        llspv_result_free(result);
    }
    pthread_attr_destroy(&attributes);
}

static void link_modules(void) {
    static const char CALLER[] = TRIPLE "declare void @f()\ndefine spir_kernel void @k() { call void @f() ret void }";
    static const char CALLEE[] = "define void @f() { ret void }";
    llspv_options *options = llspv_options_new();
    assert(!llspv_options_add_library(options, "f.ll", NULL, 0) && !llspv_options_link(options, NULL, CALLEE, 1));
    assert(llspv_options_add_library(options, "f.ll", CALLEE, sizeof CALLEE));
    llspv_result *result = llspv_compile(CALLER, sizeof CALLER, options);
    assert(llspv_result_status(result) == LLSPV_SUCCESS && !has(result, OP_DECORATE));
    llspv_result_free(result);
    assert(llspv_options_link(options, "again.ll", CALLER, strlen(CALLER)));
    assert(llspv_options_set_input_name(options, "k.ll"));
    fails(CALLER, options, LLSPV_INVALID_INPUT, "again.ll:3:1: `@k` is defined twice: here and in k.ll");
    llspv_options_free(options);
}

static void compile_to_ptx(void) {
    static const char EMPTY[] = TRIPLE "define spir_kernel void @k() { ret void }";
    llspv_options *options = llspv_options_new();
    llspv_result *result = llspv_compile(EMPTY, sizeof EMPTY, options);
    assert(llspv_result_words(result) && !llspv_result_ptx(result) && !llspv_result_ptx(NULL));
    llspv_result_free(result);
    assert(llspv_options_set_triple(options, "nvptx64-nvidia-cuda") && !llspv_options_set_cpu(options, NULL));
    assert(llspv_options_set_cpu(options, "sm_80") && llspv_options_add_features(options, "+ptx72"));
    result = llspv_compile(EMPTY, sizeof EMPTY, options);
    assert(strstr(llspv_result_ptx(result), ".version 7.2\n.target sm_80\n"));
    assert(!llspv_result_words(result) && llspv_result_word_count(result) == 0);
    llspv_result_free(result);
    assert(llspv_options_set_cpu(options, "sm_1"));
    fails(EMPTY, options, LLSPV_UNSUPPORTED, "sm_1");
    llspv_options_free(options);
}

static void translate_back(void) {
    static const char IR[] = TRIPLE "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)\n"
                                    "declare i64 @_Z13get_global_idj(i32)\n"
                                    "define spir_kernel void @k(ptr addrspace(1) %p) {\n"
                                    "  %x = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 42)\n"
                                    "  %id = call i64 @_Z13get_global_idj(i32 0)\n"
                                    "  %at = getelementptr i32, ptr addrspace(1) %p, i64 %id\n"
                                    "  store i32 %x, ptr addrspace(1) %at\n"
                                    "  ret void\n"
                                    "}\n";
    llspv_result *module = llspv_compile(IR, sizeof IR, NULL);
    const uint32_t *words = llspv_result_words(module), value = 1234;
    size_t size = llspv_result_word_count(module) * sizeof *words;
    assert(!llspv_result_llvm(module) && llspv_result_llvm_size(module) == 0);

    llspv_result *result = llspv_spec_constants(words, size);
    assert(llspv_result_spec_constant_count(result) == 1 && llspv_result_spec_constant_count(NULL) == 0);
    assert(llspv_result_spec_constant_id(result, 0) == 7 && llspv_result_spec_constant_size(result, 0) == 4);
    assert(llspv_result_spec_constant_size(result, 1) == 0 && !llspv_result_words(result));
    llspv_result_free(result);

    result = llspv_reverse(words, size, NULL, LLSPV_LLVM_BITCODE);
    assert(llspv_result_llvm_size(result) % 4 == 0 && !memcmp(llspv_result_llvm(result), "BC\xc0\xde", 4));
    llspv_result_free(result);

    llspv_options *options = llspv_options_new();
    assert(!llspv_options_set_llvm_version(options, 14) && llspv_options_set_llvm_version(options, 19));
    assert(!llspv_options_set_builtin_convention(options, "CL9"));
    assert(llspv_options_set_builtin_convention(options, "SPV-IR"));
    assert(!llspv_options_set_spec_constant(options, 7, NULL, 4) && !llspv_options_set_spec_constant(options, 7, IR, 9));
    assert(llspv_options_set_spec_constant(options, 7, &value, sizeof value));
    result = llspv_reverse(words, size, options, LLSPV_LLVM_TEXT);
    const char *text = llspv_result_llvm(result);
    assert(strlen(text) == llspv_result_llvm_size(result));
    assert(strstr(text, "store i32 1234,") && strstr(text, "__spirv_BuiltInGlobalInvocationId"));
    llspv_result_free(result);

    llspv_result *failures[] = {
        llspv_reverse(IR, sizeof IR, NULL, LLSPV_LLVM_TEXT),
        llspv_reverse(words, size - 4, NULL, LLSPV_LLVM_BITCODE),
        llspv_reverse(words, size, NULL, (llspv_llvm_form)2),
        llspv_spec_constants(NULL, 0),
    };
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        assert(llspv_result_status(failures[i]) != LLSPV_SUCCESS && !llspv_result_llvm(failures[i]));
        assert(strstr(llspv_result_message(failures[i]), "error: "));
        llspv_result_free(failures[i]);
    }
    llspv_options_free(options);
    llspv_result_free(module);
}

int main(int argc, char **argv) {
    assert(argc == 2 && !strcmp(llspv_version(), argv[1]));
    fails(NULL, NULL, LLSPV_INVALID_INPUT, "empty");
    fails(TRIPLE "nonsense", NULL, LLSPV_INVALID_INPUT, "2:1: ");
    fails(TRIPLE "@g = addrspace(1) global i100000 0", NULL, LLSPV_LIMIT, "4096");
    fails(KERNEL, NULL, LLSPV_UNSUPPORTED, "llvm.vendor.wait");
    link_modules();
    compile_to_ptx();
    translate_back();

    llspv_options *options = llspv_options_new();
    assert(!llspv_options_set_max_version(options, "2.0") && !llspv_options_set_max_version(options, NULL));
    assert(!llspv_options_set_extension(options, "SPV_KHR_nothing", true));
    assert(!llspv_options_set_strip(NULL, true));
    assert(llspv_options_set_debug_info(options, "lines") && !llspv_options_set_debug_info(options, "some"));
    assert(llspv_options_set_debug_info_version(options, "ocl-100"));
    assert(!llspv_options_set_debug_info_version(options, "ocl-200"));
    assert(llspv_options_allow_unknown_intrinsics(options, "llvm.vendor."));
    assert(llspv_options_set_extension(options, "all", true));
    assert(llspv_options_set_extension(options, "SPV_KHR_linkonce_odr", false));
    assert(llspv_options_set_widest_scope(options, "device") && !llspv_options_set_widest_scope(options, "world"));
    assert(llspv_options_avoid_capability(options, "Shader"));
    llspv_result *result = compile(options);
    assert(llspv_result_status(result) == LLSPV_SUCCESS && !*llspv_result_message(result));
    assert(has(result, OP_NAME) && !has(result, OP_STRING) && has(result, OP_EXECUTION_MODE));
    llspv_result_free(result);

    assert(llspv_options_set_triple(options, "spirv64v1.4") && llspv_options_set_max_version(options, "1.3"));
    assert(llspv_options_set_strip(options, true) && llspv_options_set_argument_type_strings(options, true));
    assert(llspv_options_set_contraction(options, "fast") && llspv_options_set_threads(options, 2));
    result = compile(options);
    assert(llspv_result_words(result)[0] == 0x07230203 && llspv_result_words(result)[1] == 0x10300);
    assert(!has(result, OP_NAME) && has(result, OP_STRING) && !has(result, OP_EXECUTION_MODE));
    compile_on_threads(options, result);
    llspv_result_free(result);

    assert(llspv_options_set_environment(options, "opencl1.2"));
    fails(TRIPLE "define spir_func void @f(ptr addrspace(4) %p) { ret void }", options, LLSPV_UNSUPPORTED, "OpenCL 1.2");
    llspv_options_free(options);
    llspv_options_free(NULL);
    llspv_result_free(NULL);
    return 0;
}
