/* llspv: a compiler from LLVM IR to SPIR-V and PTX, and from SPIR-V back to LLVM IR.
 *
 * No function unwinds, prints or reads a file, and none ends the process unless memory runs out.
 * Any number of threads may compile at once, also with the same options, as long as none changes
 * those options meanwhile. The work is done on a stack of llspv's own, so 128 KB are enough for a
 * thread on x86-64, and on AArch64 but for Windows. Elsewhere a thread needs 2 MB.
 *
 * Call llspv_compile, check llspv_result_status, give llspv_result_words or llspv_result_ptx to the
 * driver, and then call llspv_result_free. A driver calls llspv_reverse instead, and gives
 * llspv_result_llvm to LLVM. Every string is terminated by a NUL.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0 */

#ifndef LLSPV_H
#define LLSPV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The options of a compilation. */
typedef struct llspv_options llspv_options;
/* The result of a compilation: a module, a report, text or a list of constants, with any
 * warnings, or else an error. */
typedef struct llspv_result llspv_result;
/* An error or a warning. It is a part of its result, and lives as long as that. */
typedef struct llspv_diagnostic llspv_diagnostic;
/* What the host and the device provide to kernels that are compiled for Vulkan. */
typedef struct llspv_vulkan_host llspv_vulkan_host;

/* How a compilation ended. Later releases may add values. */
typedef enum llspv_status {
    LLSPV_SUCCESS = 0,
    /* The input is not well-formed LLVM IR or SPIR-V. */
    LLSPV_INVALID_INPUT = 1,
    /* The input uses something that cannot be translated faithfully within the options. */
    LLSPV_UNSUPPORTED = 2,
    /* The input exceeds a size limit of llspv or of SPIR-V. */
    LLSPV_LIMIT = 3,
    /* llspv has a bug. */
    LLSPV_INTERNAL = 4
} llspv_status;

/* The two forms of LLVM IR. */
typedef enum llspv_llvm_form {
    LLSPV_LLVM_BITCODE = 0,
    LLSPV_LLVM_TEXT = 1
} llspv_llvm_form;

/* The points at which llspv_print_ir can show a module: as it was read, and after all passes. */
typedef enum llspv_stage {
    LLSPV_STAGE_READ = 0,
    LLSPV_STAGE_LEGALIZED = 1
} llspv_stage;

/* Returns the library's release, such as "0.1.0". The string is static. */
const char *llspv_version(void);
/* Return the range of the releases that llspv_options_set_llvm_version takes. */
uint32_t llspv_oldest_llvm_version(void);
uint32_t llspv_newest_llvm_version(void);

/* Returns the default options, which the caller must free. They allow no extension, and give the
 * lowest version of SPIR-V that the module needs. An input of SPIR-V brings its own extensions, and
 * its version is then the limit. */
llspv_options *llspv_options_new(void);
/* Returns a copy, which the caller must free. For NULL it returns the default options. */
llspv_options *llspv_options_clone(const llspv_options *options);
/* Returns whether any option could make a module of SPIR-V other than it is. */
bool llspv_options_changes_spirv(const llspv_options *options);
/* Frees the options. Does nothing for NULL. */
void llspv_options_free(llspv_options *options);

/* Each setter returns false, and changes nothing, if a name is unknown or a pointer is NULL. */

/* Sets the highest version of SPIR-V, from "1.0" to "1.6". Hints such as nsw may then raise the
 * output's version that far. For llspv_reverse it is the highest that the input may have. */
bool llspv_options_set_max_version(llspv_options *options, const char *version);
/* Allows or forbids an extension, such as "SPV_KHR_linkonce_odr", or "all". llspv_reverse takes
 * an input with any extension that is not forbidden. */
bool llspv_options_set_extension(llspv_options *options, const char *name, bool allowed);
/* Does the same for several, whose names are separated by commas. A few that not every driver gets
 * right, such as SPV_KHR_fma and SPV_INTEL_vector_compute, are used only if they are allowed
 * singly, and not through a group or "all". */
bool llspv_options_set_extension_group(llspv_options *options, const char *names, bool allowed);
/* Holds the module to the rules of a release of OpenCL or Vulkan, such as "opencl1.2" or
 * "vulkan1.3". The names are those of --target-env. */
bool llspv_options_set_environment(llspv_options *options, const char *name);
/* Compiles for a triple such as "spirv64v1.4-unknown-unknown", in place of the module's own.
 * "nvptx64-nvidia-cuda" gives PTX. An unknown triple is reported when compiling. */
