//! Number lines, and the order of a kernel.

use binade_softfloat::catalogue::DIRECTIONS;
use binade_softfloat::{F6E3M2Fn, F64, Rounding};

use super::svg::{dot, line, shape, svg, text};

/// The small values of a six-bit format on a number line.
pub fn spacing() -> String {
    let place = |value: f64| 3.0 + 47.0 * value;
    let values = (0..32).map(|bits| f64::from(F6E3M2Fn::from_bits(bits).convert::<F64>()));
    let values: Vec<f64> = values.take_while(|&value| value <= 2.0).collect();
    let mut body = line("axis", [0.0, 100.0], [44, 44]);
    // Two fraction bits: four values share each exponent field.
    for (field, binade) in values.windows(5).step_by(4).enumerate() {
        let class = if field == 0 { "odd" } else { "even" };
        let (start, end) = (place(binade[0]), place(binade[4]));
        let gap = format!("1/{}", 1.0 / (binade[1] - binade[0]));
        body += &line(class, [start + 0.5, end - 0.5], [24, 24]);
        body += &text(class, start.midpoint(end), 16, &gap);
        body.extend(binade[..4].iter().map(|&value| dot(class, place(value), 44)));
        body += &text("", start, 68, &binade[0].to_string());
    }
    body += &(dot("even", place(2.0), 44) + &text("", place(2.0), 68, "2"));
    body += &text("odd start", 0.0, 90, "subnormal");
    body += &text("even", place(1.125), 90, "normal");
    svg(96, "The gaps are 1/16 below 0.5, then 1/8 up to 1, then 1/4 up to 2", &body)
}

/// A number line from −2 to 3 for each direction.
pub fn directions() -> String {
    const ROW: u32 = 30;
    let place = |value: f64| 52.0 + 15.0 * value;
    let parity = |value: f64| if value % 2.0 == 0.0 { "even" } else { "odd" };
    let wholes = || (-2..=3).map(f64::from);
    let round = |value: f64, direction: Rounding| {
        f64::from(F64::from(value).round_to_integral_with(direction).0)
    };
    let mut body: String = wholes()
        .map(|whole| {
            text("", place(whole), 14, &whole.to_string().replace('-', "−"))
                + &line("axis", [place(whole); 2], [20, 24 + 8 * ROW])
        })
        .collect();
    for (row, (name, direction)) in (0..).zip(DIRECTIONS) {
        let y = 38 + ROW * row;
        body += &text("start name", 0.0, y + 4, name);
        for tie in (-2..3).map(|below| f64::from(below) + 0.5) {
            // Each half of the gap between two neighbours goes one way.
            for edge in [tie - 0.5, tie + 0.5] {
                let chosen = round(tie.midpoint(edge), direction);
                let inset = (tie - edge) * 0.2;
                body += &line(parity(chosen), [place(tie), place(edge + inset)], [y, y]);
                if chosen == edge {
                    let head = if edge < tie { "M5 0l8-4.5v9z" } else { "M-5 0l-8-4.5v9z" };
                    body += &shape(parity(chosen), place(edge), y, head);
                }
            }
            body += &shape(parity(round(tie, direction)), place(tie), y, "M-5 0l5-6 5 6-5 6z");
        }
        body.extend(wholes().map(|whole| dot(parity(whole), place(whole), y)));
    }
    svg(28 + 8 * ROW, "Where each of the eight directions sends the numbers from −2 to 3", &body)
}

/// The places that the halves of two pairs cover.
pub fn pairs() -> String {
    let place = |exponent: f64| 4.0 - 0.6 * exponent;
    let mut body = String::new();
    for exponent in [0, -50, -100, -150] {
        let x = place(exponent.into());
        let power = format!("2<tspan dy=\"-5\">{exponent}</tspan>").replace(">-", ">−");
        body += &(text("", x, 16, &power) + &line("axis", [x, x], [22, 116]));
    }
    let pi = [std::f64::consts::PI, 1.224_646_799_147_353_2e-16];
    for (y, name, halves) in [(58, "π", pi), (104, "1 + 1e−30", [1.0, 1e-30])] {
        body += &text("start", place(-2.0), y - 14, name);
        for (class, half) in ["even bar", "odd bar"].into_iter().zip(halves) {
            let top = half.log2().floor();
            body += &line(class, [place(top + 0.5), place(top - 52.5)], [y, y]);
        }
    }
    svg(120, "The halves of pi nearly touch, and those of 1 + 1e-30 are 47 places apart", &body)
}

/// Ten elements in four lanes, and the joins.
pub fn lanes() -> String {
    const ROW: u32 = 30;
    let place = |lane: u32| 12.0 + 22.0 * f64::from(lane);
    let mut y = 4 * ROW + 10;
    let mut body = String::new();
    for lane in 0..4 {
        body += &text("", place(lane), 14, &format!("lane {lane}"));
        body += &line("even", [place(lane); 2], [24, y]);
    }
    for index in 0..10 {
        let (x, y) = (place(index % 4), 46 + index / 4 * ROW);
        let name = format!("x<tspan dy=\"4\">{index}</tspan>");
        body += &(dot("even", x, y) + &text("start", x + 2.0, y + 4, &name));
    }
    for half in [2, 1] {
        for lane in 0..half {
            body += &line("odd", [place(lane); 2], [y, y + 40]);
            body += &line("odd", [place(lane + half), place(lane)], [y, y + 40]);
            body += &dot("odd", place(lane), y + 40);
        }
        y += 40;
    }
    body += &text("", place(0), y + 22, "result");
    svg(
        y + 28,
        "Lane 0 is joined with lane 2 and lane 1 with lane 3, and then lane 0 with lane 1",
        &body,
    )
}
