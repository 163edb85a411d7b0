"""Finds where a reply starts to whisper, and to whom."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from bot.domain.markup import Span

from .company import MANNER, Company
from .page import LONGEST_LEAD, Page

_WEAK = (
    r"(?:in )?(?:private(?:ly)?|secret(?:ly)?)(?: (?:message|note|word|reply))?|aside|quietly|sotto voce|dm|murmur\w*"
)
_CUE = regex.compile(
    r"(?<!\S)(?P<command>/w(?:hisper)?)[ :]++"
    r"|(?<![^\W_]|/|stage[ -])(?:whisper(?:s|ed|ing)?|murmur\w*(?= in(?:to)? )"
    rf"|(?P<weak>{_WEAK})(?=[,:]? ?(?:to |→|->)|[\])]))(?![^\W_])",
    regex.IGNORECASE,
)
_HINTS = ("whisper", "privat", "secret", "aside", "quietly", "sotto", "murmur", "/w ", "dm ")

_CLOSER = {"[": "]", "(": ")", "{": "}", "<": ">", "【": "】", "（": "）"}
_BRACKET = regex.compile(r"(?r)(?P<bracket>\[++|[({<【（])(?P<lead>(?:->|[^\[\](){}<>【】（）\n]){0,100}+)")
_HEAD = regex.compile(r"(?P<tail>(?:->|[^\])}>】）:：\n\"“]){0,160}+)(?P<stop>[\])}>】）]++|[:：\n]|(?=[\"“]))")
_ADDRESS = regex.compile(r" ?(?:to |→|->)", regex.IGNORECASE)
_AFTER_HEAD = regex.compile(r"[*_]{0,3}(?P<colon> ?[:：])|(?: [—–-](?= ))?")
_TO = regex.compile(r"(?:\b(?:to|at|for|with|towards?|into|in(?= [^,]{1,40} ear\b))\b:?|→|->|(?=@)) ?[*_]*+", regex.I)
_LOOSE_TARGET = regex.compile(rf"(?P<to>[^,;*_]+?)(?:(?:['’]s?)? ear\b|(?: {MANNER})*[ .]*(?:[,;*_]|$))", regex.I)
_LABEL_TAIL = regex.compile(
    rf"(?:,? {MANNER})*,?(?: ?(?:to|→|->) ?+(?!me\b|us\b|\w+sel(?:f|ves))(?P<rest>.+))?[*_]*", regex.I
)
_COMMAND_TARGET = regex.compile(r"(?:to[: ] ?)?(?:[\"“](?P<to>[^\"”\n]{1,80})[\"”]|(?P<bare>)(?P<to>[^\s:,]++))")
_COMMAND_TEXT = regex.compile(r"[:, ]*+(?:(?:text|message): ?)?")

_AIM = regex.compile(
    rf"(?:,? {MANNER}|(?P<object> (?!(?:and|then|as|while|to|in|into|so)\b)[\w'’]++)){{0,5}}?,?"
    r" (?:to|(?P<ear>in(?:to)?)|(?:so|for)(?: that)? only|against) (?:both )?",
    regex.IGNORECASE,
)
_EAR = regex.compile(r"(?:['’]s?)? (?:\w+ )?ears?\b")
_PRONOUN = regex.compile(r"(?:(?P<you>your)|him|his|her|them|their)\b", regex.IGNORECASE)
_NEARING = regex.compile(
    r"\b(?:lean|ben[dt]|sidl|pull|draw|drew|tug|mov|step|turn)\w*+(?: \w++){0,3}? (?:(?:to|towards?|into|over) )?",
    regex.I,
)
_REST = regex.compile(
    r"(?P<that> that )|(?:(?! [-–] )[^\n:：\"“«「.!?,—]|,(?! ?[*_'‘]\w| \p{Lu})){0,200}+(?P<intro>[:：,—]| [-–] )?"
)
_NOT_A_NAME = regex.compile(r"['’]s\b")


class Opening(NamedTuple):
    start: int
    end: int
    """Where the words may start."""
    to: str
    marked: bool = False
    """A bracket, a label or a command, rather than narration."""
    said: tuple[int, int] | None = None
    """Words that come before the end, as in `"Run," she whispers to Kit`."""
    needs_quotes: bool = False
    """What follows is narration, unless it is in quotation marks."""
    enclosed: tuple[int, int] | None = None
    """Where the words end, and the marks around them, if that is plain."""


def may_whisper(text: str) -> bool:
    lowered = text.lower()
    return any(hint in lowered for hint in _HINTS) and _CUE.search(text) is not None


def find_openings(page: Page, company: Company) -> Iterator[Opening]:
    floor = confided_until = 0
    for cue in _CUE.finditer(page.text):
        if cue.start() < floor:
            continue
        opening = _command(page, company, cue) if cue["command"] else _bracket(page, company, cue, floor)
        if not opening and not cue["command"] and not page.quote_at(cue.start()):
            opening = _label(page, company, cue, floor)
            # Within a whisper, `I whispered to Bram, "Run"` is part of what is confided.
            if not opening and not cue["weak"] and (cue.start() >= confided_until or page.action_at(cue.start())):
                opening = _narration(page, company, cue, floor)
        if opening:
            floor = opening.enclosed[1] if opening.enclosed else opening.end
            if not (opening.enclosed or opening.needs_quotes or page.quote_from(floor)):
                confided_until = page.line_end(floor + 2)
            yield opening


def _command(page: Page, company: Company, cue: regex.Match[str]) -> Opening | None:
    target = _COMMAND_TARGET.match(page.text, cue.end())
    if not target:
        return None
    if target["bare"] is not None and company.is_known:
        target = company.reachable.match(page.text, target.start("to")) or target
    words = _COMMAND_TEXT.match(page.text, target.end())
    return Opening(cue.start(), words.end() if words else target.end(), target["to"].lstrip("@"), marked=True)


def _bracket(page: Page, company: Company, cue: regex.Match[str], floor: int) -> Opening | None:
    text = page.text
    opened, head = _BRACKET.match(text, floor, cue.start()), _HEAD.match(text, cue.end())
    if not opened or not head:
        return None
    lead, start = company.unlabelled(opened["lead"]).strip(" :"), opened.start()
    addressed = _ADDRESS.match(company.own.sub("", lead))
    if not addressed and not (
        company.is_speaker(lead) and (not cue["weak"] or not lead or company.own.fullmatch(lead))
    ):
        return None
    to = _target(company, head["tail"]) or (_target(company, lead) if addressed else _neared(company, lead))
    named = company.reachable.match(text, head.end() + text.startswith(" ", head.end()))
    if not to and named and text.startswith("]", named.end()):  # [Whisper: Kit]
        return Opening(start, named.end() + 1, named["to"], marked=True)
    closed = head["stop"][:1] in _CLOSER.values()
    after = _AFTER_HEAD.match(text, head.end())
    end = after.end() if after and closed else head.end()

    line_start = page.sentence_start(start, floor)
    outer = company.unlabelled(text[line_start:start])
    if outer and closed and after and after["colon"]:
        speaker, _, target = f" {outer}".replace(" To ", " to ").partition(" to ")
        if not _is_own_label(company, speaker.strip(), to):
            return None
        start, to, outer = line_start, to or target, ""
    elif company.own.fullmatch(outer):
        start, outer = line_start, ""
    if not to:
        # Without a target only the bare word is a marker, and only ahead of what it marks.
        bare = not lead and _LABEL_TAIL.fullmatch(head["tail"]) and not cue[0].lower().startswith(("quiet", "murmur"))
        if not bare or (outer and opened["bracket"] == "("):
            return None

    if not closed:
        inner_end = _partner(text, end, opened["bracket"][0])
        enclosed = (inner_end, inner_end + len(opened["bracket"])) if inner_end else None
        return Opening(start, end, to, marked=True, enclosed=enclosed)
    if not text[end : end + 4].partition("\n")[0].strip(" .*_"):
        # A tag at the end of a line marks what came before it.
        quote = page.quote_before(start)
        ends_reply = not text[end : end + 200].strip(" \n.*_")
        if quote and quote.start >= floor and (ends_reply or cue[0].lower() == "whispered"):
            return Opening(quote.start, end, to, said=(quote.start, quote.end), needs_quotes=True)
        line_start = max(text.rfind("\n", floor, start) + 1, floor)
        if cue[0].lower() == "whispered" and company.unlabelled(text[line_start:start]):
            return Opening(line_start, end, to, said=(line_start, start), needs_quotes=True)
    return Opening(start, end, to, marked=True)


def _is_own_label(company: Company, speaker: str, to: str) -> bool:
    """A name that is nobody's in the scene is taken for one that the speaker also goes by."""
    if not speaker or company.own.fullmatch(speaker):
        return True
    return company.is_known and not company.other.search(speaker) and not company.own.fullmatch(to)


