"""Asking a model on a draft's behalf. Each generator is a list of steps, and each step is saved as it ends."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.domain.character import Character
from bot.domain.draft import Draft, Work
from bot.domain.errors import SoireeError
from bot.domain.request import Completion, Message, Request, clip
from bot.domain.spending import Bill
from bot.llm.profiles import Profile, Profiles
from bot.prompting import safeguards
from bot.prompting.wording import render
from bot.scenes.house import House
from bot.storage import characters, drafts, servers

SLOWEST_TOKENS_PER_SECOND = 15


class Unusable(SoireeError):
    """The model answered, but not with what was asked."""

    def __init__(self, completion: Completion) -> None:
        super().__init__(
            "The model ran out of room. If it thinks first, the operator can raise `reasoning_tokens` in its profile."
            if completion.cut_off
            else "The model declined, or did not answer in the form that it was asked for."
        )


def writers(profiles: Profiles, name: str | None) -> list[Profile]:
    """The named profile; else the default voice, or the staff's model where the voice is the Courier."""
    if name:
        chosen = profiles.get(name)
        if chosen.by_courier:
            raise SoireeError(f"{chosen.name} is a Courier, which cannot be called. Name a profile with a model.")
    elif not profiles.default.by_courier:
        chosen = profiles.default
    elif profiles.utility:
        chosen = profiles.utility
    else:
        raise SoireeError(
            "Generators need a model to call, and only the Courier is set up. The operator can set SOIREE_MODEL or "
            "SOIREE_UTILITY_MODEL. Meanwhile `/character create` and `/character import` need none."
        )
    return [profile for profile in profiles.chain(chosen.name) if not profile.by_courier]


@dataclass(frozen=True)
class Quill:
    house: House
    draft: Draft

    @property
    def profiles(self) -> list[Profile]:
        return writers(self.house.profiles, self.draft.commission.profile)

    @property
    def rules(self) -> str:
        return safeguards.in_full(close=self.draft.commission.companion)

    def changing(self) -> AbstractAsyncContextManager[Work]:
        return drafts.changing(self.house.db, self.draft.id)

    async def character(self) -> Character:
        character_id = self.draft.commission.character_id or self.draft.work.made_id
        if found := await characters.get(self.house.db, self.draft.server_id, character_id or 0):
            return found
        raise SoireeError("That character has been deleted. Discard this draft.")

    async def ask(
        self, task: str, material: str, tokens: int, *, picture: bytes | None = None, **values: Any
    ) -> Completion:
        """`task` names a template. If the model's context is short, the end of `material` gives way."""
        commission, house = self.draft.commission, self.house
        system = render("generators/system", rules=self.rules)
        values |= {"name": commission.name, "wishes": commission.wishes, "in_voice": render("generators/in_voice")}
        order = render(f"generators/{task}", **values)

        def compose(profile: Profile, context: int) -> Request:
            def request(shown: str) -> Request:
                asked = render("generators/request", material=shown, order=order)
                images = (picture,) if picture and profile.vision else ()
                messages = Message(role="system", text=system), Message(role="user", text=asked, images=images)
                return Request(messages=messages, max_tokens=min(tokens + profile.reasoning_tokens, context * 2 // 3))

            return request(clip(material, context - request(" ").estimated_tokens))

        budgets = house.caps.budgets(await servers.get(house.db, self.draft.server_id), house.clock())
        bill = Bill(
            purpose="generator", budgets=budgets, server_id=self.draft.server_id, character_id=commission.character_id
        )
        # A profile's own timeout is meant for one reply, and these answers can be many times as long.
        patience = tokens / SLOWEST_TOKENS_PER_SECOND
        profiles = [each.model_copy(update={"timeout": max(each.timeout, patience)}) for each in self.profiles]
        answer = await house.models.ask(profiles, compose, bill)
        if material.strip() not in answer.request.messages[-1].text:
            async with self.changing() as work:
                work.remark("Not all of the material fitted the model's context, so its end was left out.")
        return answer.completion


class Step(NamedTuple):
    label: str
    done: bool
    run: Callable[[Quill], Awaitable[None]]
    vital: bool = False
    """The later ones build on it."""
