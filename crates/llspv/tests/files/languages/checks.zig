// A failed check formats its message, and the formatting has checks of its own: a cycle of calls.
// flags: --link tests/files/languages/inputs/kernel.ll -mtriple=spirv64
// levels: ODebug OReleaseSafe
// warning: may call itself
// expect: 4 52 0
// traps: The last index is out of bounds, which on PTX aborts the whole launch.
// no-vulkan: lavapipe takes minutes to compile the formatting once it is inlined.
const std = @import("std");

export fn work(out: *[3]i32) void {
    const zero: usize = @intCast(out[0]);
    var room: [16]u8 = undefined;
    const text = std.fmt.bufPrint(&room, "x={d}", .{42 + zero}) catch unreachable;
    out[0] = @intCast(text.len);
    out[1] = text[2];
    out[2] = text[4 + zero];
}
