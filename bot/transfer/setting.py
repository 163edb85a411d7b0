"""What a file says of its campaign as a whole."""

from collections.abc import Mapping

from bot.domain.errors import SoireeError
from bot.domain.people import Campaign, Persona
from bot.storage import campaigns, imports, players, wardrobe
from bot.storage.database import Transaction
from bot.storage.imports import Import

from .trunk import Trunk


def is_mature(trunk: Trunk) -> bool:
    return trunk.setting.mature or any(scene.mature for scene in trunk.scenes.values())


def _is_restricted(trunk: Trunk) -> bool:
    return trunk.setting.age_restricted or is_mature(trunk)


def check_joining(trunk: Trunk, campaign: Campaign) -> None:
    if _is_restricted(trunk) and not campaign.age_restricted:
        raise SoireeError("That story is age-restricted, and the campaign is not. Import it as a campaign of its own.")


async def apply(tx: Transaction, into: Import, trunk: Trunk, character_ids: Mapping[str, int]) -> None:
    """To a new campaign. Its personas hold within it alone, and their players can change them."""
    setting, server_id, campaign_id = trunk.setting, into.server_id, into.campaign_id
    await tx.update("campaigns", campaign_id, age_restricted=_is_restricted(trunk), mature=is_mature(trunk))
    await campaigns.instruct(tx, campaign_id, setting.instructions)
    await campaigns.set_template(tx, campaign_id, setting.template)
    for each in setting.scenarios:
        await campaigns.save_scenario(tx, server_id, campaign_id, each.name, each.text, is_default=each.is_default)
    for is_veil, topics in enumerate((setting.lines, setting.veils)):
        for topic in topics:
            await campaigns.add_boundary(tx, server_id, campaign_id, 0, topic, is_veil=bool(is_veil))
    for item in setting.wardrobe:
        await wardrobe.share(tx, server_id, campaign_id, item)
    opened = [character_ids[key] for key in setting.opened if key in character_ids]
    await imports.add_rows(
        tx, into, "opened_characters", [{"campaign_id": campaign_id, "character_id": each} for each in opened]
    )
    tools = [{"campaign_id": campaign_id, "name": name, "definition": text} for name, text in trunk.tools.items()]
    await imports.add_rows(tx, into, "shared_tools", tools)
    erased = await imports.erased(tx, server_id)
    for part in setting.personas:
        if part.name and int(part.account) not in erased:
            persona = Persona(account_id=int(part.account), name=part.name, description=part.description)
            await players.set_persona(tx, server_id, campaign_id, persona)
