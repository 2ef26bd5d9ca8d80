"""Tests the installed package. `package.rs` builds its wheel and runs these."""

import ctypes
import os
import pickle
import re
import sys
import threading
import time
import unittest
import warnings
from pathlib import Path
from typing import Any

import llspv

KERNEL = """target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 42, ptr addrspace(1) %out
  ret void
}"""

CALLER = """target triple = "spir64"
declare spir_func i32 @answer()
define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = call spir_func i32 @answer()
  store i32 %x, ptr addrspace(1) %out
  ret void
}"""
ANSWER = "define spir_func i32 @answer() {\n  ret i32 42\n}"


class Compiling(unittest.TestCase):
    def test_one_kernel_goes_to_three_targets(self) -> None:
        opencl = llspv.compile(KERNEL, max_version="1.2")
        self.assertEqual((bytes(opencl)[:4], opencl.ptx), (b"\x03\x02\x23\x07", None))
        self.assertIn("OpEntryPoint Kernel %k", opencl.assembly)
        vulkan = llspv.compile(KERNEL, environment="vulkan1.3")
        self.assertEqual(vulkan.version, "1.5")
        self.assertIn("OpEntryPoint GLCompute", vulkan.assembly)
        ptx = llspv.compile(KERNEL, triple="nvptx64-nvidia-cuda", cpu="sm_80")
        self.assertIn(".target sm_80", ptx.assembly)
        self.assertEqual(bytes(ptx).decode(), ptx.ptx)

    def test_every_kind_of_input_gives_the_same_module(self) -> None:
        data = KERNEL.encode()
        inputs: list[llspv.Input] = [data, bytearray(data), memoryview(data)]
        for it in [*inputs, llspv.write_ir(KERNEL)]:
            self.assertEqual(bytes(llspv.compile(it)), bytes(llspv.compile(KERNEL)))

    def test_libraries_and_other_modules_are_linked(self) -> None:
        self.assertEqual(llspv.report(CALLER).imports, ["answer"])
        self.assertEqual(llspv.report(CALLER, libraries=[ANSWER]).imports, [])
        joined = llspv.compile(CALLER, link={"answer.ll": ANSWER})
        self.assertIn('"answer" Export', joined.assembly)

    def test_the_way_back_sets_constants(self) -> None:
        name = "@_Z20__spirv_SpecConstantii"
        ir = CALLER.replace("i32 @answer()\nd", f"i32 {name}(i32, i32)\nd")
        spirv = llspv.compile(ir.replace("@answer()", f"{name}(i32 7, i32 1)"))
        self.assertTrue(llspv.is_spirv(spirv) and not llspv.is_spirv(ir))
        self.assertEqual(
            llspv.spec_constants(spirv), [llspv.SpecConstant(7, 32, False, 1)]
        )
        constants: Any = {7: ctypes.c_int32(64)}
        back = llspv.reverse(
            spirv, text=True, llvm_version=19, spec_constants=constants
        )
        self.assertEqual(back.version, 19)
        self.assertIn(b"store i32 64", bytes(back))
        self.assertEqual(bytes(llspv.reverse(spirv))[:2], b"BC")

    def test_the_report_says_where_an_argument_goes(self) -> None:
        host: llspv.VulkanHost = {"arguments": "uniform"}
        report = llspv.report(KERNEL, environment="vulkan1.2", vulkan_host=host)
        self.assertEqual(report.kernels[0]["arguments"][0]["place"]["in"], "block")
        self.assertIn("feature bufferDeviceAddress", str(report))
        self.assertEqual(llspv.report(KERNEL, triple="nvptx64").gpu, "sm_75")

    def test_each_documented_option_is_taken(self) -> None:
        host: llspv.VulkanHost = {
            "push_constant_bytes": 256,
            "uniform_bytes": 1024,
            "arguments": "push-constants",
            "range_offset": "regions",
            "printf_bytes": 64,
            "private_constant_bytes": 0,
            "has_int64": True,
            "has_accurate_sqrt": True,
            "has_fused_fma": True,
            "float_modes": [("preserve-denormals", 32)],
        }
        options: llspv.Options = {
            "environment": "vulkan1.3",
            "triple": "spir64",
            "max_version": "1.6",
            "extensions": {"all": True, "SPV_KHR_fma": False},
            "avoid_capabilities": ["Int8"],
            "contraction": "off",
            "widest_scope": "device",
            "argument_type_strings": False,
            "allow_unknown_intrinsics": ["llvm.genx."],
            "vulkan_host": host,
            "cpu": "sm_80",
            "features": "+ptx80",
            "strip": True,
            "debug_info": "lines",
            "debug_info_version": "nonsemantic-shader-100",
            "llvm_version": 19,
            "builtin_convention": "SPV-IR",
            "spec_constants": {},
            "link": [],
            "libraries": [],
            "input_name": "k.ll",
            "threads": 2,
            "timings": True,
        }
        self.assertEqual(options.keys(), llspv.Options.__annotations__.keys())
        self.assertEqual(host.keys(), llspv.VulkanHost.__annotations__.keys())
        output = llspv.compile(KERNEL, **options)
        self.assertIn("OpCapability Int64", output.assembly)
        self.assertNotIn("OpName", output.assembly)
        self.assertEqual(output.timings[0][0], "read")


