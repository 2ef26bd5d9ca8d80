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
        r#"@reg = linkonce_odr global <32 x float> zeroinitializer #0
           @__spirv_BuiltInGlobalHWThreadIDINTEL = external addrspace(1) constant i32 #2
           declare <1 x float> @llvm.genx.rdregionf.v1f32.v32f32(<32 x float>, i32) "VCFunction"
           declare spir_func <32 x float> @_Z23__spirv_ocl_native_sqrtDv32_f(<32 x float>)

           define spir_kernel void @k(ptr addrspace(1) "VCArgumentIOKind"="0" %out) #1 {
             %id = load i32, ptr addrspace(1) @__spirv_BuiltInGlobalHWThreadIDINTEL
             %x = load <32 x float>, ptr @reg
             %root = call spir_func <32 x float> @_Z23__spirv_ocl_native_sqrtDv32_f(<32 x float> %x)
             %one = call <1 x float> @llvm.genx.rdregionf.v1f32.v32f32(<32 x float> %root, i32 %id)
             store <1 x float> %one, ptr addrspace(1) %out
             store float 1.0, ptr getelementptr (i8, ptr @reg, i64 4)
             ret void
           }
           attributes #0 = { "VCGlobalVariable" "VCVolatile" "VCByteOffset"="192" }
           attributes #2 = { "VCGlobalVariable" }
           attributes #1 = { "VCFunction" "VCSLMSize"="1024" "VCNamedBarrierCount"="2"
                             "VCFloatControl"="144" }"#,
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
        r#"%pair = type { <32 x i32>, <32 x i32> }
           declare spir_func void @__spirv_IAddCarry(ptr sret(%pair), <32 x i32>, <32 x i32>)

           define spir_func void @f(ptr %sum, <32 x i64> %at, i32 %bits, <32 x float> %x) "VCFunction" {
             %mask = bitcast i32 %bits to <32 x i1>
             %p = inttoptr <32 x i64> %at to <32 x ptr addrspace(1)>
             %y = call <32 x float> @llvm.masked.gather(<32 x ptr addrspace(1)> align 8 %p, <32 x i1> %mask, <32 x float> %x)
             %z = call <32 x float> @llvm.fma(<32 x float> %x, <32 x float> %y, <32 x float> %y)
             call void @llvm.masked.scatter(<32 x float> %z, <32 x ptr addrspace(1)> align 4 %p, <32 x i1> %mask)
             %n = bitcast <32 x float> %z to <32 x i32>
             call spir_func void @__spirv_IAddCarry(ptr sret(%pair) %sum, <32 x i32> %n, <32 x i32> %n)
             ret void
           }"#,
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
    let ir = r#"
        declare A @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1), i32, i32, i32, i32, i32, i64, i32)
        declare B @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64, i32)
        declare C @__spirv_CooperativeMatrixConstructCheckedINTEL(i32, i32, i32, i32, float)
        declare C @__spirv_CooperativeMatrixMulAddKHR(A, B, C, i64)
        declare i64 @__spirv_CooperativeMatrixLengthKHR(C)
        declare <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL(C, i64)
        declare void @__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1), i32, i32, C, i32, i32, i32, i64, i32)
        declare void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1N4sycl8bfloat16Ejjjjm(ptr addrspace(1), i32, i32, i32, i32, i64)

        define spir_kernel void @k(ptr addrspace(1) %p, i32 %x, i32 %y, i32 %h, i32 %w, i64 %stride) "sycl-module-id"="k.cpp" {
          call void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1N4sycl8bfloat16Ejjjjm(ptr addrspace(1) %p, i32 %h, i32 %w, i32 1, i32 0, i64 %stride)
          %a = call A @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1) %p, i32 %x, i32 %y, i32 0, i32 %h, i32 %w, i64 %stride, i32 0)
          %b = call B @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %p, i32 2, i64 %stride, i32 0)
          %c = call C @__spirv_CooperativeMatrixConstructCheckedINTEL(i32 %x, i32 %y, i32 %h, i32 %w, float 1.0)
          %d = call C @__spirv_CooperativeMatrixMulAddKHR(A %a, B %b, C %c, i64 64)
          %length = call i64 @__spirv_CooperativeMatrixLengthKHR(C %d)
          %place = call <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL(C %d, i64 %length)
          call void @__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1) %p, i32 %x, i32 %y, C %d, i32 1, i32 %h, i32 %w, i64 %stride, i32 0)
          ret void
        }"#;
    // Each capital letter that stands alone is a type of matrix.
    let matrices =
        [("A", "i16, 3, 8, 16, 0"), ("B", "i16, 3, 16, 16, 1"), ("C", "float, 3, 8, 16, 2")];
    let spell = |word: &str| {
        let (name, rest) =
            word.split_at(word.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        match matrices.iter().find(|row| row.0 == name) {
            Some((_, shape)) => format!("target(\"spirv.CooperativeMatrixKHR\", {shape}){rest}"),
            None => word.to_owned(),
        }
    };
    let ir: String = ir.split_inclusive([' ', '(']).map(spell).collect();
    let text = assembly("SPV_KHR_cooperative_matrix SPV_INTEL_joint_matrix", &ir);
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
