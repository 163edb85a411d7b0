"""Who is in the scene, as a reply refers to them."""

from functools import lru_cache

import regex

from bot.domain.naming import TITLES, any_of, short_forms
from bot.domain.prose import LINE_START

from ..speakers import own_part

MANNER = (
    r"(?:\w{2,20}ly|back|again|low|close|closer|aside|only|just|then|now|still|also|instead|alone"
    r"|under (?:her|his|their|my) breath|in a \w+ (?:voice|tone))\b"
)
_CAPITALISED = r"(?-i:(?:(?:Mrs?|Ms|Dr|St)\. )?(?!I\b)\p{Lu}[\w-]*+(?:['’]\p{Lu}\w*+)?(?: \p{Lu}[\w-]++){0,3})"
_OWN_PRONOUN = r"(?:I|she|he|they|(?:her|his|their|my) \w+)"
_SOMEONE = r"(?:the|an?|some\w*|every\w*|nobody|no one|you|it|we)"


class Company:
    def __init__(self, own_names: tuple[str, ...], names: tuple[str, ...]) -> None:
        self.own_names, self.is_known = own_names, bool(names)
        mine = _forms(own_names) - {name.lower() for name in names if name not in own_names}
        own, other = rf"(?:{any_of(mine)}(?![^\W_]))", rf"(?:{any_of(_forms(names) - mine)}(?![^\W_]))"
        title = rf"(?:(?:the )?(?:{any_of(TITLES)}|Mrs?|Ms|Dr)\.? )?"
        reachable = rf"(?:@?{title}{other}|you\b)" if names else "(?!)"
        anyone = rf"(?:{reachable}|{_CAPITALISED})"

        def listed(one: str) -> str:
            return rf"(?P<to>{one}(?:(?:, and |, | and | & ){one}){{0,8}})"

        self.reachable = _compile(listed(reachable))
        self.named = _compile(listed(anyone))
        self.own = _compile(title + own)
        self.other = _compile(rf"(?<!\w){other}")
        self.other_label = _compile(rf"{LINE_START}[*_]{{0,3}}{other}(?: ?\([^()\n]{{1,60}}\))?[*_]{{0,3}} ?:")
        self.own_label = _compile(rf"[*_]{{0,3}}{own}[*_]{{0,3}} ?:")
        self._own_subject = _compile(rf"(?r)(?:^|(?<!\w)(?:{own}(?:['’]s \w+)?|{_OWN_PRONOUN}|I['’]m))")
        self._other_subject = _compile(
            rf"(?:(?:then|and|but|meanwhile),? )?(?!{title}{own}|{_OWN_PRONOUN}\b)"
            rf"(?:{title}{other}|{_SOMEONE}\b|(?!\w+(?:ing|ly|s)\b){_CAPITALISED} \w+(?:s|ed)\b)"
        )
        self._own_anywhere = _compile(rf", (?:and |but |so )?(?:{own}|I|she|he|they) ")

    def unlabelled(self, lead: str) -> str:
        """Without the speaker's own label, or marks."""
        return (own_part(lead, self.own_names, ())[0] if ":" in lead or "]" in lead else lead).strip(" \t\n*_|>")

    def is_speaker(self, lead: str) -> bool:
        """Whether the verb that follows these words, the start of its sentence, is the speaker's doing."""
        lead = _TRAILING_MANNER.sub("", lead)
        if self._own_subject.match(lead):
            return True
        if not _CARRIES_ON.match(lead) or DENIAL.search(lead[-24:]):
            return False
        return not self._other_subject.match(lead) or bool(self._own_anywhere.search(lead))


def _compile(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.IGNORECASE)


def _forms(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(form.lower() for name in names for form in (name, *short_forms(name)))


DENIAL = _compile(r"\b(?:not|no (?:louder|more)|never|without|cannot|wants?|wish\w*|if)\b|n['’]t\b")
_TRAILING_MANNER = _compile(rf"(?r)(?:(?:^| )(?:{MANNER}|is|was|am),?){{1,3}}$")
_CARRIES_ON = _compile(r"(?r)[,;—–]|\b(?:and|but|to|before|while|over|in|down|forward|an?|a \w+)")

company_of = lru_cache(maxsize=256)(Company)
