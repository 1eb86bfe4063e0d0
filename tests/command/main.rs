//! The `plyward` command, run as users run it.

mod compare;
mod contract;
mod conversations;
mod dice;
mod files;
mod identities;
mod in_program;
mod input;
mod laboratory;
mod learning;
mod limits;
mod matches;
mod monte_carlo;
mod own_game;
mod records;
mod result_files;
mod selective;
mod solving;
mod spellings;
mod suites;
mod support;
mod trace_answers;
mod trace_pictures;
mod trace_steps;
mod tuning;
mod verdicts;
