//! Reads an `ops` example into cases: a request to a library, and its answer.

use crate::{Example, Fault, Origin};

/// One line of an `ops` block. Its values are still text: reading them takes a float library.
#[derive(Clone, Debug)]
pub struct OperationCase {
    /// The stable id, such as `14.1:1/ties.2`.
    pub id: String,
    /// The clauses that it tests, the main one first.
    pub clauses: Vec<String>,
    /// What stands before `=>`: the operation, format, behaviour and operands.
    pub request: String,
    /// What stands after it: the results and the flags.
    pub answer: String,
    /// Where its line stands.
    pub origin: Origin,
}

impl OperationCase {
    /// The cases that an example states.
    ///
    /// # Errors
    ///
    /// If the example does not follow the notation.
    pub fn read(example: &Example) -> Result<Vec<OperationCase>, Fault> {
        let opening = match example.attributes.as_slice() {
            [name] => Some((name, "")),
            [name, cites] => cites.strip_prefix("cites=").map(|cites| (name, cites)),
            _ => None,
        };
        let (name, cites) = opening.ok_or_else(|| {
            example.origin.fault("an example opens with `ops NAME`, and optionally `cites=ID,ID`")
        })?;
        let (id, clauses) = example.identify(name, cites)?;
        let mut cases = Vec::new();
        for (line, text) in (example.origin.line + 1..).zip(example.code.lines()) {
            let text = text.split('#').next().unwrap_or_default().trim();
            if text.is_empty() {
                continue;
            }
            let origin = Origin { line, ..example.origin.clone() };
            let (request, answer) =
                text.split_once("=>").ok_or_else(|| origin.fault("a case needs `=>`"))?;
            cases.push(OperationCase {
                id: format!("{id}.{}", cases.len() + 1),
                clauses: clauses.clone(),
                request: request.trim().to_owned(),
                answer: answer.trim().to_owned(),
                origin,
            });
        }
        if cases.is_empty() {
            Err(example.origin.fault("the example has no case"))
        } else {
            Ok(cases)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Coverage, Page, Spec};

    fn coverage(block: &str) -> Coverage {
        let text =
            format!("# 14 Sums\n\n[14:1 normative]\nOne.\n\n[14:2 normative]\nTwo.\n\n{block}");
        Coverage::new(&Spec::new(vec![Page::read("sums.md", &text)]), &[])
    }

    #[test]
    fn each_line_is_a_case_of_each_clause() {
        let coverage = coverage(
            "```ops small cites=14:1\n# Exact.\nadd f32 up 1 1 => 2\n\nneg f16 up 1 => -1 # why\n```\n",
        );
        let second = &coverage.operations[1];
        assert_eq!((&*second.id, second.origin.line), ("14:2/small.2", 13));
        assert_eq!((&*second.request, &*second.answer), ("neg f16 up 1", "-1"));
        assert_eq!((coverage.of_clause("14:1").cases, coverage.of_clause("14:2").f32), (2, 1));
        assert!(coverage.faults.is_empty() && coverage.cases.is_empty());
    }

    #[test]
    fn malformed_blocks_are_faults() {
        for (block, fault) in [
            ("```ops\n```\n", "opens with `ops NAME`"),
            ("```ops a\n```\n", "has no case"),
            ("```ops a\nneg f32 up 1\n```\n", "sums.md:10: a case needs `=>`"),
            ("```ops a cites=14:3\nneg f32 up 1 => -1\n```\n", "14:3 leads nowhere"),
        ] {
            assert!(coverage(block).faults[0].to_string().contains(fault), "{block}");
        }
    }
}
