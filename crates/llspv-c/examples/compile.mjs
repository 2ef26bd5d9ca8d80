// Compiles a module with the C interface as WebAssembly, under Node:
//
//     node compile.mjs llspv.wasm INPUT OUTPUT ENVIRONMENT

import { readFileSync, writeFileSync } from "node:fs";

/**
 * The functions of `llspv.h` that are used here. Each pointer is an offset in `memory`.
 * @typedef {object} Library
 * @property {WebAssembly.Memory} memory
 * @property {() => number} llspv_options_new
 * @property {(options: number, name: number) => number} llspv_options_set_environment
 * @property {(input: number, size: number, options: number) => number} llspv_compile
 * @property {(result: number) => number} llspv_result_status
 * @property {(result: number) => number} llspv_result_message
 * @property {(result: number) => number} llspv_result_words
 * @property {(result: number) => number} llspv_result_word_count
 */

const PAGE_BYTES = 65536;
const [path, input, output, environment] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(new Uint8Array(readFileSync(path)));
const llspv = /** @type {Library} */ (instance.exports);

/**
 * Copies bytes into new pages, which the library's allocator leaves alone. A NUL follows them.
 * @param {Uint8Array} bytes
 * @returns {number} Their address.
 */
function copyIn(bytes) {
  const start = llspv.memory.grow(Math.floor(bytes.length / PAGE_BYTES) + 1) * PAGE_BYTES;
  new Uint8Array(llspv.memory.buffer).set(bytes, start);
  return start;
}

const options = llspv.llspv_options_new();
if (!llspv.llspv_options_set_environment(options, copyIn(Buffer.from(environment)))) {
  throw new Error(`there is no environment ${environment}`);
}
const ir = readFileSync(input);
const result = llspv.llspv_compile(copyIn(ir), ir.length, options);

const message = llspv.llspv_result_message(result);
const words = llspv.llspv_result_words(result);
const memory = new Uint8Array(llspv.memory.buffer);
process.stderr.write(memory.subarray(message, memory.indexOf(0, message)));
process.exitCode = llspv.llspv_result_status(result);
if (process.exitCode === 0) {
  writeFileSync(output, memory.subarray(words, words + 4 * llspv.llspv_result_word_count(result)));
}