bool llspv_options_set_triple(llspv_options *options, const char *triple);
/* Chooses the GPU for PTX, such as "sm_80". The default is the one that the input names, or else
 * "sm_75". An unknown GPU is reported when compiling. */
bool llspv_options_set_cpu(llspv_options *options, const char *name);
/* Adds features as llc's -mattr does. "+ptx63" fixes the version of PTX at 6.3. By default the
 * output has the lowest version that it needs. */
bool llspv_options_add_features(llspv_options *options, const char *list);
/* Sets where a driver may fuse a multiplication with an addition: "on" (the default) where the IR
 * allows it, "off" nowhere, and "fast" in every kernel. */
bool llspv_options_set_contraction(llspv_options *options, const char *mode);
/* Sets the widest scope of a kernel's atomic operations and fences: "all-devices" (the default), or
 * "device" for a driver that lacks the scope CrossDevice, such as Mesa. */
bool llspv_options_set_widest_scope(llspv_options *options, const char *scope);
/* Leaves out debug names and source lines. */
bool llspv_options_set_strip(llspv_options *options, bool strip);
/* Sets how much of the input's debug information the output gets: "full" or "lines". The default is
 * "full" for OpenCL and for LLVM IR, and "lines" for Vulkan. PTX can have no more than lines. */
bool llspv_options_set_debug_info(llspv_options *options, const char *amount);
/* Sets the instruction set for it: "ocl-100", "nonsemantic-shader-100" or "nonsemantic-shader-200". */
bool llspv_options_set_debug_info_version(llspv_options *options, const char *name);
/* Sets the most threads that one compilation may use, including the caller's. The default is 1, and
 * 0 means one for each processor. Only a large module starts any, and the output does not depend on
 * their number. */
bool llspv_options_set_threads(llspv_options *options, size_t threads);
/* Measures each stage and pass, for llspv_result_timing_stage and llspv_result_timing_seconds. */
bool llspv_options_set_timings(llspv_options *options, bool measure);
/* Records the source types of kernels' arguments in OpString instructions. */
bool llspv_options_set_argument_type_strings(llspv_options *options, bool record);
/* Declares a capability, such as "Shader", only where nothing else will do. */
bool llspv_options_avoid_capability(llspv_options *options, const char *name);
/* Imports the unknown intrinsics whose names start with the prefix; "" allows all. */
bool llspv_options_allow_unknown_intrinsics(llspv_options *options, const char *prefix);

/* Copies the description of a host, for kernels whose environment is one of Vulkan. */
bool llspv_options_set_vulkan_host(llspv_options *options, const llspv_vulkan_host *host);
/* Returns a description that suits every device, which the caller must free. */
llspv_vulkan_host *llspv_vulkan_host_new(void);
/* Frees it. Does nothing for NULL. */
void llspv_vulkan_host_free(llspv_vulkan_host *host);
/* Set the device's maxPushConstantsSize (128 by default) and maxUniformBufferRange (16384). */
bool llspv_vulkan_host_set_push_constant_bytes(llspv_vulkan_host *host, uint32_t bytes);
bool llspv_vulkan_host_set_uniform_bytes(llspv_vulkan_host *host, uint32_t bytes);
/* Sets where values and addresses are passed: "automatic" (the default), "push-constants",
 * "uniform" or "uniform-each". */
bool llspv_vulkan_host_set_arguments(llspv_vulkan_host *host, const char *name);
/* Sets how a kernel learns its global offset: "zero", "specialized" (the default), "pushed" or
 * "regions". */
bool llspv_vulkan_host_set_range_offset(llspv_vulkan_host *host, const char *name);
/* Sets the size of the buffer for printf, which is 1 MiB by default. */
bool llspv_vulkan_host_set_printf_bytes(llspv_vulkan_host *host, uint32_t bytes);
/* Sets the size of the largest constant that is kept in private memory, which is 64 by default. */
bool llspv_vulkan_host_set_private_constant_bytes(llspv_vulkan_host *host, uint32_t bytes);
/* Say that the host enables shaderInt64, that the device's square root needs no correction, and
 * that its Fma rounds only once. */
bool llspv_vulkan_host_set_has_int64(llspv_vulkan_host *host, bool has);
bool llspv_vulkan_host_set_has_accurate_sqrt(llspv_vulkan_host *host, bool has);
bool llspv_vulkan_host_set_has_fused_fma(llspv_vulkan_host *host, bool has);
/* Asks for "round-to-nearest", "preserve-denormals" or "flush-denormals" for the floats of 16, 32
 * or 64 bits. */
