// Tables of functions and of slices.
// flags: --link tests/files/languages/inputs/kernel.ll -mtriple=spirv64
// expect: 12 -6 1 3
const std = @import("std");
pub const panic = std.debug.no_panic;

fn twice(x: i32) i32 {
    return 2 * x;
}
fn negate(x: i32) i32 {
    return -x;
}
const maps = [_]*const fn (i32) i32{ twice, negate };
const names = [_][]const u8{ "a", "abc" };

export fn work(out: *[4]i32) void {
    const zero: usize = @intCast(out[0]);
    out[0] = maps[zero](6);
    out[1] = maps[zero + 1](6);
    out[2] = @intFromBool(std.mem.eql(u8, names[zero + 1], "abc"));
    out[3] = @intCast(names[zero + 1].len);
}
