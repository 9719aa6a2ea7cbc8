#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ask_fuzz::ntfy(bytes));
