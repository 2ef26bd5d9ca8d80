/* Compiles the LLVM IR on standard input to SPIR-V on standard output.
 *
 *     cc compile.c $(pkg-config --cflags --libs llspv) -o compile */

#include <llspv.h>
#include <stdio.h>

int main(void) {
    static char input[1 << 24];
    size_t size = fread(input, 1, sizeof input, stdin);
    if (!feof(stdin)) {
        fputs("cannot read all of the input\n", stderr);
        return 1;
    }

    llspv_options *options = llspv_options_new();
    llspv_options_set_max_version(options, "1.2");
    llspv_result *result = llspv_compile(input, size, options);
    llspv_options_free(options);

    fputs(llspv_result_message(result), stderr);
    size_t count = llspv_result_word_count(result);
    bool done = llspv_result_status(result) == LLSPV_SUCCESS &&
                fwrite(llspv_result_words(result), sizeof(uint32_t), count, stdout) == count;
    llspv_result_free(result);
    return done ? 0 : 1;
}
