; A sampled image is made in one block and used in another, which SPIR-V does not allow.
; check-not: OpCopyObject
; arg: image2d 2x1 rgba f32 f32 0..8
; arg: sampler unnormalized clamp_to_edge nearest
; expect: f32 0 1 2 3 4 5 6 7
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler) {
entry:
  %both = call spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0
  %texel = call spir_func <4 x float> @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %both, <2 x i32> %at, i32 2, float 0.0)
  %place = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %x
  store <4 x float> %texel, ptr addrspace(1) %place
  %next = add i32 %x, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare spir_func <4 x float> @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>, i32, float)
