//! The intrinsics of LLVM that cannot be translated, each with the reason.
//!
//! The error for a call of one and the manual both show the reason. LLVM's optimiser makes none of
//! them out of other code: each comes from a front end that is asked for the feature, or from a
//! back end for a processor.

/// Intrinsics that cannot be translated for one reason.
pub struct RefusedIntrinsics {
    /// The names without `llvm.`. One that ends in `.*` stands for a whole family.
    pub names: &'static [&'static str],
    /// The reason, as a clause.
    pub reason: &'static str,
}

impl RefusedIntrinsics {
    /// Makes the error for calling an intrinsic that the table lacks, with the reason if it is known.
    #[cold]
    pub fn fault(name: &[u8]) -> crate::Fault {
        let reason = Self::reason_for(name).map(|it| format!(": {it}")).unwrap_or_default();
        let name = name.escape_ascii();
        crate::Fault::unsupported(format!("the intrinsic `{name}` is not supported{reason}"))
    }

    pub const ALL: &[Self] = &[
        Self {
            names: &[
                "addressofreturnaddress",
                "call.preallocated.*",
                "localaddress",
                "localescape",
                "localrecover",
                "sponentry",
                "stackaddress",
                "stackguard",
                "stackprotector",
                "swift.async.context.addr",
            ],
            reason: "code on a device cannot see its call stack, and need not have one",
        },
        Self {
            names: &[
                "read_register",
                "read_volatile_register",
                "thread.pointer",
                "write_register",
                "write_volatile_register",
            ],
            reason: "SPIR-V cannot name a processor's registers",
        },
        Self {
            names: &["eh.*", "seh.*"],
            reason: "nothing unwinds the stack or jumps between frames on a device",
        },
        Self {
            names: &["callbr.landingpad"],
            reason: "it belongs to inline assembly that jumps, which SPIR-V cannot express",
        },
        Self {
            names: &["adjust.trampoline", "icall.branch.funnel", "init.trampoline"],
            reason: "it needs machine code that is written while the program is linked or run",
        },
        Self {
            names: &[
                "experimental.deoptimize",
                "experimental.gc.*",
                "experimental.guard",
                "experimental.patchpoint",
                "experimental.patchpoint.void",
                "experimental.stackmap",
                "gcread",
                "gcroot",
                "gcwrite",
            ],
            reason: "it needs a garbage collector or a just-in-time compiler beside the program",
        },
        Self { names: &["objc.*"], reason: "a device has no run-time library for Objective-C" },
        Self {
            names: &["asan.check.memaccess", "hwasan.*"],
            reason: "it stands for a processor's own code that reads a sanitizer's shadow memory",
        },
        Self {
            names: &["protected.field.ptr", "ptrauth.*"],
            reason: "a device cannot sign or authenticate pointers",
        },
        Self {
            names: &["coro.*"],
            reason: "LLVM's own passes must split a coroutine first, as clang has them do at every \
                     level of optimisation",
        },
        Self {
            names: &["alloc.token.id", "allow.sanitize.*"],
            reason: "its value depends on the front end's options, so LLVM's own passes must \
                     replace it first",
        },
        Self {
            names: &[
                "public.type.test",
                "type.checked.load",
                "type.checked.load.relative",
                "type.test",
            ],
            reason: "it needs the classes of the whole program, so link-time optimisation must \
                     replace it first",
        },
        Self {
            names: &["preserve.*"],
            reason: "it asks a loader of BPF programs to adjust an offset",
        },
        Self {
            names: &[
                "loop.decrement",
                "loop.decrement.reg",
                "set.loop.iterations",
                "start.loop.iterations",
                "test.set.loop.iterations",
                "test.start.loop.iterations",
            ],
            reason: "it drives a processor's loop counter, and only the back end for such a \
                     processor makes it",
        },
        Self { names: &["vscale"], reason: "SPIR-V has no scalable vectors" },
        Self {
            names: &["structured.alloca", "structured.gep"],
            reason: "it is experimental, and stands for memory whose layout LLVM leaves open",
        },
        Self {
            names: &["spv.*"],
            reason: "any that is not listed for the target is for graphics, for shaders or kernels \
                     alone, or for the inner workings of LLVM's own back end for SPIR-V",
        },
    ];

    /// Returns why the intrinsic with this full name cannot be translated, if it is listed.
    pub fn reason_for(name: &[u8]) -> Option<&'static str> {
        let is_listed = |listed: &&str| match listed.strip_suffix('*') {
            Some(family) => {
                name.strip_prefix(b"llvm.").is_some_and(|name| name.starts_with(family.as_bytes()))
            }
            None => super::intrinsic_stems(name).any(|stem| stem == *listed),
        };
        Self::ALL.iter().find(|group| group.names.iter().any(is_listed)).map(|group| group.reason)
    }
}
