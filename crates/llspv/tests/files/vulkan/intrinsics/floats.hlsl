// arg: buffer f32 0.25 4 100 -1.75 2.5
// expect: f32 ~1e-4 0.25 0.5 2 1 0 1.1875 0.15625 14.32394 1.745329 -1 2 16 2.5 -0.25 5 11 0.6 1
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  float quarter = In[0], four = In[1], hundred = In[2], negative = In[3], tie = In[4];
  uint i = 0;
  Out[i++] = frac(negative);
  Out[i++] = rsqrt(four);
  Out[i++] = log10(hundred);
  Out[i++] = saturate(four);
  Out[i++] = step(four, quarter);
  Out[i++] = lerp(quarter, four, quarter);
  Out[i++] = smoothstep(0.0, 1.0, quarter);
  Out[i++] = degrees(quarter);
  Out[i++] = radians(hundred);
  Out[i++] = sign(negative);
  Out[i++] = round(tie);
  Out[i++] = pow(four, 2.0);
  Out[i++] = clamp(four, quarter, tie);
  Out[i++] = fmod(negative, 0.5);
  Out[i++] = length(float2(3, four));
  Out[i++] = dot(float2(four, 3), float2(2, 1));
  Out[i++] = normalize(float2(3, four)).x;
  Out[i++] = cross(float3(four, 0, 0), float3(0, quarter, 0)).z;
}
