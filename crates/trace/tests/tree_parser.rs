//! Tests the tree parser on the notations that courses and their programs use.

use noughts_trace::tree::{self, Location, ParseErrorKind, Tree};
use noughts_trace::{Number, Options};

/// Formats the subtree of `node` in a canonical notation, for comparing parse results.
fn format_tree(tree: &Tree, node: u32) -> String {
    let label = tree.get_label(node).map(|label| format!("{label}:")).unwrap_or_default();
    let children: Vec<String> =
        tree.iter_children(node).map(|child| format_tree(tree, child)).collect();
    match tree.get_value(node) {
        Some(value) => format!("{label}{}", Number(value)),
        None => format!("{label}[{}]", children.join(",")),
    }
}

fn parse_and_format(text: &str) -> String {
    format_tree(
        &tree::parse_tree(text, None).unwrap_or_else(|error| panic!("{text}: {error:?}")),
        0,
    )
}

fn assert_parses_as(expected: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(parse_and_format(text), expected, "{text}");
    }
}

fn get_error_kind(text: &str) -> ParseErrorKind {
    match tree::parse_tree(text, None) {
        Ok(tree) => panic!("{text} was parsed as {}", format_tree(&tree, 0)),
        Err(error) => error.kind,
    }
}

#[test]
fn parses_lists_with_any_bracket_style() {
    assert_parses_as(
        "[[3,-12.5],[2,4]]",
        &[
            "((3, −12.5), (2, 4))",
            "{{3 -12.5} {2 4}}",
            "\u{feff}[[3;-12.5;],\r\n # note\r <+2,4e0>,]",
            "[3,-12.5],[2,4]",
            "【【3，-12.5】，【2，4】】",
            "np.array([[3, -12.5], [2, 4]])",
            "{children: [{children: [{value: 3}, {value: -12.5}]}, {children: [2, 4]}]}",
        ],
    );
    assert_eq!(
        format_tree(&tree::parse_tree("3 -12.5 2 4", Some(2)).unwrap(), 0),
        "[[3,-12.5],[2,4]]"
    );
    assert_eq!(parse_and_format(r#"{"a \" b": [1], c = 2}"#), "[a \" b:[1],c:2]");
    assert_eq!(parse_and_format("const tree = [[1, 2], 3];"), "tree:[[1,2],3]");
}

#[test]
fn parses_labelled_nodes_in_every_notation() {
    assert_parses_as(
        "A:[B:[D:3,E:5],C:-4]",
        &[
            "A:[B:[D:3, E:5], C:-4]",
            "['A', ['B', ('D', 3), ('E', 5)], ('C', -4)]",
            "tree = ['A', ['B', ('D', 3), ('E', 5)], ('C', -4)]",
            "tree = {'A': {'B': {'D': 3, 'E': 5}, 'C': -4}}",
            "tree = dict(A=dict(B=dict(D=3, E=5), C=-4))",
            "[A, [B, (D, 3), (E, 5)], (C, -4)]",
            "(A (B (D 3) (E 5)) (C -4))",
            "('A', [('B', [('D', 3), ('E', 5)]), ('C', -4)])",
            r#"("A", None, ("B", None, ("D", 3), ("E", 5)), ("C", -4))"#,
            "{'A': {'B': {'D': 3, 'E': 5}, 'C': -4}}",
            "{'A': ['B', 'C'], 'B': ['D', 'E'], 'C': -4, 'D': 3, 'E': 5}",
            "tree = {'D': 3, 'E': 5, 'C': -4, 'B': ('D', 'E'), 'A': ('B', 'C')}",
            "tree = {'A': ['B', 'C'], 'B': ['D', 'E']}\nvalues = {'C': -4, 'D': 3, 'E': 5}",
            "{'A': ['B', 'C'], 'B': ['D', 'E'], 'C': [], 'D': [], 'E': []}, {'C': -4, 'D': 3, 'E': 5}",
            "succs = dict(A=dict(a1='B', a2='C'), B=dict(b1='D', b2='E'))\nutils = dict(C=-4, D=3, E=5)",
            "A: B C\nB: D E\nC: -4\nD: 3\nE: 5",
            "{'A': {'children': ['B', 'C'], 'value': None}, 'B': {'children': ['D', 'E']},
              'C': {'children': [], 'value': -4}, 'D': {'value': 3}, 'E': {'value': 5}}",
            "Node('A', children=[Node('B', children=[Node('D', value=3), Node('E', value=5)]), Node('C', value=-4)])",
            r#"{"id": "A", "type": "MAX", "children": [
                {"id": "B", "type": "MIN", "children": [{"id": "D", "value": 3}, {"id": "E", "value": 5}]},
                {"id": "C", "value": -4}]}"#,
        ],
    );
    assert_parses_as(
        "A:[B:[3,12],C:[2,4]]",
        &[
            "{'A': ['B', 'C'], 'B': [3, 12], 'C': [2, 4]}",
            r#"["A", [["B", [3, 12]], ["C", [2, 4]],]]"#,
            "['A', ['B', 3, 12], ['C', 2, 4]]",
            "A[B[3,12], C[2,4]]",
        ],
    );
    assert_eq!(
        parse_and_format("{'A': ['B', 7], 'B': [9, 'C'], 'C': [1, 2]}"),
        "A:[B:[9,C:[1,2]],7]"
    );
    assert_eq!(parse_and_format("[[('m', 6), ('n', 4)], [('o', 2)]]"), "[[m:6,n:4],[o:2]]");
    assert_eq!(parse_and_format("{0: [1, 2], 1: 7, 2: 9}"), "0:[1:7,2:9]");
}

