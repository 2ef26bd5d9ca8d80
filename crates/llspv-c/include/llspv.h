/* llspv: a compiler from LLVM IR to SPIR-V.
 *
 * No function unwinds, prints or reads a file, and none ends the process unless memory runs out.
 * Any number of threads may compile at once, also with the same options, as long as none changes
 * those options meanwhile. A thread needs 2 MB of stack.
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

typedef struct llspv_options llspv_options;
typedef struct llspv_result llspv_result;

/* Later releases may add values. */
typedef enum llspv_status {
    LLSPV_SUCCESS = 0,
    /* The input is not well-formed LLVM IR. */
    LLSPV_INVALID_INPUT = 1,
    /* It has something that SPIR-V, within the options, cannot express faithfully. */
    LLSPV_UNSUPPORTED = 2,
    /* It is larger than llspv or SPIR-V allows. */
    LLSPV_LIMIT = 3,
    /* A bug in llspv. */
    LLSPV_INTERNAL = 4
} llspv_status;

/* The library's release, such as "0.1.0". */
const char *llspv_version(void);

/* The defaults: no extension, and the lowest version of SPIR-V that the module needs. */
llspv_options *llspv_options_new(void);
/* Accepts NULL. */
void llspv_options_free(llspv_options *options);

/* Each of these returns false, and changes nothing, if a name is unknown or a pointer is NULL. */

/* "1.0" to "1.6". */
bool llspv_options_set_max_version(llspv_options *options, const char *version);
/* A name such as "SPV_KHR_linkonce_odr", or "all". */
bool llspv_options_set_extension(llspv_options *options, const char *name, bool allowed);
/* What --target-env takes, such as "opencl1.2". */
bool llspv_options_set_environment(llspv_options *options, const char *name);
/* In place of the module's own, such as "spirv64v1.4-unknown-unknown". Checked when compiling. */
bool llspv_options_set_triple(llspv_options *options, const char *triple);
/* "on", "off" or "fast". */
bool llspv_options_set_contraction(llspv_options *options, const char *mode);
/* Leaves out names and source lines. */
bool llspv_options_set_strip(llspv_options *options, bool strip);
/* The most threads that one call may use, the caller's included: 1 by default, and 0 for one on each
 * processor. Only a large module starts any, and the result does not depend on them. */
bool llspv_options_set_threads(llspv_options *options, size_t threads);
/* Records the source types of kernels' arguments in OpString instructions. */
bool llspv_options_set_argument_type_strings(llspv_options *options, bool record);
/* Declares a capability, such as "Shader", only where nothing else will do. */
bool llspv_options_avoid_capability(llspv_options *options, const char *name);
/* Imports the unknown intrinsics whose names start with the prefix; "" allows all. */
bool llspv_options_allow_unknown_intrinsics(llspv_options *options, const char *prefix);

/* Compiles bitcode or text, which needs no terminator. NULL options are the defaults.
 * Never returns NULL. The result refers to neither the input nor the options. */
llspv_result *llspv_compile(const void *input, size_t size, const llspv_options *options);

llspv_status llspv_result_status(const llspv_result *result);
/* The module, which lives as long as the result. After a failure, NULL and 0. */
const uint32_t *llspv_result_words(const llspv_result *result);
size_t llspv_result_word_count(const llspv_result *result);
/* The error, or else the warnings, or else "". It is UTF-8 and lives as long as the result. */
const char *llspv_result_message(const llspv_result *result);
/* Accepts NULL. */
void llspv_result_free(llspv_result *result);

#ifdef __cplusplus
}
#endif

#endif