def _partner(text: str, position: int, opener: str) -> int | None:
    depth = 1
    for bracket in regex.compile(f"[\\{opener}\\{_CLOSER[opener]}]").finditer(text, position):
        is_face = text[bracket.start() - 1] in ":;" and bracket[0] in "()"
        depth += 0 if is_face else 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.start()
    return None


def _label(page: Page, company: Company, cue: regex.Match[str], floor: int) -> Opening | None:
    head = _HEAD.match(page.text, cue.end())
    if not head or head["stop"] not in (":", "：") or not (tail := _LABEL_TAIL.fullmatch(head["tail"])):
        return None
    start = page.sentence_start(cue.start(), floor)
    action = page.action_at(cue.start())
    if company.unlabelled(page.text[start : cue.start()]).strip("#- ") or (action and cue[0].islower()):
        return None
    to = _target(company, head["tail"])
    # "Whispering to the dark, she reads it out:" is a sentence.
    if ("," in (tail["rest"] or "") and "," not in to and not company.reachable.fullmatch(to)) or (
        cue["weak"] and not to
    ):
        return None
    return Opening(start, head.end(), to, marked=True)


def _target(company: Company, words: str) -> str:
    """Whoever a marker names, in the scene or not."""
    to = _TO.search(words)
    if not to:
        named = company.reachable.fullmatch(words.strip(" ,-—"))
        return named["to"] if named else ""
    found = company.named.match(words, to.end()) or _LOOSE_TARGET.match(words, to.end())
    written = found["to"].strip(" @") if found else ""
    return "you" if written == "your" else written


