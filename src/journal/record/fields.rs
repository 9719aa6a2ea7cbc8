//! Helps to write and read the fields that several records have.

use crate::resume::Keys;

pub fn keys(has_key: bool, has_key_file: bool) -> Keys {
    match (has_key, has_key_file) {
        (_, true) => Keys::File,
        (true, false) => Keys::Text,
        (false, false) => Keys::None,
    }
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
