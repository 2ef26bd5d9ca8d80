; A virtual call could also reach any function of its type that is in no vtable. There are too many
; of those to repeat for each slot, so both slots leave them to a third dispatcher, which also serves
; the slot that no vtable has.
; check-count: 3 OpSwitch
; check-count: 1 OpFunctionCall %uint %f16
; expect: 100 200 0 1 16
target triple = "spir64"

@_ZTV1A = internal constant [4 x ptr] [ptr null, ptr null, ptr @first, ptr @second]
@callbacks = internal constant [17 x ptr] [
  ptr @f0, ptr @f1, ptr @f2, ptr @f3, ptr @f4, ptr @f5, ptr @f6, ptr @f7, ptr @f8,
  ptr @f9, ptr @f10, ptr @f11, ptr @f12, ptr @f13, ptr @f14, ptr @f15, ptr @f16
]

define spir_kernel void @k(ptr addrspace(1) %out) {
  %object = alloca ptr
  store ptr getelementptr (i8, ptr @_ZTV1A, i64 16), ptr %object
  call void @call_both(ptr %object, ptr addrspace(1) %out)
  store ptr @callbacks, ptr %object
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  call void @call_both(ptr %object, ptr addrspace(1) %out2)
  %table = load ptr, ptr %object
  %slot = getelementptr i8, ptr %table, i64 128
  %last = load ptr, ptr %slot
  %result = call i32 %last(ptr %object)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %result, ptr addrspace(1) %out4
  ret void
}

define internal void @call_both(ptr %object, ptr addrspace(1) %out) {
  %table = load ptr, ptr %object
  %f = load ptr, ptr %table
  %x = call i32 %f(ptr %object)
  store i32 %x, ptr addrspace(1) %out
  %slot = getelementptr i8, ptr %table, i64 8
  %g = load ptr, ptr %slot
  %y = call i32 %g(ptr %object)
  %next = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %y, ptr addrspace(1) %next
  ret void
}

define internal i32 @first(ptr %this) { ret i32 100 }
define internal i32 @second(ptr %this) { ret i32 200 }

define internal i32 @f0(ptr %this) { ret i32 0 }
define internal i32 @f1(ptr %this) { ret i32 1 }
define internal i32 @f2(ptr %this) { ret i32 2 }
define internal i32 @f3(ptr %this) { ret i32 3 }
define internal i32 @f4(ptr %this) { ret i32 4 }
define internal i32 @f5(ptr %this) { ret i32 5 }
define internal i32 @f6(ptr %this) { ret i32 6 }
define internal i32 @f7(ptr %this) { ret i32 7 }
define internal i32 @f8(ptr %this) { ret i32 8 }
define internal i32 @f9(ptr %this) { ret i32 9 }
define internal i32 @f10(ptr %this) { ret i32 10 }
define internal i32 @f11(ptr %this) { ret i32 11 }
define internal i32 @f12(ptr %this) { ret i32 12 }
define internal i32 @f13(ptr %this) { ret i32 13 }
define internal i32 @f14(ptr %this) { ret i32 14 }
define internal i32 @f15(ptr %this) { ret i32 15 }
define internal i32 @f16(ptr %this) { ret i32 16 }
