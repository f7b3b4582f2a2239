//! HTML's ways to write a character, such as `&amp;` and `&#233;`.

const LONGEST: usize = 10;

/// The names of U+00A0 to U+00FF, in order.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy \
    reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 \
    frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
    Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
    ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
    ugrave uacute ucirc uuml yacute thorn yuml";

const OTHERS: &str = "amp& lt< gt> quot\" apos' lsquo‘ rsquo’ sbquo‚ ldquo“ rdquo” bdquo„ ndash– \
    mdash— hellip… bull• euro€ trade™ oeligœ OEligŒ scaronš ScaronŠ sung♪ hearts♥ larr← rarr→ \
    lrm\u{200e} rlm\u{200f} zwnj\u{200c} zwj\u{200d} ensp\u{2002} emsp\u{2003} thinsp\u{2009}";

/// The character that the start of the text stands for, and the text after it.
pub fn read(text: &str) -> Option<(char, &str)> {
    let text = text.strip_prefix('&')?;
    let end = text.bytes().take(LONGEST).position(|byte| byte == b';')?;
    let letter = match text[..end].strip_prefix('#') {
        Some(number) => numbered(number)?,
        None => named(&text[..end]).or_else(|| named(&text[..end].to_lowercase()))?,
    };
    Some((letter, &text[end + 1..]))
}

fn numbered(number: &str) -> Option<char> {
    let code = match number.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16).ok()?,
        None => number.parse().ok()?,
    };
    Some(char::from_u32(code).unwrap_or(' '))
}

fn named(name: &str) -> Option<char> {
    let other = OTHERS.split(' ').find_map(|entry| entry.strip_prefix(name)?.parse().ok());
    other.or_else(|| {
        ('\u{a0}'..).zip(LATIN_1.split(' ')).find(|entry| entry.1 == name).map(|entry| entry.0)
    })
}
