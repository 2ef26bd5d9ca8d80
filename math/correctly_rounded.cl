// A correctly rounded fma, sqrt and division in integer arithmetic, for a less exact target.

// Shifts right by any amount, and sets the lowest bit if a set bit is lost (a sticky bit).
INLINE double_word shift_right_sticky(double_word x, int amount) {
    amount = __builtin_elementwise_min(amount, 2 * WIDTH - 1);
    if (amount >= WIDTH) {
        x = (double_word){0, x.high | (x.low != 0)};
        amount -= WIDTH;
    }
    word lost = x.low << 1 << (WIDTH - 1 - amount);
    word low = x.high << 1 << (WIDTH - 1 - amount) | x.low >> amount;
    return (double_word){x.high >> amount, low | (lost != 0)};
}

// Rounds x * 2^exponent to the nearest number, or on a tie to the even one. x is not zero.
INLINE real round_words(double_word x, int exponent) {
    if (x.high == 0) {
        x = (double_word){x.low, 0};
        exponent -= WIDTH;
    }
    int zeros = leading_zeros(x.high);
    x = (double_word){word_at(x.high, x.low, zeros), x.low << zeros};
    int field = exponent + (2 * WIDTH - 1 - zeros) + BIAS;
    if (field > 2 * BIAS) {
        return INFINITY;
    }
    // This leaves the significand in the high word. A denormal one has fewer bits.
    int normal_field = __builtin_elementwise_max(field, 1);
    x = shift_right_sticky(x, WIDTH - PRECISION + normal_field - field);
    bool is_up = (x.low | (x.high & 1)) > SIGN_BIT;
    // The leading bit adds 1 to the exponent's field, as does a carry out of the significand.
    return from_bits(((word)(normal_field - 1) << FRACTION_BITS) + x.high + is_up);
}

real PUBLIC(fma)(real x, real y, real z) {
    if (!is_finite_nonzero(x) || !is_finite_nonzero(y)) {
        return x * y + z;
    }
    if (!is_finite_nonzero(z)) {
        return z == 0 ? x * y : z + z;
    }
    // Both terms leave their top two bits free, for a carry and for the sign.
    int spare = WIDTH - PRECISION;
    unpacked a = unpack(x);
    unpacked b = unpack(y);
    unpacked c = unpack(z);
    double_word product = multiply_words(a.significand << spare, b.significand << (spare - 2));
    double_word addend = {c.significand << (spare - 2), 0};
    int product_exponent = a.exponent + b.exponent - (2 * spare - 2);
    int addend_exponent = c.exponent - (WIDTH + spare - 2);
    int exponent = __builtin_elementwise_max(product_exponent, addend_exponent);
    product = shift_right_sticky(product, exponent - product_exponent);
    addend = shift_right_sticky(addend, exponent - addend_exponent);

    bool is_difference = (has_sign(x) != has_sign(y)) != has_sign(z);
    double_word sum = add_words(addend, is_difference ? negate_words(product) : product);
    if ((sum.high | sum.low) == 0) {
        return 0;
    }
    bool is_negative = (signed_word)sum.high < 0;
    real magnitude = round_words(is_negative ? negate_words(sum) : sum, exponent);
    return copysign(magnitude, is_negative ? -z : z);
}

// Corrects the target's square root, of which only 19 bits need be right.
real PUBLIC(sqrt)(real x) {
    if (!is_finite_positive(x)) {
        return x < 0 ? NAN : x + x;
    }
    // x is square * 4^exponent, where the square is an integer whose root has PRECISION bits.
    unpacked parts = unpack(x);
    int exponent = (parts.exponent - FRACTION_BITS) >> 1;
    int shift = parts.exponent - 2 * exponent;
    real square = (real)parts.significand * power_of_two(shift);
    real estimate = sqrt(square);
    for (int step = 0; step < BY_TYPE(0, 2); step++) {
        estimate += (square - estimate * estimate) / (2 * estimate);
    }
    word root = (word)estimate;
    // The difference is small, so arithmetic that wraps gets it right.
    word excess = (parts.significand << shift) - root * root;
    // The root is nearest if the square is between (root - 1/2)^2 and (root + 1/2)^2.
    for (; (signed_word)(excess - root) > 0; root++) {
        excess -= 2 * root + 1;
    }
    for (; (signed_word)(excess + root) <= 0; root--) {
        excess += 2 * root - 1;
    }
    return (real)root * power_of_two(exponent);
}

// Divides as on paper, with digits of many bits. The target's own division, of which only 21 bits
// need be right, guesses each digit, and the remainder makes up for a wrong guess in the next.
real PUBLIC(divide)(real x, real y) {
    if (!is_finite_nonzero(x) || !is_finite_nonzero(y)) {
        // Only the sign of a finite operand matters, and a denormal one must not count as zero.
        // A target may leave a division by zero undefined, so this multiplies.
        real inverse = is_finite_nonzero(y) ? 1 : y == 0 ? INFINITY : is_nan(y) ? y : 0;
        return (is_finite_nonzero(x) ? times_sign(1, x) : x) * times_sign(inverse, y);
    }
    int digits = BY_TYPE(2, 3);
    int digit_bits = BY_TYPE(13, 18);
    unpacked a = unpack(x);
    unpacked b = unpack(y);
    real inverse = power_of_two(digit_bits) / (real)b.significand;
    word quotient = 0;
    word rest = a.significand;
    for (int step = 0; step < digits; step++) {
        word digit = (word)(signed_word)(int)((real)(signed_word)rest * inverse);
        quotient = (quotient << digit_bits) + digit;
        rest = (rest << digit_bits) - digit * b.significand;
    }
    for (; (signed_word)rest < 0; quotient--) {
        rest += b.significand;
    }
    for (; rest >= b.significand; quotient++) {
        rest -= b.significand;
    }
    int exponent = a.exponent - b.exponent - digits * digit_bits - WIDTH;
    real magnitude = round_words((double_word){quotient, rest != 0}, exponent);
    return times_sign(times_sign(magnitude, x), y);
}