#[test]
fn parses_dictionary_without_references_as_nested_tree() {
    assert_eq!(parse_and_format("{'B': [3, 5], 'C': [2, 9]}"), "[B:[3,5],C:[2,9]]");
    assert_eq!(parse_and_format("{L: {L: 1, R: 2}, R: {L: 3, R: 4}}"), "[L:[L:1,R:2],R:[L:3,R:4]]");
    assert_eq!(parse_and_format("A:{B:[3, 5]}"), "A:[B:[3,5]]");
}

#[test]
fn rejects_ambiguous_or_invalid_text() {
    let to_string = String::from;
    let cases = [
        (
            "{1: [2, 3], 2: [4, 5], 3: [6, 7]}",
            ParseErrorKind::AmbiguousReference { name: to_string("2") },
        ),
        ("('A', 0, [('B', 3), ('C', 5)])", ParseErrorKind::ValueAndChildren),
        ("{'A': ['B', 'C'], 'B': 1}", ParseErrorKind::UndefinedNode { name: to_string("C") }),
        (
            "{'A': ['B'], 'B': 1, 'B': 2}",
            ParseErrorKind::DuplicateDefinition { name: to_string("B") },
        ),
        ("{'A': ['B'], 'B': ['C'], 'C': ['B']}", ParseErrorKind::Cycle { name: to_string("B") }),
        (
            "{A: [C], B: [C], C: 1}",
            ParseErrorKind::MultipleRoots { first: to_string("A"), second: to_string("B") },
        ),
        (
            "{type: 'and', children: [1, 2]}",
            ParseErrorKind::UnknownField { name: to_string("type") },
        ),
        ("[[l2, 4], [3, 5]]", ParseErrorKind::NotANumber { word: to_string("l2") }),
    ];
    for (text, expected) in cases {
        assert_eq!(get_error_kind(text), expected, "{text}");
    }
}

