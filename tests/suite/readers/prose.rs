//! Users' prose is Markdown that can run nothing, and a source is plain text with links.

use serde_json::json;

use super::between;
use crate::support::{Project, table_text};

/// The page of a report that has a table with each of these further keys.
fn page_with(keys: impl Iterator<Item = String>) -> String {
    let table = |(at, keys): (usize, String)| table_text("dealer-overall", &keys).replace("\"t\"", &format!("'t{at}'"));
    let project = Project::new(&keys.enumerate().map(table).collect::<String>());
    project.run("build").exits(0);
    project.read("output/r/index.html").replace('\n', "")
}

#[test]
fn nothing_typed_can_run_or_load_and_headings_go_below_the_pages_own() {
    let samples = [
        ("<script>go()</script>", "<p>&lt;script&gt;go()&lt;/script&gt;</p>"),
        ("a <b onclick=go()>**b**", "<p>a &lt;b onclick=go()&gt;<strong>b</strong></p>"),
        ("[a](javascript:go()) [b](&#9;data:x) <vbscript:x>", "<p>a b vbscript:x</p>"),
        ("![a](https://example.org/a.png)", "<p><a href=\"https://example.org/a.png\">a</a></p>"),
        ("[![a](a.png)](b.html)", "<p><a href=\"b.html\">a</a></p>"),
        ("## a\n##### b\n# c", "<h3>a</h3><h4>b</h4><h3>c</h3>"),
    ];
    let page = page_with(samples.iter().map(|(typed, _)| format!("description = {}", json!(typed))));
    assert_eq!(between(&page, "<div class=\"prose\">", "</div>"), samples.map(|(_, html)| html));
}

#[test]
fn addresses_in_a_source_become_links_and_the_rest_stays_as_typed() {
    let samples = [
        ("A *b*, example.org/c (d)", "A *b*, <a href=\"https://example.org/c\">example.org/c</a> (d)"),
        ("(http://example.org/a).", "(<a href=\"http://example.org/a\">http://example.org/a</a>)."),
        ("See [the table](https://example.org), p. 3", "See <a href=\"https://example.org\">the table</a>, p. 3"),
        ("games.csv 1.5/2 [x](javascript:alert(1))", "games.csv 1.5/2 [x](javascript:alert(1))"),
        ("[x](JaVa&#x53;cript:1) <b>é</b>", "[x](JaVa&amp;#x53;cript:1) &lt;b&gt;é&lt;/b&gt;"),
    ];
    let expect = |(typed, _): &(&str, _)| format!("[[table.expect]]\nvalues.peek = true\nsource = {}", json!(typed));
    assert_eq!(between(&page_with(samples.iter().map(expect)), " Source: ", "</li>"), samples.map(|(_, html)| html));
}

#[test]
fn the_first_heading_of_index_md_is_the_title_wherever_it_stands() {
    let project = Project::table("dealer-overall", "");
    project.write("scenarios/index.md", "Hello\n\n# The *odds*\n\n# More").run("build").exits(0);
    let page = project.read("output/index.html");
    assert!(page.contains("<h1>The odds</h1><div class=\"prose lead\"><p>Hello</p>\n<h2>More</h2>"), "{page}");
}
