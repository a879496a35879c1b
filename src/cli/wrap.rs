const WIDTH: usize = 100;

/// A name, and beside it a text wrapped at spaces.
pub(super) fn entry(name: &str, indent: usize, text: &str) -> String {
    let (mut wrapped, mut line) = (String::new(), format!("{name:indent$}"));
    for word in text.split(' ') {
        if line.chars().count() + word.chars().count() > WIDTH {
            wrapped.extend([line.trim_end(), "\n"]);
            line = " ".repeat(indent);
        }
        line.extend([word, " "]);
    }
    wrapped + line.trim_end() + "\n"
}
