#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plyward_fuzz::positions(bytes));
