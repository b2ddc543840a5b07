//! What separates the fields of a line.

#[derive(Clone, Copy, PartialEq)]
pub enum Delimiter {
    /// Each line is one field.
    None,
    /// Any run of spaces.
    Spaces,
    Byte(u8),
}

impl Delimiter {
    /// The delimiters that are tried without `--delimiter`, in order of preference.
    pub const DEFAULT_CANDIDATES: [Self; 5] =
        [Self::Byte(b'\t'), Self::Byte(b','), Self::Byte(b';'), Self::Byte(b'|'), Self::Spaces];

    /// Returns the `--delimiter` value that selects this delimiter.
    pub fn to_flag_value(self) -> String {
        match self {
            Self::None => "none".into(),
            Self::Spaces => "space".into(),
            Self::Byte(b'\t') => "tab".into(),
            Self::Byte(b',') => "comma".into(),
            Self::Byte(b';') => "semicolon".into(),
            Self::Byte(byte) => format!("'{}'", char::from(byte)),
        }
    }
}