bool llspv_vulkan_host_set_float_mode(llspv_vulkan_host *host, const char *name, uint32_t bits);

/* Makes llspv_reverse and llspv_write_ir write for a major release of LLVM, from 15 to 23. The
 * default is the oldest that can express the module, which every later release reads too. */
bool llspv_options_set_llvm_version(llspv_options *options, uint32_t major);
/* Sets how llspv_reverse spells builtins: as those of OpenCL C for "CL1.2" (the default) and
 * "CL2.0", or as __spirv_* functions for "SPV-IR". "SPV-IR-global" is the same, but leaves builtin
 * variables as variables. */
bool llspv_options_set_builtin_convention(llspv_options *options, const char *name);
/* Sets the specialization constants of a SPIR-V input that have the SpecId `id`. The value is 1 to
 * 8 bytes in the host's order, as for clSetProgramSpecializationConstant, and a bool takes one. An
 * unknown id or a wrong size is reported when the module is read. */
bool llspv_options_set_spec_constant(llspv_options *options, uint32_t id, const void *value,
                                     size_t size);

/* Adds a library of `size` bytes of bitcode, text or SPIR-V, which are copied. The input gets just
 * the definitions that it needs from it, and they are not exported. If several libraries define a
 * name, the first supplies it. Messages call the library `name`. */
bool llspv_options_add_library(llspv_options *options, const char *name, const void *bytes,
                               size_t size);
/* Adds a module in the same way, which is joined whole with the input, as by llvm-link. */
bool llspv_options_link(llspv_options *options, const char *name, const void *bytes, size_t size);
/* Sets what messages call the input, to tell it from the modules that it is linked with. */
bool llspv_options_set_input_name(llspv_options *options, const char *name);

/* Compiles `size` bytes of bitcode, text or SPIR-V. Text needs no terminator. NULL options mean the
 * defaults. Never returns NULL, and the caller must free the result. The input and the options may
 * be freed first, since the result refers to neither. */
llspv_result *llspv_compile(const void *input, size_t size, const llspv_options *options);
/* Translates `size` bytes of SPIR-V to LLVM IR, as llvm-spirv -r does. The module may be in either
 * byte order, and need not be aligned, valid or trusted. Any other kind of input is an error. The
 * options and the result are as for llspv_compile. */
llspv_result *llspv_reverse(const void *input, size_t size, const llspv_options *options,
                            llspv_llvm_form form);
/* Does the same for any input that llspv_compile takes, and so converts IR between releases. */
llspv_result *llspv_write_ir(const void *input, size_t size, const llspv_options *options,
                             llspv_llvm_form form);
/* Compiles the input and describes the result, for llspv_result_text and llspv_result_json. SPIR-V
 * is described as it is, unless the options could change it. */
llspv_result *llspv_report(const void *input, size_t size, const llspv_options *options);
/* Gives a SPIR-V module's assembly, for llspv_result_text. The module need not be valid. */
llspv_result *llspv_disassemble(const void *input, size_t size);
/* Gives the IR as it is at a stage, for llspv_result_text. */
llspv_result *llspv_print_ir(const void *input, size_t size, const llspv_options *options,
                             llspv_stage stage);
/* Runs the passes, and after each calls `observe` with `context`, the pass's name and the IR that
 * it left. The strings last until `observe` returns, which it must. The result has only a status. */
llspv_result *llspv_trace_passes(const void *input, size_t size, const llspv_options *options,
                                 void (*observe)(void *context, const char *pass, const char *ir),
                                 void *context);
/* Each of these gives a name on each line, for llspv_result_text. */
llspv_result *llspv_pass_names(void);
llspv_result *llspv_extension_names(void);
llspv_result *llspv_environment_names(void);
llspv_result *llspv_builtin_names(void);
/* Gives a builtin's overloads: one on each line for llspv_result_text, and for llspv_result_json an
 * array of objects with "name", "result", "params" and "becomes". */
llspv_result *llspv_builtin_overloads(const char *name);
/* Gives a header that declares the __spirv_* builtins, for llspv_result_text. */
llspv_result *llspv_builtin_header(void);
/* Returns whether the input starts with SPIR-V's magic number, in either byte order. */
bool llspv_is_spirv(const void *input, size_t size);
/* Lists the constants of a SPIR-V module that llspv_options_set_spec_constant can set. Never
 * returns NULL, and the caller must free the result. */
