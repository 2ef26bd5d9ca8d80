// `kernels/options.cl`.
RWStructuredBuffer<float> prices : register(u0);
StructuredBuffer<float4> options : register(t1);

static float normal(float x) {
    float t = 1 / (1 + 0.2316419f * abs(x));
    float series = t * (0.3193815f + t * (-0.3565638f + t * (1.781478f + t * (-1.821256f + t * 1.330274f))));
    float tail = 0.3989423f * exp(-x * x / 2) * series;
    return x > 0 ? 1 - tail : tail;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4 option = options[id.x] + 0.5f;
    float price = option.x, strike = option.y, years = option.z, volatility = option.w / 3, rate = 0.03f;
    float spread = volatility * sqrt(years);
    float d = (log(price / strike) + rate * years) / spread + spread / 2;
    prices[id.x] = price * normal(d) - strike * exp(-rate * years) * normal(d - spread);
}
