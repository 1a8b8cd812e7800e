//! The built site: its links, the manual's examples, and its pages in Chromium.

mod browser;
mod examples;
mod guide;
mod links;
