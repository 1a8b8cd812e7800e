//! Finding out what an adapter supports.

use anyhow::{Result, bail, ensure};

use super::adapter::Link;
use super::findings::mishap_failure;
use super::generate::plain_operands;
use super::job::{Job, UNSUPPORTED};
use super::protocol::{Answer, excerpt};
use crate::session::is_interrupted;

/// The cells that are probed between two `sync` lines.
const BATCH: usize = 256;

/// Sends one plain request for each series, and keeps the series that are answered.
pub fn probe(jobs: &mut [Job], link: &mut Link) -> Result<()> {
    let (command, mut next) = (link.target.command, 0);
    let (mut is_answered, mut garbled) = (false, None);
    while next < jobs.len() {
        let mut requests = String::new();
        for Job { cell, .. } in jobs[next..].iter().take(BATCH) {
            let operands = plain_operands(&cell.call);
            cell.series
                .iter()
                .for_each(|series| requests.extend([&cell.head(series), &operands, "\n"]));
        }
        let (replies, mishap) = link.ask(&requests)?;
        if let Some(mishap) = link.target.hopeless() {
            bail!(
                "`{command}` must reply to every request, with `unsupported` if need be, but again and again: {mishap}"
            );
        }
        let mut exchanges = requests.lines().zip(replies.lines().map(Some).chain([None]));
        for job in jobs[next..].iter_mut().take(BATCH) {
            next += 1;
            let call = job.cell.call;
            for series in std::mem::take(&mut job.cell.series) {
                match (exchanges.next(), &mishap) {
                    (Some((_, Some(UNSUPPORTED))), _) => {}
                    (Some((_, Some(reply))), _) if reply.starts_with("error") => {
                        job.refusal = Some(excerpt(reply))
                    }
                    (Some((request, Some(reply))), _) => {
                        match Answer::read(&call, reply) {
                            Ok(_) => is_answered = true,
                            Err(error) => drop(garbled.get_or_insert_with(|| {
                                format!("`{}` to `{request}`: {error}", excerpt(reply))
                            })),
                        }
                        job.cell.series.push(series);
                    }
                    (Some((request, None)), Some(mishap)) => {
                        job.mishap = Some(mishap_failure(&call, request, mishap))
                    }
                    _ => {}
                }
            }
            if job.mishap.is_some() {
                job.cell.series.clear();
                break;
            }
        }
    }
    if let Some(garbled) = garbled.filter(|_| !is_answered) {
        bail!("`{command}` does not speak the line protocol: it replied {garbled}");
    }
    ensure!(!is_interrupted(), "interrupted");
    Ok(())
}
