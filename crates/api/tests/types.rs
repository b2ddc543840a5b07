//! Checks that `web/js/types.d.ts` matches the Rust request and reply types.

use std::fs;

const DECLARATIONS_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/js/types.d.ts");

#[test]
fn typescript_declarations_are_up_to_date() {
    let expected = noughts_api::generate_typescript();
    if std::env::var_os("NOUGHTS_RENEW").is_some() {
        fs::write(DECLARATIONS_PATH, &expected).unwrap();
    }
    let actual = fs::read_to_string(DECLARATIONS_PATH).unwrap().replace("\r\n", "\n");
    assert!(
        actual == expected,
        "web/js/types.d.ts is outdated; its first line says how to regenerate it"
    );
}
