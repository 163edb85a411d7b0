"""Finds where a reply stops whispering and speaks to the room again."""

import regex

from bot.domain.request import PASS

from .company import DENIAL, Company
from .openings import Opening, attributed_quote
from .page import Page

_ROOM = r"(?:everyone|everybody|all\b(?! \w)|the (?:whole )?(?:room|group|table|others|rest|party|company|crowd))"
_SPEAKS = r"(?:turn|sa[yi]|speak|spoke|call|announc|add|address|continu|ask|tell|told|declar)\w*+"
_SIGN = regex.compile(
    r"(?P<tag>\[/(?:whisper|private)\w*\]|[\[(](?:end(?: of)? whisper|whisper ends?)[\])]"
    rf"|(?={regex.escape(PASS)}))"
    r"|\b(?:aloud|out loud|loud(?:ly|er)|publicly|(?<=[\[(])public|normal(?:ly| (?:voice|tone|volume))"
    r"|rais\w++ (?:her|his|their|my) voice"
    r"|(?P<gesture>straighten\w*+|(?:lean|pull|step|sit|sat|draw|drew)\w*+ (?:back|away))"
    rf"|(?:to|address\w*+|fac(?:es|ing)) {_ROOM})\b"
    rf"|(?:\b{_SPEAKS}(?: \w++){{0,2}}? |(?<=[\[(*]))to (?!{_ROOM})(?P<someone>)"
    r"|(?P<greeting>, (?:everyone|everybody|all|ladies and gentlemen)[.!?,])",
    regex.IGNORECASE,
)
_STAGE_LEAD = regex.compile(r"(?r)[\[(][^\[\]()\n]{0,80}+")
_PLAIN_LEAD = regex.compile(
    rf"(?:\W*+(?:then|and|but|now|I|she|he|they|more|in|a|her|his|my|{_SPEAKS})\b)*+\W*+", regex.I
)
_INTRODUCES = regex.compile(r"[^\n.!?\"“:]{0,60}?(?::|, ?[\"“])")
_MARKER = regex.compile(
    r"\s*+[*_]{0,3}(?:[\w ]{1,40})??[\[(]?(?:(?:then|says|speaking),? )?"
    rf"(?:aloud|out loud|public(?:ly)?|to {_ROOM})(?:,? to {_ROOM})?(?:[\])][*_]{{0,3}}:?|:)[*_]{{0,3}}(?=\s)",
    regex.IGNORECASE,
)
_SPEAKING = regex.compile(_SPEAKS)
_TURN = regex.compile(r",? (?:and )?(?=(?:then|before)\b)|; ")


def find_return(page: Page, company: Company, opening: Opening, stop: int, quoted: bool) -> tuple[int, int]:
    """Where the whisper ends and where the public part resumes: at `stop`, unless there is a sign before it."""
    text = page.text
    # As in the history, a new line under the speaker's plain name is said aloud.
    for line in regex.finditer(r"\n(?=\S)", text, pos=opening.end + 1, endpos=stop):
        if company.own_label.match(text, line.end()):
            stop = line.end()
            break
    for sign in _SIGN.finditer(text, opening.said[1] if opening.said else opening.start, stop):
        if sign["tag"] is not None:
            return sign.span()
        if sign.start() < opening.end:
            turn = _TURN.search(text, opening.said[1] if opening.said else opening.start, sign.start())
            if turn and "whisper" in text[opening.start : turn.start()].lower() and not page.quote_at(sign.start()):
                return turn.end(), turn.end()
        elif (start := _start_of_return(page, company, opening, sign, quoted)) is not None:
            marker = _MARKER.match(text, start, stop)
            bare = marker and not company.own.sub("", _SIGN.sub("", marker[0])).strip(" \n*_[]():,")
            return start, marker.end() if marker and bare else start
    return stop, stop


def _start_of_return(
    page: Page, company: Company, opening: Opening, sign: regex.Match[str], quoted: bool
) -> int | None:
    text, quote = page.text, page.quote_at(sign.start())
    start = page.sentence_start(sign.start(), opening.end)
    if sign["greeting"]:
        start = quote.start if quote else start
        opens = quote or text[start - 1] == "\n"
        return start if opens and sign.start() - start < 40 and _has_words(page, opening, start) else None
    # A gesture alone ends a whisper only at the start of a new line.
    if quote or (sign["gesture"] and "\n" not in text[max(start - 2, opening.end) : start + 1]):
        return None
    if sign["someone"] is not None:
        named = company.reachable.match(text, sign.end())
        if not named or named["to"].lower() in ("you", *opening.to.lower().split(), opening.to.lower()):
            return None
    lead = company.unlabelled(text[start : sign.start()])
    if DENIAL.search(lead) or "whisper" in text[start : page.sentence_end(sign.start())][:400].lower():
        return None
    if stage := _STAGE_LEAD.match(text, start, sign.start()):
        start = start if company.own.fullmatch(company.unlabelled(text[start : stage.start()])) else stage.start()
    elif not quoted and not _is_action(page, sign.start(), opening):
        # Among unquoted words, "never say it aloud" is part of the secret.
        if not (_PLAIN_LEAD.fullmatch(company.own.sub("", lead)) and _INTRODUCES.match(text, sign.end())):
            return None
    elif not (company.is_speaker(lead) or not company.other.match(lead)):
        return None
    spoken = attributed_quote(page, start, "", introduces=bool(_INTRODUCES.match(text, sign.end())))
    if spoken and _has_words(page, opening, spoken.start) and _SPEAKING.search(lead + sign[0]):
        return spoken.start
    if turn := _TURN.search(text, start + 1, sign.start()):
        start = turn.end()
    return start if _has_words(page, opening, start) or "loud" in sign[0].lower() else None


def _is_action(page: Page, position: int, opening: Opening) -> bool:
    """Rather than a stressed word, or the italics of the whisper itself."""
    action = page.action_at(position)
    return bool(action and page.opens_sentence(action.start) and _has_words(page, opening, action.start))


def _has_words(page: Page, opening: Opening, end: int) -> bool:
    """Whether anything has been whispered by then."""
    return (
        bool(opening.said)
        or regex.search(r"[^\W_]", page.text, pos=opening.end, endpos=max(end, opening.end)) is not None
    )
