//! The candidates for a least period.

/// The divisors of a number, greatest first.
pub fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all: Vec<u64> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable_by_key(|&divisor| std::cmp::Reverse(divisor));
    all.dedup();
    all
}

/// It is 1 for 1.
pub fn largest_prime_factor(number: u64) -> u64 {
    let all = divisors(number);
    all.iter()
        .copied()
        .find(|&divisor| all.iter().all(|&other| other == 1 || other >= divisor || divisor % other != 0))
        .unwrap_or(1)
}
