//! Program values as the adapters encode them: JSON, with a tag object for each type that JSON
//! lacks.

use crate::protocol::Language;
use serde_json::{Value, json};

/// Encodes a value that has a `name` and no JSON representation, such as `Infinity` or `Mark.X`.
pub fn encode_named(name: &str) -> Value {
    json!({ "is": name })
}

/// The inverse of `encode_named`.
pub fn get_name(value: &Value) -> Option<&str> {
    value.get("is")?.as_str()
}

/// Whether `value` is `null`, `None` or `undefined`.
pub fn is_nullish(value: &Value) -> bool {
    value.is_null() || get_name(value) == Some("undefined")
}

pub fn is_scalar(value: &Value) -> bool {
    get_name(value).map_or(!value.is_array() && !value.is_object(), |name| !name.starts_with('<'))
}

/// Converts a numeric `value`, including the two infinities.
pub fn to_number(value: &Value) -> Option<f64> {
    match get_name(value) {
        Some("Infinity") => Some(f64::INFINITY),
        Some("-Infinity") => Some(f64::NEG_INFINITY),
        _ => value.as_f64(),
    }
}

/// Recursively converts tagged tuples and NumPy arrays to JSON arrays, and tagged objects to JSON
/// objects.
pub fn strip_tags(value: &Value) -> Value {
    if let Some(fields) = value.get("fields").and_then(Value::as_object) {
        return fields.iter().map(|(name, field)| (name.clone(), strip_tags(field))).collect();
    }
    let items = value.get("tuple").or(value.get("array")).unwrap_or(value);
    items.as_array().map_or_else(|| value.clone(), |items| items.iter().map(strip_tags).collect())
}

/// Lists the JSON pointers of an untagged `value` and all its descendants, in pre-order.
pub fn list_pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(fields) if get_name(value).is_none() => {
            fields.iter().map(|(name, field)| (escape_pointer_token(name), field)).collect()
        }
        _ => Vec::new(),
    };
    let mut pointers = vec![String::new()];
    for (token, child) in children {
        pointers.extend(list_pointers(child).iter().map(|suffix| format!("/{token}{suffix}")));
    }
    pointers
}

/// Escapes `key` for use as a JSON pointer token (RFC 6901).
pub fn escape_pointer_token(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// Formats `value` as a source literal of `language`.
pub fn format_literal(value: &Value, language: Language) -> String {
    let is_python = language == Language::Python;
    let format_item = |value: &Value| format_literal(value, language);
    let format_list = |items: &Value| {
        items.as_array().into_iter().flatten().map(format_item).collect::<Vec<_>>().join(", ")
    };
    let Some((tag, content)) = value.as_object().and_then(|object| object.iter().next()) else {
        return match value {
            Value::Null if is_python => "None".into(),
            Value::Bool(flag) if is_python => if *flag { "True" } else { "False" }.into(),
            Value::Array(_) => format!("[{}]", format_list(value)),
            _ => value.to_string(),
        };
    };
    let entries: Vec<String> = match (tag.as_str(), content) {
        ("is", Value::String(name)) if is_python => {
            return name.replace("Infinity", "math.inf").replace("NaN", "nan");
        }
        ("is", Value::String(name)) => return name.clone(),
        ("tuple", _) => return format!("({})", format_list(content)),
        ("array", _) => return format!("np.array({})", format_item(content)),
        ("dict", _) if !is_python => return format!("new Map({})", format_item(content)),
        (_, Value::Array(pairs)) => pairs
            .iter()
            .map(|pair| format!("{}: {}", format_item(&pair[0]), format_item(&pair[1])))
            .collect(),
        (_, Value::Object(fields)) => {
            fields.iter().map(|(name, field)| format!("{name:?}: {}", format_item(field))).collect()
        }
        _ => Vec::new(),
    };
    format!("{{{}}}", entries.join(", "))
}

/// Removes duplicates from `items`, keeping each first occurrence.
pub fn deduplicate<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut unique_items = Vec::new();
    for item in items {
        if !unique_items.contains(&item) {
            unique_items.push(item);
        }
    }
    unique_items
}
