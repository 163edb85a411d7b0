"""Removes a model's thoughts, and the tokens of its chat template, from what it wrote."""

import regex

from bot.domain.markup import code_finder
from bot.domain.prose import stitch

_THOUGHT = r"(?P<kind>think(?:ing)?|thoughts?|reasoning|reflection|analysis|scratchpad)"
_THOUGHT_TAG = regex.compile(
    rf"<(?P<closing>/)?(?:\w{{1,12}}:)?{_THOUGHT}(?: \w[^<>\n]{{0,80}}+| )?>"
    r"|[\[◁](?P<closing>/)?(?P<kind>(?-i:THINK|THINKING|think))[\]▷]"
    rf"|<\|(?:begin_of|start|(?P<closing>end(?:_of)?))_{_THOUGHT}\|>"
    r"|<\|channel>(?P<kind>thought)|(?P<closing><channel\|>)",
    regex.IGNORECASE,
)

# The harmony format has named channels, of which only the final one is for readers. Some servers drop its tokens
# and leave the channels' names run into the text.
_FINAL_CHANNEL = regex.compile(
    r"<\|channel\|>\s?final\b[^<]{0,40}+(?:<\|constrain\|>\w++)?<\|message\|>|assistantfinal"
)
_OTHER_CHANNEL = regex.compile(r"<\|channel\|>|\Aanalysis(?=\p{Lu})")

_WRAPPER = regex.compile(
    r"(?:<\|(?:im_start|start|start_header_id)\|>|<start_of_turn>)(?:assistant|model)(?:<\|end_header_id\|>)?"
    r"|<\|(?:assistant|message|begin_of_text|(?:START|END)_RESPONSE|(?:begin|end)_of_(?:solution|box))\|>"
    r"|</?(?:answer|response)>|\A\s*+(?:<s>|<bos>)"
)
_END_OF_TURN = regex.compile(
    r"<[|｜][\w▁]{2,40}+[|｜]>|<(?:end_of_turn|start_of_turn|eos)>|<turn\|>|\[/?INST\]|(?<!<s>[^<]{0,200})</s>"
)


def strip_reasoning(text: str) -> str:
    """What is meant for readers. Thoughts that were never closed run to the end."""
    return read_answer(text)[0]


def read_answer(text: str) -> tuple[str, bool]:
    """What is meant for readers, and whether the model marked the end of its turn there."""
    text = _without_thoughts(_final_channel(text))
    in_code = code_finder(text)
    text = _WRAPPER.sub(lambda token: token[0] if in_code(token.start()) else "", text)
    in_code = code_finder(text)
    for token in _END_OF_TURN.finditer(text):
        if not in_code(token.start()):
            return text[: token.start()].strip(), True
    return text.strip(), False


def _final_channel(text: str) -> str:
    text = _FINAL_CHANNEL.split(text)[-1]
    other = _OTHER_CHANNEL.search(text)
    return text[: other.start()] if other else text


def _without_thoughts(text: str) -> str:
    in_code = code_finder(text)
    kept: list[str] = []
    position = 0
    thinking = ""
    nested: set[str] = set()
    quoted = False
    for tag in _THOUGHT_TAG.finditer(text):
        kind = (tag["kind"] or "thought").lower()
        if thinking:
            if not tag["closing"]:
                nested.add(kind)
            elif kind == thinking or kind not in nested:
                thinking, nested, position = "", set(), tag.end()
        elif in_code(tag.start()) and (quoted or not tag["closing"]):
            quoted = True
        elif tag["closing"]:
            # The chat template supplied the opening tag, so all before this was thought.
            kept, position = [], tag.end()
        else:
            kept.append(text[position : tag.start()])
            thinking = kind
    return stitch(kept if thinking else [*kept, text[position:]])
