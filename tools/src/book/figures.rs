//! Figures. The library computes what they show, and `book/theme/figures.css` colours them.
//!
//! The drawings place things by percentages of their width, so their text keeps its size on a phone.

use binade_softfloat::catalogue::{DIRECTIONS, Format};
use binade_softfloat::{F6E3M2Fn, F32, F64, Rounding, Specials};

/// The figure that stands in a clause, as HTML.
pub fn of_clause(id: &str) -> Option<String> {
    let (drawing, caption) = match id {
        "3.12:1" => (layouts(&["f32", "f64"]), LAYOUTS),
        "11:2" => (
            encoding(F32::from(-6.5)),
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
        _ => return None,
    };
    Some(format!(
        "<figure class=\"drawing\">{drawing}<figcaption>{caption}</figcaption></figure>\n\n"
    ))
}

const LAYOUTS: &str = "The bits of the <b class=\"sign\">sign</b>, the <b class=\"exponent\">exponent \
    field</b> and the <b class=\"significand\">fraction</b>, to scale.";

fn svg(height: u32, description: &str, body: &str) -> String {
    format!(
        "<svg width=\"100%\" height=\"{height}\" role=\"img\" aria-label=\"{description}\">{body}</svg>"
    )
}

fn text(class: &str, x: f64, y: u32, text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.2}%\" y=\"{y}\">{text}</text>")
}

fn line(class: &str, [x1, x2]: [f64; 2], [y1, y2]: [u32; 2]) -> String {
    format!(
        "<line class=\"{class}\" x1=\"{x1:.2}%\" x2=\"{x2:.2}%\" y1=\"{y1}\" y2=\"{y2}\"></line>"
    )
}

fn dot(class: &str, x: f64, y: u32) -> String {
    format!("<circle class=\"{class}\" cx=\"{x:.2}%\" cy=\"{y}\" r=\"3.5\"></circle>")
}

/// A shape whose `path` is in pixels from the point (`x`, `y`).
fn shape(class: &str, x: f64, y: u32, path: &str) -> String {
    format!("<svg x=\"{x:.2}%\" y=\"{y}\"><path class=\"{class}\" d=\"{path}\"></path></svg>")
}

/// A bar for each format, with its fields to scale.
fn layouts(names: &[&str]) -> String {
    let formats = names.iter().map(|name| match name.parse() {
        Ok(Format::Binary(format)) => (name, format),
        _ => panic!("{name} is not a binary format"),
    });
    let widest = formats.clone().map(|(_, format)| format.width()).max().unwrap_or(1);
    let rows = formats.map(|(name, format)| {
        let fields = [
            ("sign", 1),
            ("exponent", format.exponent_bits()),
            ("integer", u32::from(format.specials() == Specials::X87)),
            ("significand", format.precision() - 1),
        ];
        let fields = fields.iter().filter(|(_, bits)| *bits > 0).map(|&(class, bits)| {
            let width = f64::from(100 * bits) / f64::from(widest);
            let label = if width > 4.0 { bits.to_string() } else { String::new() };
            format!("<span class=\"{class}\" style=\"width:{width:.3}%\">{label}</span>")
        });
        format!("<code>{name}</code><div>{}</div>", fields.collect::<String>())
    });
    format!("<div class=\"layouts\">{}</div>", rows.collect::<String>())
}

/// The bits of one value, by field.
fn encoding(value: F32) -> String {
    let bits = format!("{:032b}", value.to_bits());
    let field = value.to_bits() >> 23 & 0xff;
    let fraction = f64::from(value.to_bits() & 0x7f_ffff) / f64::from(1 << 23);
    let fields = [
        ("sign", &bits[..1], "sign".to_owned()),
        ("exponent", &bits[1..9], format!("<i>E</i> = {field}")),
        ("significand", &bits[9..], format!("<i>F</i> = {fraction} × 2<sup>23</sup>")),
    ];
    let fields = fields.map(|(class, bits, label)| {
        let cells: String = bits.chars().map(|bit| format!("<span>{bit}</span>")).collect();
        let size = bits.len();
        format!("<div class=\"{class}\" style=\"flex:{size}\"><div>{cells}</div><small>{label}</small></div>")
    });
    format!("<div class=\"encoding\">{}</div>", fields.concat())
}

/// The small values of a six-bit format on a number line.
fn spacing() -> String {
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
fn directions() -> String {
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