def _neared(company: Company, lead: str) -> str:
    """Whom the speaker has just leant towards."""
    found = [company.reachable.match(lead, move.end()) for move in _NEARING.finditer(lead, overlapped=True)]
    found += [
        company.reachable.match(lead, to.end()) for to in _TO.finditer(lead) if _NEARING.search(lead, 0, to.end())
    ]
    return max(((named.start(), named["to"]) for named in found if named), default=(0, ""))[1]


def _narration(page: Page, company: Company, cue: regex.Match[str], floor: int) -> Opening | None:
    text = page.text
    start = page.sentence_start(cue.start(), floor)
    lead = company.unlabelled(text[start : cue.start()]).lstrip(",—– ")
    if not company.is_speaker(lead):
        return None
    before = text[max(cue.start() - LONGEST_LEAD, 0) : cue.start()]
    to, end, vague = _aim(company, text, cue.end(), before)
    said = None
    if not to and (quote := page.quote_from(cue.end() + text.startswith(",", cue.end()))):
        to, end, vague = _aim(company, text, quote.end, before)
        said = (quote.start, quote.end) if to else None
    if not to:
        end = cue.end()
        to = _neared(company, lead) or _neared(company, text[end : min(page.sentence_end(end), end + 80)])
        # With another target, or an object, the one who was neared is not plainly the hearer.
        if not to or _AIM.match(text, end):
            return None
        vague = text.startswith((" something", " a "), end)

    rest = _REST.match(text, end)
    assert rest, "it can match nothing"
    if rest["that"] and not said:
        stop = page.sentence_end(rest.end())
        return Opening(start, rest.end(), to, enclosed=(stop, stop))
    quote = attributed_quote(page, start, lead, introduces=rest[0].rstrip().endswith((",", ":", "：", "—")))
    if quote and quote.start >= floor and not said:
        start, said = quote.start, (quote.start, quote.end)

    action = page.action_at(cue.start())
    if action and action.closed and action.inner_end <= rest.end() + 1:
        return Opening(start, action.end, to, said=said, needs_quotes=bool(said) or (vague and not rest["intro"]))
    if rest["intro"]:
        return Opening(start, rest.end(), to, said=said, needs_quotes=bool(said))
    if action and action.closed and not page.quotes(end, action.end):
        return Opening(start, action.end, to, said=said, needs_quotes=bool(said) or vague)
    ends = page.quotes(end, rest.end() + 1)
    return Opening(start, ends[0].start if ends else page.sentence_end(end - 1), to, said=said, needs_quotes=True)


def _aim(company: Company, text: str, position: int, before: str) -> tuple[str, int, bool]:
    """Who is whispered to, if they can be reached; where that is said; and whether it is "something" that is."""
    if aim := _AIM.match(text, position):
        if named := company.reachable.match(text, aim.end()):
            to, end = named["to"].lstrip("@"), named.end()
        elif pronoun := _PRONOUN.match(text, aim.end()):
            mentioned = company.other.findall(before)
            to = "you" if pronoun["you"] else _neared(company, before) or (mentioned[-1] if mentioned else "")
            end = pronoun.end()
            if not _EAR.match(text, end) and regex.match(
                rf" (?!{MANNER}|and|as|that|so|with|in)\w", text[end : end + 30]
            ):
                to = ""  # "to her horse"
        else:
            return "", position, False
        if ear := _EAR.match(text, end):
            return to, ear.end(), bool(aim["object"])
        if not aim["ear"] and not _NOT_A_NAME.match(text, end):
            return to, end, bool(aim["object"])
    return "", position, False


def attributed_quote(page: Page, start: int, lead: str, *, introduces: bool) -> Span | None:
    """The speech that the sentence at `start` is the "she says" of."""
    quote = page.quote_before(start + 1) or page.quote_before(start)
    if not quote or quote.end > start + 1:
        return None
    last = page.text[quote.inner_end - 1]
    if last == "," or page.text.startswith(",", quote.end) or lead.startswith(("she", "he ", "they")):
        return quote
    speech_follows = introduces or (last == "." and page.quotes(start, page.line_end(start)))
    return None if speech_follows or len(lead.split()) > 3 else quote