#[test]
fn parses_trees_that_only_resemble_rejected_ones() {
    for (text, expected) in [
        ("{good: 5, average: 3}", "[good:5,average:3]"),
        ("['A', ('average', 3), ('meaning', 1, 2)]", "A:[average:3,meaning:[1,2]]"),
        ("{children: [{name: 'Random', value: 3}, 4]}", "[Random:3,4]"),
        ("random_tree = [[1, 2], 3]", "random_tree:[[1,2],3]"),
        ("[[0.3, 0.6], [0.7, 0.2]]", "[[0.3,0.6],[0.7,0.2]]"),
        ("[[0.3, -0.2], [0.7, 0.1]]", "[[0.3,-0.2],[0.7,0.1]]"),
        ("[[[0.3, -0.2], [0.7, 0.1]], 0]", "[[[0.3,-0.2],[0.7,0.1]],0]"),
        ("[[[-0.2, 0.3], [0.1, 0.7]], 0]", "[[[-0.2,0.3],[0.1,0.7]],0]"),
        ("[[0.5, 4], [0.5, 16]]", "[[0.5,4],[0.5,16]]"),
        ("[[0.5, 3], [0.25, 4]]", "[[0.5,3],[0.25,4]]"),
        ("((1, 2), 0.5)", "[[1,2],0.5]"),
        ("[(0, 5), (1, 9)]", "[[0,5],[1,9]]"),
        ("[[a:0.25, b:4], [c:0.75, d:16]]", "[[a:0.25,b:4],[c:0.75,d:16]]"),
        (r#"[["3", "5"], [2e0, -9]]"#, "[[3,5],[2,-9]]"),
        (r#"{"tree": {"A": {"B": [3, 5], "C": 2}}}"#, "A:[B:[3,5],C:2]"),
        ("A:[{children: [3, 5]}, {children: [2, 9]}]", "A:[[3,5],[2,9]]"),
        ("['Left branch': [3, 5], 'Move 2': 9]", "[Left branch:[3,5],Move 2:9]"),
        ("{MIN: [3, 5], MIN: [2, 9]}", "[MIN:[3,5],MIN:[2,9]]"),
        ("[3, 5,\n 2\n 9]", "[3,5,2,9]"),
        ("root = 'B'\n{'A': ['B', 1], 'B': [3, 5]}", "B:[3,5]"),
    ] {
        assert_eq!(parse_and_format(text), expected, "{text}");
    }
}

#[test]
fn decodes_escape_sequences() {
    assert_parses_as(
        "根:[左:[3,5],😀é:2]",
        &[
            r#"{"\u6839": {"\u5de6": [3, 5], "\ud83d\ude00\u00e9": 2}}"#,
            r"{'\u6839': {'\u5de6': [3, 5], '😀\u00e9': 2}}",
        ],
    );
    assert_eq!(parse_and_format(r#"['it\'s "a\\b"': 1, 2]"#), r#"[it's "a\b":1,2]"#);
    assert_eq!(
        get_error_kind(r"['\xe9': 1]"),
        ParseErrorKind::InvalidEscape { word: r"'\xe9'".into() }
    );
    assert_eq!(
        get_error_kind(r#"{"\ud83d": 1}"#),
        ParseErrorKind::InvalidEscape { word: r#""\ud83d""#.into() }
    );
}

#[test]
fn rejects_text_that_would_be_parsed_as_a_different_tree() {
    let make_field_error = |name: &str| ParseErrorKind::UnknownField { name: name.into() };
    let make_separator_error =
        |text: &str| ParseErrorKind::AmbiguousSeparator { text: text.into() };
    let cases = [
        (r#"[{"children": [3, 5]}, {"children": [2, 9]}]"#, ParseErrorKind::MultipleTrees),
        (r#"[{"name": "A", "children": [3, 5]}]"#, ParseErrorKind::MultipleTrees),
        (r#"{"trees": [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}"#, ParseErrorKind::MultipleTrees),
        (r#"{"tree1": [[1, 2], 3], "tree2": [[5, 6], 7]}"#, ParseErrorKind::MultipleTrees),
        (
            r#"[{"tree": [1, 2], "answer": 2}, {"tree": [3, 4], "answer": 4}]"#,
            ParseErrorKind::MultipleTrees,
        ),
        ("[[1, 2], [3, 4]]\n[[5, 6], [7, 8]]", ParseErrorKind::TrailingText),
        ("[{'A': {'B': [3, 5]}}, {'A': {'B': [2, 9]}}]", ParseErrorKind::MultipleTrees),
        ("[{'A': ['B'], 'B': 3}, {'A': ['B'], 'B': 5}]", ParseErrorKind::MultipleTrees),
        (r#"{"leaves": [3, 5, 2, 9], "b": 2}"#, make_field_error("b")),
        ("[[1, 2], [3, 4]] 7", ParseErrorKind::TrailingText),
        ("1. [[1, 2], [3, 4]]", ParseErrorKind::TrailingText),
        ("leaves = [3, 5, 2, 9]\ndepth = 2", ParseErrorKind::TrailingText),
        ("B: 3 5\nC: 2 9", ParseErrorKind::TrailingText),
        ("tree = ([[3, 5], [2, 9]])", ParseErrorKind::AmbiguousBrackets),
        ("Tree([Tree([3, 5]), Tree([2, 9])])", ParseErrorKind::AmbiguousBrackets),
        (r#"{"A": [{"B": [3, 5]}, {"C": [2, 9]}]}"#, ParseErrorKind::AmbiguousBrackets),
        ("Left branch:[3, 5]", ParseErrorKind::UnquotedLabel { text: "Left branch".into() }),
        (
            "[Move 1: [3, 5], Move 2: [2, 9]]",
            ParseErrorKind::UnquotedLabel { text: "Move 1".into() },
        ),
        ("['A', [Node 1, 3, 5], 2]", make_separator_error("Node 1")),
        ("[1 500, 2 500]", make_separator_error("1 500")),
        ("[1,000, 2,000]", make_separator_error("1,000")),
        ("[3,5; 2,9]", make_separator_error("5; 2")),
        (r#"["1", ["2", 3, 5], 9]"#, ParseErrorKind::NumericLabel { word: "1".into() }),
        (r#"{"L": [3, 5], "L": [2, 9]}"#, ParseErrorKind::DuplicateDefinition { name: "L".into() }),
        ("Node(0, Node(3), Node(5))", ParseErrorKind::ValueAndChildren),
        ("{type: 'leaf', children: [1, 2]}", ParseErrorKind::LeafWithChildren),
        (r#"{"value": 3, "left": {"value": 1}, "right": {"value": 2}}"#, make_field_error("left")),
        (r#"{"children": [{"value": 3, "visits": 9}, 4]}"#, make_field_error("visits")),
        (r#"{"id": 1, "branches": [3, 5]}"#, make_field_error("branches")),
        (r#"{"tree": [[3, 5], [2, 9]], "answer": 7}"#, make_field_error("answer")),
        (r#"{"nodes": [0, 1, 2], "edges": [[0, 1], [0, 2]]}"#, make_field_error("nodes")),
        ("root = 'A'\n{'A': ['B', 1], 'B': [3, 5]}\nis_max = 0", make_field_error("is_max")),
    ];
    for (text, expected) in cases {
        assert_eq!(get_error_kind(text), expected, "{text}");
    }
}

#[test]
fn checks_root_player_of_grouped_leaves() {
    let tree = tree::parse_tree("MIN:[3, 5, 2, 9]", Some(2)).unwrap();
    assert_eq!(
        tree.check_turns(&Options::default()),
        Err(ParseErrorKind::WrongPlayerLevel { name: "MIN".into() })
    );
}

#[test]
fn declared_player_must_match_level() {
    for text in [
        "MIN:[MAX:[1,2],3]",
        "MinNode:[[1,2],3]",
        "'A (min)':[1,2]",
        "min_1:['A', [1, 2]]",
        "{type: 'min', children: [{type: 'max', children: [1]}]}",
    ] {
        let tree = tree::parse_tree(text, None).unwrap();
        assert_eq!(tree.check_turns(&Options { min_root: true, ..Options::default() }), Ok(()));
        assert_eq!(
            tree.check_turns(&Options::default()),
            Err(ParseErrorKind::WrongPlayerLevel { name: "MIN".into() })
        );
    }
}

#[test]
fn parse_error_has_location_and_kind() {
    let cases = [
        ("[[1,2],[3", (1, 8), ParseErrorKind::UnclosedBracket { missing: ']' }),
        ("[1,\n (2]]", (2, 4), ParseErrorKind::MismatchedBracket { expected: ')', actual: ']' }),
        ("[1,,2]", (1, 4), ParseErrorKind::UnexpectedSeparator),
        ("[1,[]]", (1, 4), ParseErrorKind::EmptyList),
        ("[1,two]", (1, 4), ParseErrorKind::NotANumber { word: "two".into() }),
        ("[1,NaN]", (1, 4), ParseErrorKind::OutOfRange { word: "NaN".into() }),
        ("[1]]", (1, 4), ParseErrorKind::UnmatchedBracket { actual: ']' }),
    ];
    for (text, (line, column), expected) in cases {
        let error = tree::parse_tree(text, None).unwrap_err();
        assert_eq!((error.location, error.kind), (Some(Location { line, column }), expected));
    }
    let leaf_count_error = tree::parse_tree("1 2 3 4 5", Some(2)).unwrap_err().kind;
    assert_eq!(
        leaf_count_error,
        ParseErrorKind::InvalidLeafCount {
            leaf_count: 5,
            branching_factor: 2,
            lower_valid_count: 4,
            upper_valid_count: 8
        }
    );
}

#[test]
fn enforces_size_limits() {
    let nest_lists = |depth: usize| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(parse_and_format(&nest_lists(64)), nest_lists(64));
    assert_eq!(get_error_kind(&nest_lists(65)), ParseErrorKind::TooDeep);
    assert_eq!(get_error_kind(&"[".repeat(100_000)), ParseErrorKind::TooDeep);
    assert_eq!(get_error_kind(&"1,".repeat(401)), ParseErrorKind::TooManyChildren);
    assert_eq!(get_error_kind(&" ".repeat(tree::MAX_TEXT_BYTES + 1)), ParseErrorKind::TooLong);
    assert_eq!(get_error_kind(""), ParseErrorKind::Empty);
    let shared_entries: String =
        (0..40).map(|index| format!("n{index}: [n{0}, n{0}], ", index + 1)).collect();
    assert_eq!(
        get_error_kind(&format!("{{{shared_entries} n40: 1}}")),
        ParseErrorKind::TooManyNodes
    );
}

#[test]
fn assigns_unique_node_names() {
    let tree = tree::parse_tree("[[1, B:2], L:[3, L:4]]", None).unwrap();
    let names: Vec<String> = (0..7).map(|node| tree.get_name(node)).collect();
    assert_eq!(names, ["A", "C", "D", "B", "L", "E", "L (2)"]);
}

#[test]
fn parser_does_not_panic_on_random_text() {
    let fragments = [
        "[", "]", "{", "}", "(", ")", ",", ":", " ", "\n", "'A'", "B", "1", "2", "None", "Node(",
        "children", "value", "root", "'", "dict(", "é", "const ", "chance", "0.5", "prob",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted_count = 0;
    for _ in 0..100_000 {
        let text: String =
            (0..rng.usize(1..12)).map(|_| fragments[rng.usize(..fragments.len())]).collect();
        accepted_count += usize::from(tree::parse_tree(&text, rng.bool().then_some(2)).is_ok());
    }
    assert!(accepted_count > 500, "{accepted_count}");
}

#[test]
fn json_and_python_notation_give_same_tree_or_error_location() {
    let nest_lists = |depth: usize| format!("{}\"1\"{}", "[".repeat(depth), "]".repeat(depth));
    for json in [
        "{\"A\" :\n\t{\"B:\": [3, -5e0], \"]\": {\"value\": 2, \"children\": null}}}",
        r#"["null", ["{B", 3], ["C,", null, 4, "5"]]"#,
        r#"{"A": [1, 2], "B": [3, true]}"#,
        r#"{"A": [1], "A": [2]}"#,
        &nest_lists(120),
        &nest_lists(131),
    ] {
        // Single quotes make the text invalid JSON, so the general tokenizer parses it.
        let expected = tree::parse_tree(&json.replace('"', "'"), None);
        assert_eq!(tree::parse_tree(json, None), expected, "{json}");
    }
}

#[test]
fn flat_list_asks_for_branching_factor() {
    let check_tree = |text| tree::parse_tree(text, None).unwrap().check_not_flat();
    for (text, leaf_count, branching_factors) in [
        ("3 5 6 9 1 2 0 -1", 8, vec![2]),
        ("scores = [1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7]", 16, vec![2, 4]),
        ("1, 2, 3, 4, 5, 6", 6, vec![]),
    ] {
        assert_eq!(
            check_tree(text),
            Err(ParseErrorKind::FlatList { leaf_count, branching_factors })
        );
    }
    for text in ["[1, 2, 3]", "[[1, 2], 3, 4, 5]", "chance:[1, 2, 3, 4]", "A:[a:1, b:2, c:3, d:4]"]
    {
        assert_eq!(check_tree(text), Ok(()), "{text}");
    }
}
