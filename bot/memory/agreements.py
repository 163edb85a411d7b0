"""An agreement goes on record only on the agreeing party's own words. The model points; code checks and writes."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

import regex

from bot.domain.base import name_key
from bot.domain.line import Line
from bot.domain.request import clip
from bot.domain.story import Dealing
from bot.prompting.wording import render

from .absence import names_absentee
from .assent import find_quote, is_answer, is_assent, sentences_of, words_of
from .form import Deal
from .limits import limit_in
from .record import Record

MOST_DEALS = 4
QUOTE_TOKENS = 200

_CLAIM = regex.compile(
    r"(?<!(?:\b(?:not|never|nobody|no one|if|whether|unless)|n['’]t)(?: (?!and\b|but\b)\w+){0,2} )"
    r"\b(?:(?<!\b(?:the|an?|his|their) )(?P<verb>agree|consent|assent|concurr?|acquiesc|promis|pledg|vow|sw[eo])"
    r"(?:d|s|ed|es|re|ars)(?! at\b(?! (?:once|last)))"
    r"|(?:accept|approv|ratifi)(?:ed|s|es)(?: [\w'’]+){0,2} (?:offer|proposal|terms|deal|bargain|plan|rule|condition)s?"
    r"|(?:struck|made|reached|sealed|came to|ha[sd]|have) an? (?:deal|bargain|pact|agreement)"
    r"|(?:deal|bargain|pact|agreement) (?:was|is) (?:struck|made|reached|sealed)"
    r"|gave (?:his|her|their) (?:word|consent|assent)|(?:said|says) yes|signed off on|shook on it|went along with)\b"
    r"(?: (?:to |upon |on )?(?:by|between) (?P<by>\w+))?",
    regex.IGNORECASE,
)
_AUXILIARIES = {"had", "has", "then", "also"}
_SOMEONE_HERE = {"he", "she", "they", "both", "all", "everyone", "it", "group", "party", "pair", "two"}


class Finding(NamedTuple):
    deal: Deal
    dealing: Dealing
    answered: bool
    sources: tuple[Line, ...]
    limit: str


def findings(deals: Iterable[Deal], record: Record) -> list[Finding]:
    named = [deal for deal in deals if deal.terms and (deal.party or deal.proposer)]
    named = [deal for deal in named if not names_absentee(f"{deal.proposer}, {deal.party}", record)]
    found = {finding.dealing.text: finding for finding in (_check(deal, record) for deal in named[: 3 * MOST_DEALS])}
    return sorted(found.values(), key=lambda finding: not finding.dealing.agreed)[:MOST_DEALS]


def _check(deal: Deal, record: Record) -> Finding:
    speaker = record.speaker(deal.party)
    party = speaker or deal.party or "The others"
    proposer = record.speaker(deal.proposer) or deal.proposer or party
    sources = record.at([deal.proposed_in])
    # Words from before the proposal cannot answer it.
    asked = sources[0].id if sources and sources[0] in record.said_by(proposer) else 0
    answer: Literal["none", "yes", "no"] = "none"
    quote = ""
    for line in record.said_by(speaker) if deal.answer != "none" else ():
        words = find_quote(deal.quote, line.text) if line.id >= asked else None
        if words and (is_assent(words) if deal.answer == "yes" else is_answer(words)):
            answer, quote = deal.answer, words.passage
            quote = quote if clip(quote, QUOTE_TOKENS) == quote else deal.quote
            sources = [*(each for each in sources if each != line), line]
            break
    terms = deal.terms.rstrip(".")
    limit = deal.limit.rstrip(".") or limit_in(terms, terms) or (limit_in(sources[0].text, terms) if asked else "")
    apart = "" if name_key(limit) in name_key(terms) else limit
    own = name_key(proposer) == name_key(party)
    text = render("deal", proposer=proposer, party=party, terms=terms, limit=apart, answer=answer, quote=quote, own=own)
    dealing = Dealing(text=text, party=party, agreed=answer == "yes")
    return Finding(deal, dealing, answer != "none", tuple(sources), limit)


def without_claims(text: str, record: Record) -> str:
    """Drop each sentence that says that someone at the table agreed. What they did agree to is among the deals."""
    return " ".join(sentence for sentence in sentences_of(text) if not _claims(sentence, record))


def _claims(sentence: str, record: Record) -> bool:
    for claim in _CLAIM.finditer(sentence):
        before = words_of(f"{sentence[: claim.start()]} {claim['by'] or ''}")
        named = [bearers for word in before if (bearers := record.bearers(word))]
        if not named:
            if _SOMEONE_HERE.intersection(before) or set(before) <= {"a", "an", "the"}:
                return True
            continue
        # Unless they said so themselves, as of a promise made long ago.
        own_lines = [line for name in named[-1] for line in record.said_by(name)]
        if not (claim["verb"] and any(_owns_up(line, claim[0]) for line in own_lines)):
            return True
    return False


def _owns_up(line: Line, claim: str) -> bool:
    words = find_quote(f"I {claim}", line.text)
    return bool(words and is_assent(words))


def without_new_claims(text: str, summaries: Collection[str]) -> str:
    """For a summary of summaries: it may say that someone agreed only where one of them does."""
    vouched = {subject for summary in summaries for each in sentences_of(summary) for subject in _subjects(each)}
    return " ".join(sentence for sentence in sentences_of(text) if _subjects(sentence) <= vouched)


def _subjects(sentence: str) -> set[str]:
    """The word before each claim."""
    return {
        next((word for word in reversed(words_of(sentence[: claim.start()])) if word not in _AUXILIARIES), "")
        for claim in _CLAIM.finditer(sentence)
    }
