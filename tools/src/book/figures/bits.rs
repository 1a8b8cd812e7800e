//! Figures of encodings, field by field.

use binade_interp::inspect::Number;
use binade_softfloat::catalogue::Format;
use binade_softfloat::{Env, Specials};

/// A bar for each format, with its fields to scale.
pub fn layouts(names: &[&str]) -> String {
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

/// The bits of `text` in `format`. Each of the `fields`, from the top, is a class, a width and a label.
pub fn encoding(format: &str, text: &str, fields: &[(&str, usize, &str)]) -> String {
    let number = format.parse().and_then(|format| Number::parse(format, text, &Env::IEEE));
    let inspection = number.expect("a figure shows a number").0.inspect();
    let mut bits = inspection.fields.iter().flat_map(|field| field.digits.chars());
    let fields = fields.iter().map(|&(class, width, label)| {
        let cells = bits.by_ref().take(width).map(|bit| format!("<span>{bit}</span>"));
        format!(
            "<div class=\"{class}\" style=\"flex:{width}\"><div>{}</div><small>{label}</small></div>",
            cells.collect::<String>()
        )
    });
    format!("<div class=\"encoding\">{}</div>", fields.collect::<String>())
}
