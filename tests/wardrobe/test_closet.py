import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.closet import Closet, seen
from bot.domain.errors import SoireeError
from bot.domain.wardrobe import Item, Layer, Slot
from tests.support.wardrobe import CLOTHES, item


def titles(items):
    return [each.title for each in items]


def put_on(closet, *lists):
    attire = closet.attire(None)
    for typed in lists:
        attire = closet.put_on(attire, closet.named(typed))
    return attire


def test_only_the_outermost_layer_of_a_slot_shows_and_nothing_hidden():
    closet = Closet(CLOTHES)

    assert titles(seen(put_on(closet))) == ["Wool jacket", "Grey skirt"]
    assert titles(seen(put_on(closet, "cloak, lorgnette"))) == ["Grey skirt", "Lorgnette", "Rain cloak"]
    assert titles(seen(closet.take_off(put_on(closet), closet.named("jacket")))) == ["Silk chemise", "Grey skirt"]


def test_a_garment_that_replaces_clears_its_slots_and_shows_below_a_cloak():
    attire = put_on(Closet(CLOTHES), "ball gown", "rain cloak", "chemise")

    assert titles(attire) == ["Garter knife", "Silk chemise", "Ball gown", "Rain cloak"]
    assert titles(seen(attire)) == ["Ball gown", "Rain cloak"]


def test_an_outfit_names_its_pieces_by_slug_title_or_id_and_they_do_not_replace_each_other():
    outfit = item("Opera", "", components=["silk-chemise", "BALL GOWN", "lorgnette", "a lost glove"])
    closet = Closet([*CLOTHES, outfit])

    attire = put_on(closet, "opera")

    assert titles(attire) == ["Garter knife", "Silk chemise", "Ball gown", "Lorgnette"]
    assert titles(closet.take_off(attire, [outfit])) == ["Garter knife"]


def test_outfits_nest_four_deep():
    closet = Closet([item("0"), *(item(str(n), "", components=[str(n - 1)]) for n in range(1, 6))])

    assert titles(closet.garments(closet.pick("4"))) == ["0"]
    assert closet.is_too_deep(closet.pick("5")) and not closet.is_too_deep(closet.pick("4"))


def test_titles_may_hold_commas_and_a_vague_word_is_refused():
    closet = Closet([item("Hat, black; wide"), item("Red hat"), item("Red boots")])

    assert titles(closet.named("boots, hat, black; wide;red hat,")) == ["Red boots", "Hat, black; wide", "Red hat"]
    with pytest.raises(SoireeError, match="any of these: Red hat; Red boots"):
        closet.named("red")


def test_an_own_item_stands_in_for_a_shared_one():
    closet = Closet([item("Cap", id="mine")], [item("CAP", id="theirs", default=True), item("Sash", default=True)])

    assert closet.pick("cap").id == "mine" and titles(closet.attire(None)) == ["Sash"]


NAMES = st.sampled_from("abcdefgh")
ITEMS = st.builds(
    lambda name, **details: Item(id=name, title=name, **details),
    NAMES,
    slots=st.lists(st.sampled_from(Slot), min_size=1, max_size=2),
    layer=st.sampled_from(Layer),
    components=st.just([]) | st.lists(NAMES, max_size=3),
    default=st.booleans(),
    replace=st.booleans(),
    archived=st.booleans(),
)


@given(st.lists(ITEMS, unique_by=lambda each: each.id))
def test_any_tangle_of_outfits_comes_to_distinct_garments_that_read_back_the_same(items):
    closet = Closet(items)
    attire = closet.attire(None)
    for each in closet.wearable:
        attire = closet.put_on(attire, [each])

        assert set(closet.garments(each)) <= set(attire) and len(set(attire)) == len(attire)
        assert not any(worn.archived or worn.components for worn in attire)
        assert all(worn.layer != Layer.HIDDEN for worn in seen(attire))
        assert closet.attire([worn.id for worn in attire]) == attire


def test_an_own_item_stands_in_for_a_shared_one_within_a_shared_outfit():
    shared = [item("Coat", id="theirs"), item("Hat", "hair"), item("Uniform", components=("theirs", "hat"))]
    closet = Closet([item("Coat", id="mine")], shared)

    assert [each.id for each in closet.garments(closet.find("Uniform"))] == ["mine", "hat"]
