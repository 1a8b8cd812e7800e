//! Pieces of SVG. Each *x* is a percentage of the width and each *y* is in pixels, so that a drawing
//! narrows on a phone and its text keeps its size.

pub fn svg(height: u32, description: &str, body: &str) -> String {
    format!(
        "<svg width=\"100%\" height=\"{height}\" role=\"img\" aria-label=\"{description}\">{body}</svg>"
    )
}

pub fn text(class: &str, x: f64, y: u32, text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.2}%\" y=\"{y}\">{text}</text>")
}

pub fn line(class: &str, [x1, x2]: [f64; 2], [y1, y2]: [u32; 2]) -> String {
    format!(
        "<line class=\"{class}\" x1=\"{x1:.2}%\" x2=\"{x2:.2}%\" y1=\"{y1}\" y2=\"{y2}\"></line>"
    )
}

pub fn dot(class: &str, x: f64, y: u32) -> String {
    format!("<circle class=\"{class}\" cx=\"{x:.2}%\" cy=\"{y}\" r=\"3.5\"></circle>")
}

/// A shape whose `path` is in pixels from the point (`x`, `y`).
pub fn shape(class: &str, x: f64, y: u32, path: &str) -> String {
    format!("<svg x=\"{x:.2}%\" y=\"{y}\"><path class=\"{class}\" d=\"{path}\"></path></svg>")
}
