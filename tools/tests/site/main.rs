//! The built site: its links, the manual's examples and commands, and its pages in Chromium.

mod browser;
mod commands;
mod examples;
mod library;
mod links;
