=== literals
fn main() {
    println("{0755} {0xFF} {0b1010} {0o17} {1_000_000} {0xffu8} {255_u8}") // output: 755 255 10 15 1000000 255 255
    let top: u64 = 18446744073709551615
    println("{top} {top - 1} {9223372036854775808u64 > 1}") // output: 18446744073709551615 18446744073709551614 true
    println("{-9223372036854775808} {-128i8} {5 -3} {- -4} {-(2)}") // output: -9223372036854775808 -128 2 4 -2
}

=== a bare number takes the type of its context
let LIMIT = 200
let STEP: u8 = 7
let COLD = -2.5
fn half(n: u8) -> u8 { return n / 2 }
fn main() {
    let a: i32 = -5
    let b: u8 = 1 + 2 * 3
    let c: Option<u8> = Some(3)
    let d: [f32] = [0.1, 0.2]
    println("{a} {b} {half(LIMIT)} {1 + 2 + b} {LIMIT > b} {LIMIT * 2} {STEP} {COLD}") // output: -5 7 100 10 true 400 7 -2.5
    println("{unwrap_or(c, 0) + 252} {d[0] + d[1] == 0.3} {0.1 + 0.2 == 0.3}") // output: 255 true false
}

=== precedence
fn main() {
    println("{1 + 2 * 3 - 4 / 2} {1 << 2 + 1} {1 | 2 ^ 3 & 4} {20 - 5 - 3} {100 / 10 / 5}") // output: 5 8 3 12 2
    println("{1 < 2 == 3 < 4} {true || false && false} {!true == false}") // output: true true true
}

=== division, bits and shifts
fn main() {
    println("{-7 / 2} {-7 % 2} {7 % -2} {-9223372036854775808 % -1}") // output: -3 -1 1 0
    println("{200u8 << 1} {100i8 << 1} {-8 >> 1} {0x80u8 >> 7u16} {~5u8} {~5}") // output: 144 -56 -4 1 250 -6
    println("{wrapping_add(250u8, 10)} {wrapping_sub(0, 1u16)} {wrapping_mul(64i8, 2)}") // output: 4 65535 -128
}

=== conversions
fn main() {
    println("{u8(255)} {u64(-1)} {int(18446744073709551615u64)} {i32(7u8)} {u64(18446744073709551615)}")
    // output: 255 18446744073709551615 -1 7 18446744073709551615
    println("{to_int(-2.9)} {to_float(3)} {f64(f32(0.1)) == 0.1} {to_int(0.0 / 0.0)}") // output: -2 3 false -9223372036854775808
}

=== floats
fn main() {
    println("{1.0} {0.1 + 0.2} {2.0 / 3.0} {100000.0} {1234567.0} {0.00001} {-0.0} {1.0 / 0.0}")
    // output: 1 0.3 0.666667 100000 1.23457e+06 1e-05 -0 inf
    println("{sqrt(2.0)} {abs(-1.5)} {floor(-1.5)} {ceil(1.2)} {round(-2.5)} {pow(2.0, 10.0)} {sqrt(f32(4.0))}")
    // output: 1.41421 1.5 -2 2 -3 1024 2
    println(float_bits(1.0)) // output: 4607182418800017408
}

=== overflow at the operands' width
fn main() { println(0u8 - 1u8) } // stops: overflow

=== negating an unsigned number
fn main() { println(-(1u8)) } // stops: overflow

=== a conversion that doesn't fit
fn main() { println(i8(200)) } // stops: overflow

=== a large u64 fits no narrower type
fn main() { println(i32(18446744073709551615u64)) } // stops: overflow

=== zero divisor
fn main() { println(1 / 0) } // stops: division "division_by_zero"

=== zero modulus
fn main() { var n = 1  n %= 0 } // stops: division "modulo_by_zero"

=== shift by the width
fn main() { println(1u8 << 8) } // stops: fault "shift_out_of_range"

=== shift by a negative amount
fn main() { let n = -1  println(1 >> n) } // stops: fault "shift_out_of_range"

=== shift by a large unsigned amount
fn main() { println(1 << 18446744073709551615u64) } // stops: fault "shift_out_of_range"

=== newtypes
type Cents = int
type Name = string
type Percent = u8 where self <= 100 && even(self)
fn even(n: u8) -> bool { return n % 2 == 0 }
fn main() {
    let price = Cents(250)
    println("{price} {price < Cents(300)} {int(price) + 1} {Name("a") == Name("a")} {Name("b")}") // output: 250 true 251 true b
    match price { case 250 { println(Percent(100)) } case _ { } } // output: 100
    println(Percent(7)) // stops: fault "refinement_violation refinement violated constructing 'Percent' (line 88)"
}

=== stand-ins for C
extern "c" {
    fn sin(x: f64) -> f64
    fn atan2(y: float, x: float) -> float
    fn strlen(s: string) -> i64
    fn strncmp(a: string, b: string, n: i64) -> i64
    fn fopen(path: string, mode: string) -> Ptr
}
fn main() {
    println("{sin(1.0)} {atan2(1.0, 1.0) * 4.0} {strlen("hé\0x")} {strncmp("abc", "abd", 2)} {strncmp("abc", "abd", 9) < 0}")
    // output: 0.841471 3.14159 3 0 true
}
