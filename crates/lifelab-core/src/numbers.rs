//! Numbers as people type them. Each parser's error is a sentence that says what to write.

use crate::{
    BigUint, Space,
    pattern::{Amount, Density},
};

/// Larger powers take noticeably long just to compute and print.
const MAX_BITS: u64 = 1 << 16;

/// A whole number of any size: `1000000`, `1,000,000`, `1_000_000`, `1e6`, `2.5e6`, `2^20`, or `2pow20`
/// for Windows' command prompt, which drops a `^`.
pub fn whole(text: &str) -> Result<BigUint, String> {
    let text = text.trim();
    let malformed = || "write a whole number from 0 up, as in 1000000, 1,000,000, 1e6 or 2pow20".to_owned();
    let too_large = || format!("the largest number that can be given is 2^{MAX_BITS}");
    let power = |base: BigUint, exponent: &str| {
        let exponent = digits(exponent).ok_or_else(malformed)?;
        let small = |exponent: &u32| base.bits().saturating_sub(1) * u64::from(*exponent) <= MAX_BITS;
        u32::try_from(exponent).ok().filter(small).map(|exponent| base.pow(exponent)).ok_or_else(too_large)
    };
    let number =
        if let Some((base, exponent)) = ["^", "pow", "**"].iter().find_map(|sign| text.split_once(sign)) {
            power(digits(base).ok_or_else(malformed)?, exponent)?
        } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
            let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let mantissa = plain_digits(&format!("{units}{fraction}")).ok_or_else(malformed)?;
            let scaled = mantissa * power(10u8.into(), exponent.strip_prefix('+').unwrap_or(exponent))?;
            let unit = power(10u8.into(), &fraction.len().to_string())?;
            (&scaled % &unit == BigUint::ZERO).then(|| scaled / unit).ok_or_else(malformed)?
        } else {
            digits(text).ok_or_else(malformed)?
        };
    (number <= BigUint::from(1u8) << MAX_BITS).then_some(number).ok_or_else(too_large)
}

/// Digits, perhaps in groups of three. `1,5` is refused: it may well mean one and a half.
fn digits(text: &str) -> Option<BigUint> {
    let groups: Vec<&str> = text.split([',', '_']).collect();
    let (first, rest) = groups.split_first()?;
    let leads = rest.is_empty() || ((1..=3).contains(&first.len()) && !first.starts_with('0'));
    (leads && rest.iter().all(|group| group.len() == 3)).then(|| plain_digits(&groups.concat()))?
}

fn plain_digits(text: &str) -> Option<BigUint> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// A [`whole`] number that fits a machine word.
pub fn word(text: &str) -> Result<u64, String> {
    whole(text)?.try_into().map_err(|_| format!("the largest number that can be given here is {}", u64::MAX))
}

/// A [`whole`] number from 1 to `most`.
pub fn up_to(most: u64, text: &str) -> Result<u64, String> {
    let number = whole(text)?.try_into().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("give a number from 1 to {}", crate::wording::grouped(most)))
}

/// `W` or `WxH`.
pub fn size(text: &str) -> Result<(u64, u64), String> {
    let side = |text: &str| {
        word(text).ok().filter(|side| (1..=Space::MAX_SIDE).contains(side)).ok_or(
            "write one side or two, each from 1 to 2^60, as in 100 or 120x80; \
             for a grid without end, set its edges to infinite",
        )
    };
    if let Some((width, height)) = text.split_once(['x', 'X', '×']) {
        return Ok((side(width)?, side(height)?));
    }
    // Golly writes a size as 120,100, which is also a number with a thousands separator.
    if let Some((width, height)) = text.split_once(',')
        && !height.contains(',')
        && !height.starts_with('0')
    {
        return Err(format!("write {width}x{height} for a width and a height, and one side without a comma"));
    }
    Ok((side(text)?, side(text)?))
}

