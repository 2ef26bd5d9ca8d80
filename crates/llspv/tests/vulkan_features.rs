//! The features of a Vulkan device that the report names, although no capability stands for them.

use llspv::Options;

const PRELUDE: &str = r#"
    %longs = type target("spirv.VulkanBuffer", [0 x i64], 12, 1)
    %floats = type target("spirv.VulkanBuffer", [0 x float], 12, 1)
    %image = type target("spirv.Image", float, 5, 2, 0, 0, 2, 0)
    @zeroed = addrspace(3) global i32 0
    @long = external addrspace(3) global i64
    @private = addrspace(10) global [2 x i64] zeroinitializer"#;

/// Returns the features of a shader for this release of Vulkan, each with its cause.
fn features(release: &str, attributes: &str, code: &str) -> Vec<String> {
    let text = format!(
        r#"target triple = "spirv-unknown-vulkan{release}-compute"
        {PRELUDE}
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {attributes} {{
          {code}
          ret void
        }}"#
    );
    let report = llspv::report(text.as_bytes(), &Options::new()).unwrap();
    let lines = report.to_string();
    let printed: Vec<_> = lines.lines().filter_map(|it| it.strip_prefix("feature ")).collect();
    assert_eq!(printed.len(), report.features.len());
    printed.into_iter().map(String::from).collect()
}

/// Returns code that makes `%p` a pointer into a resource of this type.
fn pointer_into(ty: &str) -> String {
    format!(
        "%h = call {ty} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
         %p = call ptr addrspace(11) @llvm.spv.resource.getpointer({ty} %h, i32 0)\n"
    )
}

#[test]
fn zeroed_memory_needs_a_feature_only_where_the_driver_zeroes_it() {
    let code = "load volatile i32, ptr addrspace(3) @zeroed";
    let named = "shaderZeroInitializeWorkgroupMemory, for a Workgroup variable with an initializer";
    assert_eq!(features("1.3", "", code), [named]);
    assert_eq!(features("1.2", "", code), [""; 0]);
    assert_eq!(features("1.3", "", "load volatile i64, ptr addrspace(3) @long"), [""; 0]);
}

#[test]
fn wave_operations_need_a_feature_for_all_but_the_basic_types() {
    for (ty, needs) in [
        ("i8", true),
        ("i16", true),
        ("i32", false),
        ("i64", true),
        ("half", true),
        ("float", false),
        ("double", false),
        ("<2 x i64>", true),
        ("<2 x float>", false),
    ] {
        let sum = format!(
            "%x = load volatile {ty}, ptr addrspace(10) @private
             %y = call {ty} @llvm.spv.wave.reduce.sum({ty} %x)
             store volatile {ty} %y, ptr addrspace(10) @private"
        );
        let found = features("1.3", "", &sum);
        assert_eq!(found.len(), usize::from(needs), "{ty}");
        assert!(found.iter().all(|it| it.starts_with("shaderSubgroupExtendedTypes, for OpGroup")));
    }
    let vote = "%x = load volatile i64, ptr addrspace(10) @private
        %y = call i1 @llvm.spv.wave.all.equal(i64 %x)
        store volatile i1 %y, ptr addrspace(10) @private";
    let named =
        "shaderSubgroupExtendedTypes, for OpGroupNonUniformAllEqual on an integer of 64 bits";
    assert_eq!(features("1.3", "", vote), [named]);
}

#[test]
fn atomics_need_a_feature_for_their_type_and_their_memory() {
    let add = "atomicrmw add ptr addrspace(11) %p, i64 1 monotonic";
    assert_eq!(
        features("1.3", "", &(pointer_into("%longs") + add)),
        ["shaderBufferInt64Atomics, for OpAtomicIAdd on an integer of 64 bits"]
    );
    assert_eq!(
        features("1.3", "", "atomicrmw or ptr addrspace(3) @long, i64 1 monotonic"),
        ["shaderSharedInt64Atomics, for OpAtomicOr on an integer of 64 bits"]
    );
    let on_floats = pointer_into("%floats")
        + "atomicrmw xchg ptr addrspace(11) %p, float 1.0 monotonic
           atomicrmw fadd ptr addrspace(11) %p, float 1.0 monotonic";
    assert_eq!(features("1.3", "", &on_floats), [""; 0]);
}

#[test]
fn an_image_of_unknown_format_needs_two_features_before_vulkan_1_3() {
    let code = pointer_into("%image") + "store float 1.0, ptr addrspace(11) %p";
    let named = ["Read", "Write"].map(|access| {
        format!("shaderStorageImage{access}WithoutFormat, for a storage image of unknown format")
    });
    assert_eq!(features("1.2", "", &code), named);
}

#[test]
fn maximal_reconvergence_needs_a_feature() {
    assert_eq!(
        features("1.3", r#""enable-maximal-reconvergence"="true""#, ""),
        ["shaderMaximalReconvergence, for ExecutionMode MaximallyReconvergesKHR"]
    );
}
