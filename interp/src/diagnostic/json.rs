//! Diagnostics as JSON: the fields of the upstream compiler, and the clause.

use serde_json::{Value, json};

use super::{Diagnostic, Rejection};
use crate::source::Sources;

impl Rejection {
    /// The errors as one line of JSON, an array with an object for each.
    pub fn to_json(&self) -> String {
        Value::from_iter(self.errors.iter().map(|error| to_json(error, &self.sources))).to_string()
    }
}

fn to_json(error: &Diagnostic, sources: &Sources) -> Value {
    let spans = error.labels.iter().enumerate().map(|(index, label)| {
        let position = sources.position(label.span);
        json!({
            "file": sources[label.span.file].path.to_string_lossy(),
            "start": label.span.start,
            "end": label.span.end,
            "line": position.line,
            "column": position.column,
            "label": label.text,
            "primary": index == 0,
        })
    });
    let suggestions = error.fix.iter().map(|fix| {
        json!({
            "message": fix.message,
            "file": sources[fix.span.file].path.to_string_lossy(),
            "start": fix.span.start,
            "end": fix.span.end,
            "replacement": fix.replacement,
        })
    });
    let mut object = json!({
        "severity": "error",
        "code": error.code,
        "message": error.message,
        "spans": Value::from_iter(spans),
        "suggestions": Value::from_iter(suggestions),
        "notes": [error.quotation()],
        "helps": error.advice().collect::<Vec<_>>(),
        "clause": error.clause,
    });
    if let Some(url) = error.url() {
        object["url"] = url.into();
    }
    object
}
