/* Calls the functions that describe modules and errors, on a thread with musl's small stack. Prints nothing. */

#include <assert.h>
#include <llspv.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { STACK_BYTES = 128 << 10, DEPTH = 250 };

static const char KERNEL[] = "target triple = \"spir64\"\n"
                             "declare float @_Z20__spirv_SpecConstantif(i32, float)\n"
                             "define spir_kernel void @k(ptr addrspace(1) %out) {\n"
                             "  %x = call float @_Z20__spirv_SpecConstantif(i32 3, float 1.5)\n"
                             "  store float %x, ptr addrspace(1) %out\n"
                             "  ret void\n"
                             "}\n";
#define INPUT KERNEL, sizeof KERNEL - 1

/* Checks that a result's text has a part, and frees the result. */
static void says(llspv_result *result, const char *part) {
    assert(llspv_result_status(result) == LLSPV_SUCCESS && strstr(llspv_result_text(result), part));
    llspv_result_free(result);
}

static void count_pass(void *count, const char *pass, const char *ir) {
    *(int *)count += !strcmp(pass, "legalize-types") && strstr(ir, "@k(");
}

static void describe_modules(void) {
    llspv_options *options = llspv_options_new();
    assert(llspv_options_set_timings(options, true));
    assert(llspv_options_set_extension_group(options, "SPV_KHR_fma,SPV_KHR_linkonce_odr", true));
    assert(!llspv_options_set_extension_group(options, "SPV_KHR_fma,other", true));
    llspv_result *module = llspv_compile(INPUT, options);
    assert(strstr(llspv_result_assembly(module), "OpEntryPoint Kernel %k"));
    assert(!strcmp(llspv_result_version(module), "1.0") && !llspv_result_diagnostic(module, 0));
    assert(!strcmp(llspv_result_timing_stage(module, 0), "read") && llspv_result_timing_seconds(module, 0) > 0);
    assert(!llspv_result_timing_stage(module, 1000) && !llspv_result_text(module) && !llspv_result_json(module));
    const uint32_t *words = llspv_result_words(module);
    size_t size = 4 * llspv_result_word_count(module);
    assert(llspv_is_spirv(words, size) && !llspv_is_spirv(INPUT));
    says(llspv_disassemble(words, size), llspv_result_assembly(module));
    llspv_result *result = llspv_spec_constants(words, size);
    assert(llspv_result_spec_constant_bits(result, 0) == 32 && llspv_result_spec_constant_is_float(result, 0));
    assert(llspv_result_spec_constant_default(result, 0) == 0x3fc00000);
    llspv_result_free(result);
    llspv_result_free(module);

    assert(llspv_options_set_llvm_version(options, 17));
    result = llspv_write_ir(INPUT, options, LLSPV_LLVM_BITCODE);
    assert(!memcmp(llspv_result_llvm(result), "BC", 2) && !strcmp(llspv_result_version(result), "17"));
    llspv_result_free(result);
    says(llspv_print_ir(INPUT, NULL, LLSPV_STAGE_LEGALIZED), "define spir_kernel void @k(");
    int count = 0;
    llspv_result_free(llspv_trace_passes(INPUT, NULL, count_pass, &count));
    assert(count == 1);
    llspv_options_free(options);
}

static void list_what_is_known(void) {
    says(llspv_pass_names(), "\nmem2reg\n");
    says(llspv_extension_names(), "\nSPV_KHR_linkonce_odr\n");
    says(llspv_environment_names(), "\nvulkan1.3\n");
    says(llspv_builtin_names(), "\nget_global_id\n");
    llspv_result *overloads = llspv_builtin_overloads("pown");
    assert(strstr(llspv_result_json(overloads), "\"params\":[\"float\",\"int\"]"));
    says(overloads, "float pown(float, int)");
    says(llspv_builtin_header(), "__spirv_ControlBarrier");
}

