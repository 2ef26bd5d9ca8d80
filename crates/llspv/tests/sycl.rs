//! What DPC++ asks of Intel's drivers and `spirv-val` refuses, so that no file test can have it.
//!
//! Each test checks the text of the module. What the validator accepts is under `files/sycl`.

use llspv::{Options, SpirvVersion};

/// Compiles IR for `spir64` with these extensions, and returns its text. It must have no warnings.
fn assembly(extensions: &str, ir: &str) -> String {
    let allow = |options: Options, name: &str| options.extension(name.parse().unwrap(), true);
    let options =
        Options::new().max_version(SpirvVersion::V1_5).allow_unknown_intrinsics("llvm.genx.");
    let options = extensions.split(' ').fold(options, allow);
    let input = format!("target triple = \"spir64\"\n{ir}");
    let output =
        llspv::compile(input.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(Vec::from_iter(output.warnings().iter().map(|it| it.message())), [""; 0]);
    output.to_assembly()
}

/// Checks that each pattern matches a line, in which `*` stands for any text.
#[track_caller]
fn assert_has(text: &str, patterns: &[&str]) {
    for pattern in patterns {
        let matches = |line| {
            let skip = |rest: &'_ str, part| Some(rest.split_once(part)?.1.to_owned());
            pattern
                .split('*')
                .try_fold(String::from(line), |rest, part| skip(&rest, part))
                .is_some()
        };
        assert!(text.lines().any(matches), "no `{pattern}` in:\n{text}");
    }
}

#[test]
fn a_device_global_has_the_decorations_that_the_runtime_reads() {
    let text = assembly(
        "SPV_INTEL_global_variable_decorations SPV_INTEL_global_variable_host_access",
        r#"@g = addrspace(1) global i32 0, !spirv.Decorations !{!0, !1, !2}
           !0 = !{i32 6147, i32 2, !"_Z1g"}
           !1 = !{i32 6148, i32 1}
           !2 = !{i32 6149, i32 1}"#,
    );
    assert_has(
        &text,
        &[
            "OpCapability GlobalVariableDecorationsINTEL",
            r#"OpExtension "SPV_INTEL_global_variable_decorations""#,
            r#"OpDecorate %g HostAccessDraftINTEL 2 "_Z1g""#,
            "OpDecorate %g InitModeDraftINTEL 1",
            "OpDecorate %g ImplementInCSRINTEL 1",
        ],
    );
}

#[test]
fn explicit_simd_code_keeps_its_vectors_and_attributes() {
    let text = assembly(
        "SPV_INTEL_vector_compute SPV_INTEL_float_controls2 SPV_INTEL_hw_thread_queries",
        include_str!("sycl/simd_attributes.ll"),
    );
    assert_has(
        &text,
        &[
            "OpCapability VectorAnyINTEL",
            "OpExecutionMode %k SharedLocalMemorySizeINTEL 1024",
            "OpExecutionMode %k NamedBarrierCountINTEL 2",
            "OpExecutionMode %k RoundingModeRTPINTEL 32",
            "OpExecutionMode %k DenormPreserve 32",
            "OpExecutionMode %k DenormFlushToZero 64",
            "OpDecorate %k VectorComputeFunctionINTEL",
            "OpDecorate %llvm_genx* VectorComputeFunctionINTEL",
            "OpDecorate %out FuncParamIOKindINTEL 0",
            "OpDecorate %reg GlobalVariableOffsetINTEL 192",
            "OpDecorate %reg Volatile",
            "OpDecorate %*GlobalHWThreadIDINTEL VectorComputeVariableINTEL",
            "OpTypeVector %float 1",
            "%reg = OpVariable * Private",
            "%root = OpExtInst %v32float * native_sqrt %x",
        ],
    );
}

#[test]
fn explicit_simd_code_is_not_taken_apart_into_lanes() {
    let text = assembly(
        "SPV_INTEL_vector_compute SPV_INTEL_masked_gather_scatter",
        include_str!("sycl/simd_vectors.ll"),
    );
    assert_has(
        &text,
        &[
            "%mask = OpBitcast %v32bool %bits",
            "OpTypeVector %_ptr_CrossWorkgroup_float 32",
            "OpConvertUToPtr * %at",
            "%y = OpMaskedGatherINTEL %v32float * 8 %mask %x",
            "%z = OpExtInst %v32float * fma %x %y %y",
            "OpMaskedScatterINTEL %z * 4 %mask",
            "OpIAddCarry %pair %n %n",
        ],
    );
    assert!(!text.contains("OpCompositeExtract"), "{text}");
}

#[test]
fn a_pointer_has_a_hint_for_each_level_of_cache() {
    let text = assembly(
        "SPV_INTEL_cache_controls",
        r#"define spir_kernel void @k(ptr addrspace(1) %p) "sycl-module-id"="k.cpp" {
             %q = getelementptr i32, ptr addrspace(1) %p, i64 1, !spirv.Decorations !{!0, !1}
             store i32 0, ptr addrspace(1) %q
             ret void
           }
           !0 = !{i32 6443, i32 0, i32 2}
           !1 = !{i32 6443, i32 1, i32 0}"#,
    );
    assert_has(
        &text,
        &[
            "%q CacheControlStoreINTEL 0 WriteBackINTEL",
            "%q CacheControlStoreINTEL 1 UncachedINTEL",
        ],
    );
}

#[test]
fn a_joint_matrix_has_intels_instructions_and_operands() {
    let text = assembly(
        "SPV_KHR_cooperative_matrix SPV_INTEL_joint_matrix",
        include_str!("sycl/joint_matrix.ll"),
    );
    assert_has(
        &text,
        &[
            "OpCapability CooperativeMatrixKHR",
            "%p = OpFunctionParameter %_ptr_CrossWorkgroup_ushort",
            "OpCooperativeMatrixPrefetchINTEL %p %h %w 1 %uint_0 %stride",
            "%a = OpCooperativeMatrixLoadCheckedINTEL * %p %x %y %uint_0 %h %w %stride None",
            "%b = OpCooperativeMatrixLoadKHR * %p %uint_2 %stride None",
            "%c = OpCooperativeMatrixConstructCheckedINTEL * %x %y %h %w %float_1",
            "%d = OpCooperativeMatrixMulAddKHR * %a %b %c MatrixAAndBBFloat16ComponentsINTEL",
            "%length = OpCooperativeMatrixLengthKHR %ulong %d",
            "%place = OpCooperativeMatrixGetElementCoordINTEL %v2uint %d %length",
            "OpCooperativeMatrixStoreCheckedINTEL * %x %y %d %uint_1 %h %w %stride None",
        ],
    );
}

#[test]
fn a_kernel_can_ask_for_the_primary_size_of_sub_group() {
    let text = assembly(
        "SPV_INTEL_subgroup_requirements",
        r#"define spir_kernel void @k() !intel_reqd_sub_group_size !{!"primary"} { ret void }"#,
    );
    assert_has(&text, &["OpExecutionMode %k NamedSubgroupSizeINTEL 0"]);
    assert!(!text.contains("%k SubgroupSize"), "{text}");
}
