//! Writes and reads a JUnit XML report that has one test suite.

use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use std::io::{self, BufRead};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaseStatus {
    Passed,
    Failure,
    Error,
}

pub struct TestCase {
    pub name: String,
    pub class_name: &'static str,
    pub status: CaseStatus,
    /// The `type` attribute. It, `message` and `description` are omitted if the case passed.
    pub failure_type: String,
    pub message: String,
    pub description: String,
    pub system_out: Option<String>,
}

/// Returns the report of `cases`. Characters that XML does not allow are replaced by U+FFFD.
pub fn serialize_report(suite_name: &str, cases: &[TestCase]) -> io::Result<Vec<u8>> {
    let count_cases = |status| cases.iter().filter(|case| case.status == status).count();
    let [test_count, failure_count, error_count] =
        [cases.len(), count_cases(CaseStatus::Failure), count_cases(CaseStatus::Error)]
            .map(|count| count.to_string());
    let attributes = [
        ("name", suite_name),
        ("tests", &test_count),
        ("skipped", "0"),
        ("failures", &failure_count),
        ("errors", &error_count),
    ];
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 4);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let write_cases = |writer: &mut _| cases.iter().try_for_each(|case| write_case(writer, case));
    writer.create_element("testsuites").with_attributes(attributes).write_inner_content(
        |writer| {
            let suite = writer.create_element("testsuite").with_attributes(attributes);
            suite.write_inner_content(write_cases).map(drop)
        },
    )?;
    let is_forbidden = |character| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let text = String::from_utf8_lossy(writer.get_ref()).replace(is_forbidden, "\u{fffd}");
    Ok((text + "\n").into_bytes())
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &TestCase) -> io::Result<()> {
    let attributes = [("name", case.name.as_str()), ("classname", case.class_name)];
    let write_children = |writer: &mut Writer<Vec<u8>>| {
        if case.status != CaseStatus::Passed {
            writer
                .create_element(if case.status == CaseStatus::Error { "error" } else { "failure" })
                .with_attributes([("message", &*case.message), ("type", &case.failure_type)])
                .write_text_content(BytesText::new(&case.description))?;
        }
        if let Some(text) = &case.system_out {
            writer.create_element("system-out").write_text_content(BytesText::new(text))?;
        }
        Ok(())
    };
    let element = writer.create_element("testcase").with_attributes(attributes);
    element.write_inner_content(write_children).map(drop)
}

/// Returns the name and status of each case, or `None` unless `input` is a complete report called
/// `suite_name`.
pub fn parse_report(
    suite_name: &str,
    input: &mut dyn BufRead,
) -> Option<Vec<(String, CaseStatus)>> {
    let (mut reader, mut buffer) = (Reader::from_reader(input), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut depth) = (Vec::<(String, CaseStatus)>::new(), 0_usize);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(element) => {
                match (depth, element.name().as_ref()) {
                    (0, "testsuites") if read_name(&element)? == suite_name => {}
                    (0, _) => return None,
                    (2, "testcase") => cases.push((read_name(&element)?, CaseStatus::Passed)),
                    (3, "failure") => cases.last_mut()?.1 = CaseStatus::Failure,
                    (3, "error") => cases.last_mut()?.1 = CaseStatus::Error,
                    _ => {}
                }
                depth += 1;
            }
            Event::End(_) if depth == 1 => return Some(cases),
            Event::End(_) => depth = depth.checked_sub(1)?,
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn read_name(element: &BytesStart) -> Option<String> {
    let attribute = element.try_get_attribute("name").ok()??;
    Some(attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok()?.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_trips_names_and_statuses() {
        let names = ["a<&\"'.py", "two\nlines\t", "bell\x07\u{ffff}"];
        let statuses = [CaseStatus::Passed, CaseStatus::Failure, CaseStatus::Error];
        let cases = [0, 1, 2].map(|index| TestCase {
            name: names[index].into(),
            class_name: "class",
            status: statuses[index],
            failure_type: "type".into(),
            message: "<".into(),
            description: "]]></testcase>".into(),
            system_out: None,
        });
        let report = serialize_report("suite", &cases).unwrap();
        let expected_names = [names[0], names[1], "bell\u{fffd}\u{fffd}"].map(String::from);
        let expected = expected_names.into_iter().zip(statuses).collect();
        assert_eq!(parse_report("suite", &mut &report[..]), Some(expected));
        assert_eq!(parse_report("other", &mut &report[..]), None);
        assert_eq!(parse_report("suite", &mut &report[..report.len() - 20]), None);
    }
}
