//! What captions need to know about the world's writing.

/// Chinese and Japanese, with their punctuation.
pub fn is_ideographic(letter: char) -> bool {
    matches!(letter, '\u{3001}'..='\u{312f}' | '\u{31f0}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
        || matches!(letter, '\u{ff01}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Those, and Thai, Lao, Burmese and Khmer, put no spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    is_ideographic(letter)
        || matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Adds a line to running text, and returns the byte at which it starts.
pub fn append(text: &mut String, line: &str) -> usize {
    let runs_on = text.ends_with(is_unspaced) && line.starts_with(is_unspaced);
    if !text.is_empty() && !runs_on {
        text.push(' ');
    }
    text.push_str(line);
    text.len() - line.len()
}

fn without_closing_quotes(text: &str) -> &str {
    text.trim_end_matches(['"', '\'', '”', '’', '»', '“', ')', '」', '』', '）', ' '])
}

pub fn ends_sentence(text: &str) -> bool {
    const TITLES: [&str; 9] = ["Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "Sr.", "Sra.", "vs."];
    let text = without_closing_quotes(text);
    text.ends_with([
        '.', '!', '?', '…', '。', '！', '？', '؟', '۔', '।', '։', '።', '។', '။', ']', '♪',
    ]) && !TITLES
        .iter()
        .filter_map(|title| text.strip_suffix(title))
        .any(|before| !before.ends_with(char::is_alphabetic))
}

pub fn ends_clause(text: &str) -> bool {
    without_closing_quotes(text)
        .ends_with([',', ';', ':', '—', '–', '-', '，', '、', '；', '：', '،', '؛'])
}