static void copy_options(void) {
    llspv_options *plain = llspv_options_clone(NULL), *stripping = llspv_options_clone(plain);
    assert(llspv_options_set_strip(stripping, true));
    llspv_options *copy = llspv_options_clone(stripping);
    llspv_options_free(stripping);
    assert(llspv_options_changes_spirv(copy) && !llspv_options_changes_spirv(plain));
    uint32_t oldest = llspv_oldest_llvm_version(), newest = llspv_newest_llvm_version();
    assert(llspv_options_set_llvm_version(copy, oldest) && !llspv_options_set_llvm_version(copy, oldest - 1));
    assert(llspv_options_set_llvm_version(copy, newest) && !llspv_options_set_llvm_version(copy, newest + 1));
    llspv_options_free(copy);
    llspv_options_free(plain);
}

static void report_for_vulkan(void) {
    llspv_options *options = llspv_options_new();
    llspv_vulkan_host *host = llspv_vulkan_host_new();
    assert(llspv_vulkan_host_set_arguments(host, "uniform") && !llspv_vulkan_host_set_arguments(host, "pocket"));
    assert(llspv_vulkan_host_set_has_int64(host, true) && llspv_vulkan_host_set_range_offset(host, "zero"));
    assert(llspv_vulkan_host_set_float_mode(host, "preserve-denormals", 32));
    assert(!llspv_vulkan_host_set_float_mode(host, "preserve-denormals", 8));
    assert(llspv_options_set_vulkan_host(options, host) && llspv_options_set_environment(options, "vulkan1.3"));
    llspv_vulkan_host_free(host);
    llspv_result *report = llspv_report(INPUT, options);
    assert(strstr(llspv_result_json(report), "\"place\":{\"in\":\"block\""));
    assert(strstr(llspv_result_text(report), "shaderInt64"));
    says(report, "capability DenormPreserve");
    llspv_options_free(options);
}

static void take_an_error_apart(void) {
    static const char ir[] = "target triple = \"spir64\"\n"
                             "define spir_kernel void @k() {\n"
                             "  call void @elsewhere()\n"
                             "  ret void\n"
                             "}\n"
                             "declare void @elsewhere()\n";
    llspv_options *options = llspv_options_new();
    assert(llspv_options_set_environment(options, "vulkan1.3") && llspv_options_set_input_name(options, "k.ll"));
    llspv_result *result = llspv_compile(ir, sizeof ir - 1, options);
    const llspv_diagnostic *error = llspv_result_diagnostic(result, 0);
    assert(strstr(llspv_diagnostic_message(error), "`elsewhere` is not defined") && !llspv_result_assembly(result));
    assert(strstr(llspv_diagnostic_note(error, 0), "--link") && !llspv_diagnostic_note(error, 1));
    assert(!strcmp(llspv_diagnostic_file(error), "k.ll") && !strcmp(llspv_diagnostic_symbol(error), "@k"));
    assert(!strcmp(llspv_diagnostic_instruction(error), "call void @elsewhere()"));
    assert(llspv_diagnostic_line(error) == 3 && llspv_diagnostic_column(error) == 3);
    assert(!strncmp(ir + llspv_diagnostic_offset(error), "call", 4) && !llspv_diagnostic_source_line(error));
    llspv_result_free(result);
    llspv_options_free(options);
}

/* Reading a deeply nested type takes more stack than the thread has. */
static void compile_a_deep_type(void) {
    static char ir[16 * DEPTH];
    char *end = ir + sprintf(ir, "target triple = \"spir64\"\n@g = addrspace(1) global ");
    for (int i = 0; i < DEPTH; i++) end += sprintf(end, "[1 x ");
    end += sprintf(end, "i24");
    for (int i = 0; i < DEPTH; i++) end += sprintf(end, "]");
    end += sprintf(end, " zeroinitializer\n");
    llspv_result *result = llspv_compile(ir, (size_t)(end - ir), NULL);
    assert(llspv_result_status(result) == LLSPV_SUCCESS && strstr(llspv_result_assembly(result), "OpTypeArray"));
    llspv_result_free(result);
}

static void *run(void *unused) {
    describe_modules();
    list_what_is_known();
    copy_options();
    report_for_vulkan();
    take_an_error_apart();
    compile_a_deep_type();
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    assert(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    assert(!pthread_create(&thread, &attributes, run, NULL) && !pthread_join(thread, NULL));
    return 0;
}
