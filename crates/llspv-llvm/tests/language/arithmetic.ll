; Every operator, cast and condition, with the flags of LLVM 19.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define i32 @integers(i32 %a, i32 %b, <3 x i7> %v) {
  %1 = add i32 %a, %b
  %2 = add nuw i32 %1, 1
  %3 = sub nsw i32 -1, %2
  %4 = mul nsw nuw i32 %3, %a
  %5 = udiv exact i32 %4, %b
  %6 = sdiv i32 %5, %b
  %7 = urem i32 %6, %b
  %8 = srem i32 %7, %b
  %9 = shl nuw nsw i32 %8, 3
  %10 = lshr exact i32 %9, 2
  %11 = ashr exact i32 %10, 1
  %12 = and i32 %11, %a
  %13 = or disjoint i32 %12, %b
  %14 = xor i32 %13, -2147483648
  %15 = add <3 x i7> %v, <i7 1, i7 -64, i7 poison>
  %16 = freeze i32 %14
  ret i32 %16
}

define float @floats(float %a, float %b, i1 %c) {
  %1 = fadd fast float %a, %b
  %2 = fsub nnan float %1, %b
  %3 = fmul ninf float %2, %b
  %4 = fdiv arcp float %3, %b
  %5 = frem nsz float %4, %b
  %6 = fneg reassoc float %5
  %7 = select contract afn i1 %c, float %6, float %a
  %8 = fadd reassoc nnan ninf nsz arcp contract afn float %7, 1.0
  ret float %8
}

define void @casts(i32 %i, float %f, ptr addrspace(1) %p, <2 x i16> %v) {
  %1 = trunc nuw nsw i32 %i to i3
  %2 = zext nneg i32 %i to i128
  %3 = sext <2 x i16> %v to <2 x i64>
  %4 = fptoui float %f to i8
  %5 = fptosi float %f to i64
  %6 = uitofp nneg i32 %i to half
  %7 = sitofp i32 %i to bfloat
  %8 = fptrunc float %f to half
  %9 = fpext float %f to double
  %10 = ptrtoint ptr addrspace(1) %p to i64
  %11 = inttoptr i32 %i to ptr addrspace(3)
  %12 = bitcast <2 x i16> %v to float
  %13 = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  ret void
}

define void @conditions(i32 %a, i32 %b, <2 x double> %x, <2 x double> %y, ptr %p) {
  %i.eq = icmp eq i32 %a, %b
  %i.ne = icmp ne i32 %a, %b
  %i.ugt = icmp ugt i32 %a, %b
  %i.uge = icmp uge i32 %a, %b
  %i.ult = icmp ult i32 %a, %b
  %i.ule = icmp ule i32 %a, %b
  %i.sgt = icmp sgt i32 %a, %b
  %i.sge = icmp sge i32 %a, %b
  %i.slt = icmp slt i32 %a, %b
  %i.sle = icmp sle i32 %a, %b
  %f.false = fcmp false <2 x double> %x, %y
  %f.oeq = fcmp oeq <2 x double> %x, %y
  %f.ogt = fcmp ogt <2 x double> %x, %y
  %f.oge = fcmp oge <2 x double> %x, %y
  %f.olt = fcmp olt <2 x double> %x, %y
  %f.ole = fcmp ole <2 x double> %x, %y
  %f.one = fcmp one <2 x double> %x, %y
  %f.ord = fcmp ord <2 x double> %x, %y
  %f.uno = fcmp uno <2 x double> %x, %y
  %f.ueq = fcmp ueq <2 x double> %x, %y
  %f.ugt = fcmp ugt <2 x double> %x, %y
  %f.uge = fcmp uge <2 x double> %x, %y
  %f.ult = fcmp ult <2 x double> %x, %y
  %f.ule = fcmp ule <2 x double> %x, %y
  %f.une = fcmp une <2 x double> %x, %y
  %f.true = fcmp true <2 x double> %x, %y
  %flagged = fcmp nnan ninf olt <2 x double> %x, zeroinitializer
  %lanes = select <2 x i1> %flagged, <2 x double> %x, <2 x double> %y
  %null = icmp eq ptr %p, null
  ret void
}

define <5 x i8> @lanes(<2 x i8> %a, <2 x i8> %b, i64 %i) {
  %1 = extractelement <2 x i8> %a, i64 %i
  %2 = insertelement <2 x i8> %b, i8 %1, i1 true
  %3 = shufflevector <2 x i8> %a, <2 x i8> %2, <2 x i32> zeroinitializer
  %4 = shufflevector <2 x i8> %a, <2 x i8> undef, <1 x i32> undef
  %5 = shufflevector <2 x i8> %3, <2 x i8> %b, <5 x i32> <i32 3, i32 undef, i32 0, i32 poison, i32 1>
  ret <5 x i8> %5
}

define { i8, [2 x float] } @members({ i8, [2 x float] } %whole) {
  %array = extractvalue { i8, [2 x float] } %whole, 1
  %changed = insertvalue [2 x float] %array, float 2.0, 1
  %result = insertvalue { i8, [2 x float] } %whole, [2 x float] %changed, 1
  ret { i8, [2 x float] } %result
}