class Manual(unittest.TestCase):
    def test_the_code_on_the_page_runs(self) -> None:
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(Path(__file__).resolve().parents[3])
        page = Path("docs/python.md").read_text()
        names: dict[str, Any] = {}
        code = "".join(re.findall("```python\n(.*?)```", page, re.DOTALL))
        exec(code, names)  # noqa: S102
        self.assertIn(".entry saxpy", names["ptx"])


class Failing(unittest.TestCase):
    def test_an_error_has_the_fields_of_its_diagnostic(self) -> None:
        with self.assertRaises(llspv.UnsupportedError) as caught:
            llspv.compile(CALLER, environment="vulkan1.3", input_name="k.ll")
        error = pickle.loads(pickle.dumps(caught.exception))
        place = (error.file, error.line, error.column, error.symbol)
        self.assertEqual(place, ("k.ll", 4, 3, "@k"))
        self.assertEqual(error.instruction, "%x = call spir_func i32 @answer()")
        self.assertIn("`answer` is not defined", error.message)
        self.assertIn(error.notes[0], str(error))
        self.assertRaises(llspv.InvalidInputError, llspv.compile, "define")
        self.assertRaises(llspv.InvalidInputError, llspv.reverse, KERNEL)
        self.assertRaises(llspv.LimitError, llspv.compile, "@g = global i99999 0")

    def test_a_mistake_in_a_call_is_named(self) -> None:
        mistakes: list[tuple[type[Exception], str, Any]] = [
            (TypeError, "stirp", True),
            (TypeError, "strip", "yes"),
            (TypeError, "libraries", ANSWER),
            (TypeError, "avoid_capabilities", "Int8"),
            (ValueError, "environment", "metal"),
            (ValueError, "spec_constants", {1: bytes(9)}),
        ]
        for kind, key, value in mistakes:
            with self.assertRaisesRegex(kind, f"option `{key}`"):
                llspv.compile(KERNEL, **{key: value})
        self.assertRaises(TypeError, llspv.compile, 5)

    def test_a_warning_is_issued_for_the_caller_and_kept(self) -> None:
        with warnings.catch_warnings(record=True) as issued:
            warnings.simplefilter("always")
            output = llspv.compile(KERNEL, triple="nvptx64", features="+turbo")
        self.assertIn("turbo", output.warnings[0].message)
        seen = [(it.category, it.filename) for it in issued]
        self.assertEqual(seen, [(llspv.CompilerWarning, __file__)])


class Threads(unittest.TestCase):
    def test_another_thread_runs_during_a_compilation(self) -> None:
        line = "  store i32 42, ptr addrspace(1) %out\n"
        ir, steps = KERNEL.replace(line, line * 20_000).encode(), []

        def work() -> None:
            steps.append("begun")
            llspv.compile(ir)
            steps.append("done")

        # With so long an interval, a thread keeps the GIL until it releases it itself.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        thread = threading.Thread(target=work)
        thread.start()
        while not steps:
            time.sleep(0)
        steps.append("meanwhile")
        thread.join()
        self.assertEqual(steps, ["begun", "meanwhile", "done"])

    def test_a_small_stack_is_enough(self) -> None:
        deep = "[1 x " * 250 + "i24" + "]" * 250
        ir = f"{KERNEL}\n@g = addrspace(1) global {deep} zeroinitializer"
        outputs = []
        self.addCleanup(threading.stack_size, threading.stack_size(128 << 10))
        thread = threading.Thread(target=lambda: outputs.append(llspv.compile(ir)))
        thread.start()
        thread.join()
        self.assertIn("OpTypeArray", outputs[0].assembly)
