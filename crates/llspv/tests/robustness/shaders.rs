//! The checks of `robustness.rs`, on Vulkan shaders.

use super::*;

const WORDS: &str = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;

/// Returns code that makes `%words` the buffer at `binding`, and `%out` a pointer to its start.
fn bind(binding: usize) -> String {
    format!(
        "%words = call %words @llvm.spv.resource.handlefrombinding.i1(i32 0, i32 {binding}, i32 1, i32 0, ptr null)
         %out = call ptr addrspace(11) @llvm.spv.resource.getpointer.i1(%words %words, i32 0)"
    )
}

/// Returns a module whose entry point runs `code`, which may use the run-time values `%x` and `%c`.
fn shader(code: &str, definitions: &str) -> String {
    format!(
        "%words = type {WORDS}
         {definitions}
         attributes #0 = {{ \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" }}
         define void @main() #0 {{
           {}
           %x = load i32, ptr addrspace(11) %out
           %c = icmp eq i32 %x, 0
           {code}
           ret void
         }}",
        bind(0)
    )
}

#[test]
fn each_odd_type_is_refused_or_valid_in_each_use() -> Result<()> {
    let templates = include_str!("shader-uses.txt").split("\n\n").map(|template| {
        let (code, definitions) = template.split_once("---").unwrap_or((template, ""));
        shader(code, definitions)
    });
    each_fits_or_is_refused(include_str!("shader-types.txt"), templates)
}

#[test]
fn nesting_up_to_the_limit_fits_the_stack() {
    for open in ["[1 x ", "{"] {
        let (ty, constant) = nested(open, Limit::INDICES.maximum as usize - 4, "i32", "1");
        let code = format!(
            "%a = alloca {ty}
             call void @llvm.memcpy.p0.p0.i32(ptr %a, ptr @g, i32 4, i1 false)
             store {ty} zeroinitializer, ptr @g
             %v = load {ty}, ptr %a
             store {ty} %v, ptr addrspace(11) %out"
        );
        compiles(&shader(&code, &format!("@g = global {constant}")));
    }
}

/// Returns a chain of `depth` functions, each of which calls the next `times` times. They take a
/// pointer, so all must be inlined.
fn calls(depth: usize, times: usize) -> String {
    let call = |at| format!("call void @f{at}(ptr addrspace(11) %out)\n");
    let function = |at| {
        let calls = call(at + 1).repeat(if at + 1 < depth { times } else { 0 });
        format!("define void @f{at}(ptr addrspace(11) %out) {{ {calls} ret void }}")
    };
    shader(&call(0), &joined(depth, "\n", function))
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    compiles(&calls(3000, 1));
}

#[test]
fn a_small_file_cannot_ask_for_much_work() {
    exceeds("expanding", &calls(60, 2));

    let table = |at| {
        format!(
            "@g{at} = global {{ i32, [300000 x i32] }} {{ i32 1, [300000 x i32] zeroinitializer }}"
        )
    };
    let stores = joined(1000, "\n", |at| format!("store i32 1, ptr @g{at}"));
    exceeds("initializers", &shader(&stores, &joined(1000, "\n", table)));
}

/// These modules would exceed a limit on work if every entry point got a copy of every global, or if
/// a handle that is copied through memory could be any of the module's handles.
#[test]
fn handles_cost_no_more_for_there_being_many() {
    const MANY: usize = 1100;
    let entry = |at| {
        format!(
            "@g{at} = global %words zeroinitializer
             define void @e{at}() #0 {{ {} store %words %words, ptr @g{at} ret void }}",
            bind(at)
        )
    };
    compiles(&shader("", &joined(MANY, "\n", entry)));

    let copy = |at| {
        format!(
            "define void @f{at}(ptr %from, ptr %to) {{
               {}
               store %words %words, ptr %from
               call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 8, i1 false)
               %copy = load %words, ptr %to
               %p = call ptr addrspace(11) @llvm.spv.resource.getpointer.i1(%words %copy, i32 0)
               store i32 1, ptr addrspace(11) %p
               ret void
             }}",
            bind(at)
        )
    };
    let calls = joined(MANY / 2, "\n", |at| format!("call void @f{at}(ptr %from, ptr %to)"));
    let code = format!("%from = alloca %words\n%to = alloca %words\n{calls}");
    compiles(&shader(&code, &joined(MANY / 2, "\n", copy)));
}

/// This module would exceed a limit on work if each copy looked at every field of the struct.
#[test]
fn a_copy_costs_no_more_for_its_struct_being_long() {
    const FIELDS: usize = 1600;
    let copy = |at| {
        format!(
            "%f{at} = getelementptr %long, ptr %a, i32 0, i32 {at}
             call void @llvm.memcpy.p0.p11.i32(ptr align 4 %f{at}, ptr addrspace(11) align 4 %out, i32 8, i1 false)"
        )
    };
    let code = format!("%a = alloca %long\n{}", joined(FIELDS - 1, "\n", copy));
    compiles(&shader(&code, &format!("%long = type {{ {} }}", vec!["i32"; FIELDS].join(", "))));
}
