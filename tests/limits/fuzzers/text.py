"""Spoils words and lines."""

ODD_WORDS = (
    *("", "0", "-1", "1", "26", "99999999999", "9" * 5000, "1e999", "nan", "inf", "-", ".", "1.2.3", "0x10", "1_0"),
    *("\u00b2", "\u0663", "\u0130", "\u00df1", "\u4e2d", "\ufeff", "\u2028", "\x85", "\udcff", "\0", "\x1b[2J", "\r"),
    *("#", "=", "?", "{", "{}", "[]", '{"ko":[]}', '{"a":' * 3000, "%s", "a" * 3000, "\t", " " * 3000),
)


def spoilt(dice, text):
    """The text with one word or character changed, moved or lost."""
    words = text.split(" ")
    at, cut = dice.randrange(len(words)), dice.randrange(len(text) + 1)
    match dice.randrange(8):
        case 0 | 1:
            words[at] = dice.choice(ODD_WORDS)
        case 2:
            words.insert(at, dice.choice([*words, *ODD_WORDS]))
        case 3:
            del words[at]
        case 4:
            words[at] = words[at].swapcase()
        case 5:
            return text[:cut]
        case 6:
            return text[:cut] + dice.choice(ODD_WORDS) + text[cut:]
        case 7:
            return text[:cut] + chr(dice.randrange(32, 127)) + text[cut + 1 :]
    return " ".join(words)


def sometimes_spoilt(dice, text, chance=0.25):
    while dice.random() < chance:
        text = spoilt(dice, text)
    return text


def as_line(dice, text):
    return text.encode(errors="surrogateescape") + dice.choice([b"\n", b"\r\n"])
