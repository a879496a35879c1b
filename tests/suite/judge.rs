use crate::support::{Project, Ran};

fn judge(input: &str) -> Ran {
    Ran::of(&mut Project::empty().command("judge"), input.as_bytes())
}

#[test]
fn any_spacing_and_line_ends_will_do() {
    for input in [
        "3\n1 0.5 0.5\n1000 0.6 0.7\n1000000000000000000 0.99999999 0.5\n",
        "\u{feff} 3\r\n\r\n1\t.5\u{a0}0.5 1000\r0.6\n0.7  1000000000000000000 0.99999999 0.50",
    ] {
        assert_eq!(judge(input).exits(0).out, "0.666667\n0.391304\n1.000000\n");
    }
    assert_eq!(judge("0").exits(0).out, "");
}

#[test]
fn a_bad_or_missing_number_is_named_by_its_line() {
    for (input, parts) in [
        ("2\n1 0.5 0.5\n1 1.5 x\n", &["line 3", "`p` cannot be `1.5`", "`x` is not a number"][..]),
        ("2\r1 0.5 0.5\r1 0.5\r", &["line 3", "q of case 2 of 2 is missing"]),
        ("1\n1 0.5 0.5\n2 0.5 0.5\n", &["line 3", "follows the last"]),
        ("2\n0 0.5 0.5\n1000000000000000001 0.5 0.5\n", &["line 2", "line 3", "`stones` cannot be"]),
        ("1\n1 0.5 0.5x\n", &["line 2", "`0.5x` is not a number"]),
        ("", &["line 1", "number of cases"]),
        ("1000000000000\n", &["n of case 1"]),
    ] {
        assert_eq!(judge(input).exits(2).says(parts).out, "");
    }
}

#[test]
fn plain_decimals_give_what_the_same_fractions_give() {
    let chances =
        ["0", "5", "50", "05", "61", "99999999", "333333333333333", "9999999999999999", "00000000000000000001"];
    let answers = |spell: &dyn Fn(&str) -> String| {
        let mut cases = Vec::new();
        for stones in ["1", "2", "07", "1000", "999999999999999999", "1000000000000000000"] {
            for (p, q) in chances.iter().flat_map(|p| chances.iter().map(move |q| (p, q))) {
                cases.push(format!("{stones} {} {}", spell(p), spell(q)));
            }
        }
        judge(&format!("{}\n{}", cases.len(), cases.join("\n"))).exits(0).out
    };
    let plain = answers(&|digits| format!("0.{digits}"));
    assert_eq!(plain.lines().count(), 486);
    assert_eq!(plain, answers(&|digits| format!("{digits}/1{}", "0".repeat(digits.len()))));
}
