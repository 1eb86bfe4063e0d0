//! The `plyward` command, run as users run it.

mod compare;
mod contract;
mod conversations;
mod input;
mod limits;
mod suites;
mod support;
