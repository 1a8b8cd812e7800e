//! Figures. The library computes what they show, and `book/theme/figures.css` colours them.

mod bits;
mod drawings;
mod svg;

use bits::{encoding, layouts};
use drawings::{directions, lanes, pairs, spacing};

/// The figure that stands in a clause, as HTML.
pub fn of_clause(id: &str) -> Option<String> {
    let (drawing, caption) = match id {
        "3.12:1" => (layouts(&["f32", "f64"]), LAYOUTS),
        "11:2" => (
            encoding(
                "f32",
                "-6.5",
                &[
                    ("sign", 1, "sign"),
                    ("exponent", 8, "<i>E</i> = 129"),
                    ("significand", 23, "<i>F</i> = 0.625 × 2<sup>23</sup>"),
                ],
            ),
            "−6.5 in <code>f32</code>, whose bias is 127: −(1 + 0.625) × 2<sup>129 − 127</sup>.",
        ),
        "11:3" | "12:9" => (
            spacing(),
            "Every value of <code>f6e3m2fn</code> from 0 to 2. The gap halves with each step down in \
             exponent until the least normal number, and from there to zero it stays the same.",
        ),
        "11:5" => (layouts(&["f32", "tf32", "bf16", "f16", "f8e5m2", "f8e4m3", "f8e3m4"]), LAYOUTS),
        "11:8" => (layouts(&["f6e3m2fn", "f6e2m3fn", "f4e2m1fn"]), LAYOUTS),
        "11:9" => (
            layouts(&["f80", "f64"]),
            "The integer bit of <code>f80</code> follows its exponent field. Other formats imply it.",
        ),
        "12:1" => (
            directions(),
            "Rounding to the unit 1. An arrow leads to the neighbour that is chosen. A diamond is a \
             tie, and has the colour of the neighbour that it goes to: \
             <b class=\"even\">even</b> or <b class=\"odd\">odd</b>.",
        ),
        "16:3" => (
            encoding(
                "d32bid",
                "-1234.567",
                &[
                    ("sign", 1, "−"),
                    ("exponent", 8, "98"),
                    ("significand", 23, "<i>c</i> = 1234567"),
                ],
            ),
            "−1234.567 in <code>d32bid</code>, whose <i>qmin</i> is −101: \
             −1234567 × 10<sup>98 − 101</sup>.",
        ),
        "16:4" => (
            encoding(
                "d32dpd",
                "-1234.567",
                &[
                    ("sign", 1, "−"),
                    ("exponent", 2, "<i>ee</i>"),
                    ("significand", 3, "1"),
                    ("exponent", 6, "98, with <i>ee</i>"),
                    ("integer", 10, "234"),
                    ("significand", 10, "567"),
                ],
            ),
            "−1234.567 in <code>d32dpd</code>: its first digit, and two declets.",
        ),
        "17:2" => (
            pairs(),
            "The 53 places of the <b class=\"even\">high half</b> and of the \
             <b class=\"odd\">low half</b>, in two pairs. The low half has its own exponent, so the \
             zeros between them take no room.",
        ),
        "19:1" => (
            lanes(),
            "Ten elements in four lanes. Each lane <b class=\"even\">takes in</b> its elements from \
             the top down, and then the lanes are <b class=\"odd\">joined</b>.",
        ),
        _ => return None,
    };
    Some(format!(
        "<figure class=\"drawing\">{drawing}<figcaption>{caption}</figcaption></figure>\n\n"
    ))
}

const LAYOUTS: &str = "The bits of the <b class=\"sign\">sign</b>, the <b class=\"exponent\">exponent \
    field</b> and the <b class=\"significand\">fraction</b>, to scale.";
