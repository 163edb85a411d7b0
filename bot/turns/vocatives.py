"""Tells speaking to someone from speaking of them, by the words and marks around a name in lower-cased text."""

import regex

from bot.domain.naming import TITLES

_TITLE = rf"(?:\b(?:(?:mrs?|ms|mx|dr|st)\.?|the|my|dear|{'|'.join(sorted(TITLES))}) ){{0,2}}"
_MARKS = r"[ \t*_~|>(\[¿¡]{0,8}"
_GREETING = (
    r"hey|hi|hiya|hello|yo|oi|psst|greetings|welcome|morning|afternoon|evening|goodnight|goodbye|bye|farewell"
    r"|thanks|thank you|hola|bonjour|salut|hallo|ciao|привет|يا"
)
_INTERJECTION = (
    r"oh|ah|ok|okay|so|well|and|but|now|yes|yeah|no|please|sorry|alright|listen|look|come on|good night"
    r"|about you|and you|are you|do you think"
)
_GESTURE = r"(?:turn|look|glanc|nodd?|wav|smil|grinn?|bow|wink|gestur|beckon|say|speak|whisper|murmur|shout|call)"


def _before(pattern: str) -> regex.Pattern[str]:
    """Matched backwards from a name. Every repeat is bounded, so that the cost is the same in any text."""
    return regex.compile(rf"(?r)(?:{pattern}){_MARKS}{_TITLE}")


_SENTENCE_START = _before(
    r"^|[\n!?。؟]|(?<!\b(?:mrs?|ms|mx|dr|st))\.|(?<!\S)[\"']|[“„«「『]|[^\s,][*_\"”)] |\p{Extended_Pictographic}\ufe0f?"
)
_PAUSE = _before(rf"[,;:、،—–]|\s-|(?:^|[\n.,!?\"“*] ?)(?:{_INTERJECTION})|\b(?:about you|do you think|please)")
_GREETED = _before(rf"\b(?:{_GREETING})(?: there| again)?,? ")
_TURNED_TO = _before(
    rf"(?:\b{_GESTURE}(?:e?s|ing)|(?:\b(?:i|and|then) |\*){_GESTURE}(?:e|ed)?)(?: \w{{1,12}}){{0,2}}"
    r" (?:to|at|towards?|to face) "
    r"|\b(?:asks|tells|faces|greets|addresses|i (?:ask|tell|face|greet|address)) "
)

_HONORIFIC = r"(?:-?(?:san|sama|chan|kun|senpai|sensei)|さん|さま|様|ちゃん|くん|君|先生|小姐|야|아|씨|님)?"
_CLOSED = regex.compile(
    rf"{_HONORIFIC}[ \t*_~|\"”»」』)]{{0,8}}+(?:[\n,;:!?、。،؟—–]|\.(?!\w)|-[\s-]|\p{{Extended_Pictographic}}|\Z)"
    r"| \*\w| please\b"
)
_ASKED = regex.compile(
    r" (?:(?:what|where|why|how)\b|you\b|(?:are|were|do|did|have|can|could|will|would|don't|won't) (?:you|u|we)\b)"
)
_POSSESSIVE = regex.compile(r"'s\b")
_LIST_GOES_ON = regex.compile(r", (?:and|or|then)\b")
_JOINER = regex.compile(r"[*_]{0,3}(?:(?P<comma> ?[,、،] ?)|,? (?:and|or|y|et|und|и) | ?[&+/] ?|[と和])[*_@]{0,3}")


def starts_sentence(text: str, start: int) -> bool:
    return bool(_SENTENCE_START.match(text, 0, start))


def joiner(text: str, start: int, end: int) -> str | None:
    """`comma` or `and` when that is all that lies between two names."""
    found = _JOINER.fullmatch(text, start, end)
    if not found:
        return None
    return "comma" if found["comma"] else "and"


def is_vocative(text: str, start: int, end: int, *, everyday: bool, capitalised: bool) -> bool:
    """Whether the name, or list of names, at this place is spoken to. An everyday word needs plainer signs."""
    doubtful = everyday and not capitalised
    if _CLOSED.match(text, end):
        if starts_sentence(text, start) or _GREETED.match(text, 0, start):
            return True
        if _PAUSE.match(text, 0, start):
            return capitalised or not _LIST_GOES_ON.match(text, end)
    elif _POSSESSIVE.match(text, end):
        return False
    elif not everyday and (
        _GREETED.match(text, 0, start) or (_ASKED.match(text, end) and starts_sentence(text, start))
    ):
        return True
    return not doubtful and bool(_TURNED_TO.match(text, 0, start))