/// A count of cells, or a percentage.
pub fn amount(text: &str) -> Result<Amount, String> {
    if Density::has_sign(text) {
        return text.parse().map(Amount::Density).map_err(|error| error.to_string());
    }
    word(text).map(Amount::Count).map_err(|_| {
        let fraction = text.trim().replace(',', ".");
        let (mantissa, exponent) = fraction.split_once(['e', 'E']).unwrap_or((&fraction, "0"));
        let as_density =
            |exponent: i16| format!("{mantissa}e{}%", i32::from(exponent) + 2).parse::<Density>().ok();
        match exponent.parse().ok().and_then(as_density) {
            Some(density) => {
                format!("a density needs a percent sign, or pct in its place: did you mean {density}?")
            }
            None => "write a count of live cells, as in 50, or a density, as in 30% or 30pct".to_owned(),
        }
    })
}

/// A chance, as a percentage.
pub fn chance(text: &str) -> Result<Density, String> {
    text.parse()
        .map_err(|_| "write a chance from 0% to 100% with its percent sign, as in 0.1% or 90pct".to_owned())
}

/// An amount of memory: `4G`, `1.5GB`, `512MiB`. The units are powers of 1024.
pub fn bytes(text: &str) -> Result<u64, String> {
    let parse = || {
        let text = text.trim().to_ascii_uppercase();
        let text = text.strip_suffix("IB").or(text.strip_suffix('B')).unwrap_or(&text);
        let unit =
            (1..).zip(['K', 'M', 'G', 'T']).find_map(|(power, unit)| Some((text.strip_suffix(unit)?, power)));
        match unit {
            Some((number, power)) => Some(number.trim().parse::<f64>().ok()? * 1024f64.powi(power))
                .filter(|bytes| bytes.is_finite() && *bytes >= 1.0)
                .map(|bytes| bytes as u64),
            // A small number without a unit was hardly meant as bytes.
            None => word(text).ok().filter(|&bytes| bytes >= 1 << 20),
        }
    };
    parse().ok_or_else(|| "write an amount with its unit, as in 4G or 512M".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_have_many_spellings() {
        for text in [
            "1000000",
            "1,000,000",
            "1_000_000",
            "1e6",
            "1E+6",
            "0.1e7",
            "10^6",
            "10pow6",
            "10**6",
            "1,000^2",
            " 1000000 ",
        ] {
            assert_eq!(whole(text), Ok(1_000_000u32.into()), "{text}");
        }
        assert_eq!(whole("1e100").unwrap().to_string(), format!("1{}", "0".repeat(100)));
        assert_eq!(whole("2^65536").unwrap().bits(), 65_537);
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for text in
            ["", "-1", "1.5", "1.000", "1,5", "0,500", "1000,000", "1e", "e6", "1e-1", "1.25e1", "2^", "ten"]
        {
            assert!(whole(text).unwrap_err().contains("whole number"), "{text}");
        }
        for text in ["2^65537", "9^999999999", "1e99999999999999999999"] {
            assert!(whole(text).unwrap_err().contains("largest"), "{text}");
        }
    }

    #[test]
    fn sizes() {
        assert_eq!(size("12"), Ok((12, 12)));
        assert_eq!(size("1,000"), Ok((1000, 1000)));
        assert_eq!(size("2^10 × 1e3"), Ok((1024, 1000)));
        assert!(size("120,100").unwrap_err().contains("120x100"));
        for text in ["0", "5x0", "5x", "2^61", "1x2x3"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_fraction_is_answered_with_its_percentage() {
        for (text, percentage) in
            [("0.3", "30%"), ("0,3", "30%"), (".07", "7%"), ("1e-4", "0.01%"), ("1.0", "100%")]
        {
            assert!(amount(text).unwrap_err().ends_with(&format!(" {percentage}?")), "{text}");
        }
    }

    #[test]
    fn a_percent_sign_can_be_spelt_out() {
        for text in ["30pct", "30 percent", "3e1pct"] {
            assert_eq!(amount(text), amount("30%"), "{text}");
        }
    }

    #[test]
    fn amounts_of_memory() {
        assert_eq!(["4G", "4gb", "4 GiB", "4096M", "2^32"].map(bytes), [const { Ok(4 << 30) }; 5]);
        assert_eq!(bytes("1.5K"), Ok(1536));
        for text in ["4096", "0G", "-1G", "infG", "G", "4X"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }
}
