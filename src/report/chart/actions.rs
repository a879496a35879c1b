//! The one colour of each blackjack action, in every chart and on the page.

/// Each action's name, the letter that starts its codes on a strategy card, and its colour as red, green and blue.
/// The colours are light enough for black text, and strong enough for a line.
const ACTIONS: [(&str, char, [u8; 3]); 5] = [
    ("stand", 'S', [0xed, 0xc9, 0x48]),
    ("hit", 'H', [0xee, 0x88, 0x66]),
    ("double", 'D', [0x77, 0xaa, 0xdd]),
    ("split", 'P', [0x44, 0xbb, 0x99]),
    ("surrender", 'R', [0xc9, 0xa7, 0xe0]),
];

/// The colour for an action's name (`double`) or for a card's code (`Dh`), which takes that of its first choice.
pub(crate) fn action_colour(word: &str) -> Option<[u8; 3]> {
    let is_code = |letter: char| matches!(word.strip_prefix(letter), Some("" | "s" | "h" | "d" | "p"));
    ACTIONS.iter().find(|&&(name, letter, _)| word == name || is_code(letter)).map(|&(.., colour)| colour)
}

/// The letter that stands for an action's name on a strategy card.
pub(super) fn action_letter(word: &str) -> Option<char> {
    ACTIONS.iter().find(|&&(name, ..)| word == name).map(|&(_, letter, _)| letter)
}
