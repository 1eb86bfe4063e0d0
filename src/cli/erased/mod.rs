//! A declared game without its types, as the commands see it. Only a program that runs them builds it.

pub mod any;
pub mod declaration;
pub mod notation;
pub mod typed;
pub mod variant;