llspv_result *llspv_spec_constants(const void *input, size_t size);

/* Returns LLSPV_SUCCESS, or the kind of the error. */
llspv_status llspv_result_status(const llspv_result *result);
/* Returns the SPIR-V module, which lives as long as the result, or NULL if there is none. */
const uint32_t *llspv_result_words(const llspv_result *result);
/* Returns the module's length in 32-bit words, or 0 if there is none. */
size_t llspv_result_word_count(const llspv_result *result);
/* Returns the text of a PTX module, which lives as long as the result, or NULL if there is none. */
const char *llspv_result_ptx(const llspv_result *result);
/* Returns a module of SPIR-V or PTX as text that its assembler takes, or NULL if there is none. This
 * and every other string of a result live as long as the result. */
const char *llspv_result_assembly(const llspv_result *result);
/* Returns the version of SPIR-V, such as "1.4", or the release of LLVM, such as "19", or else NULL. */
const char *llspv_result_version(const llspv_result *result);
/* Returns the text of a report, a disassembly, printed IR or a list, or NULL if there is none. */
const char *llspv_result_text(const llspv_result *result);
/* Returns the JSON of a report, as `llspv --emit=report --json` prints it, or that of
 * llspv_builtin_overloads. Returns NULL for any other result. */
const char *llspv_result_json(const llspv_result *result);
/* Returns the bitcode or the text that llspv_reverse or llspv_write_ir wrote, which lives as long
 * as the result, or NULL if there is none. A NUL follows it, as LLVM's parser of text requires. */
const char *llspv_result_llvm(const llspv_result *result);
/* Returns its length in bytes without that NUL, or 0 if there is none. */
size_t llspv_result_llvm_size(const llspv_result *result);
/* Returns how many constants llspv_spec_constants found. Several may have the same SpecId. */
size_t llspv_result_spec_constant_count(const llspv_result *result);
/* Returns the SpecId of one of them, or 0 if `index` is not below their count. */
uint32_t llspv_result_spec_constant_id(const llspv_result *result, size_t index);
/* Returns the size of its value in bytes, or 0 if `index` is not below their count. */
size_t llspv_result_spec_constant_size(const llspv_result *result, size_t index);
/* Return its width in bits, which is 1 for a bool, whether it is a float, and its default's bits. */
uint32_t llspv_result_spec_constant_bits(const llspv_result *result, size_t index);
bool llspv_result_spec_constant_is_float(const llspv_result *result, size_t index);
uint64_t llspv_result_spec_constant_default(const llspv_result *result, size_t index);
/* Return the name of a stage that was timed, or NULL after the last, and the time that it took. */
const char *llspv_result_timing_stage(const llspv_result *result, size_t index);
double llspv_result_timing_seconds(const llspv_result *result, size_t index);
/* Returns the error, or else the warnings, or else "". The text is UTF-8 and lives as long as the
 * result. */
const char *llspv_result_message(const llspv_result *result);
/* Frees the result, with its module and its message. Does nothing for NULL. */
void llspv_result_free(llspv_result *result);

/* Returns the error at index 0, or else one of the warnings. Returns NULL after the last. */
const llspv_diagnostic *llspv_result_diagnostic(const llspv_result *result, size_t index);
/* Returns one line that says what is wrong. */
const char *llspv_diagnostic_message(const llspv_diagnostic *diagnostic);
/* Returns a further remark, such as an option that would help, or NULL after the last. */
const char *llspv_diagnostic_note(const llspv_diagnostic *diagnostic, size_t index);
/* Each of these returns NULL if it is not known: the name of the module, the function or variable
 * as in "@saxpy", the instruction, and the place in the source as in "saxpy.cl:3:9". */
const char *llspv_diagnostic_file(const llspv_diagnostic *diagnostic);
const char *llspv_diagnostic_symbol(const llspv_diagnostic *diagnostic);
const char *llspv_diagnostic_instruction(const llspv_diagnostic *diagnostic);
const char *llspv_diagnostic_source_line(const llspv_diagnostic *diagnostic);
/* Return the position in IR text, or 0 if it is not known. Lines and columns count from 1, and the
 * offset in bytes from 0. */
size_t llspv_diagnostic_line(const llspv_diagnostic *diagnostic);
size_t llspv_diagnostic_column(const llspv_diagnostic *diagnostic);
size_t llspv_diagnostic_offset(const llspv_diagnostic *diagnostic);

#ifdef __cplusplus
}
#endif

#endif
