from tests.characters.samples import picture


def faces(party, channel=None):
    return [party.backend.get_message(post.channel.id, post.id).author_avatar for post in party.posts(channel)]


def hung(party, channel=None):
    return [message for message in (channel or party.channel).history() if message.attachments]


async def test_a_portrait_is_posted_once_and_worn_everywhere(party):
    other = party.guild.create_text_channel("other")
    for channel in (party.channel, other):
        await party.open("Odile", channel=channel)
        await party.say(party.kit, "Hello.", channel=channel)
        await party.restart()

    [portrait] = hung(party) + hung(party, other)
    assert faces(party) == faces(party, other) == [portrait.attachments[0].url]


async def test_a_new_portrait_holds_from_the_next_line(party):
    await party.open("Mira")
    await party.say(party.kit, "Hello.")

    assert "`face.png`: " in await party.run(party.gm, "character portrait", character="Mira", file=("face.png", b"no"))
    await party.run(party.gm, "character portrait", character="Mira", file=("face.jpg", picture("JPEG")))
    await party.say(party.kit, "Nice hat.")

    assert faces(party) == [None, hung(party)[0].attachments[0].url]


async def test_a_deleted_portrait_is_posted_again(party):
    await party.open("Odile")
    await party.say(party.kit, "One.")
    await party.moderator.delete(hung(party)[0])
    await party.say(party.kit, "Two.")
    async with party.down():
        await party.moderator.delete(hung(party)[0])
    await party.say(party.kit, "Three.")

    assert len(set(faces(party))) == 3


async def test_a_portrait_that_went_with_a_threads_channel_is_posted_again(party):
    parent = party.guild.create_text_channel("doomed")
    thread = party.thread("aside", parent)
    await party.open("Odile", channel=thread)
    await party.say(party.kit, "Hello.", channel=thread)
    party.backend.delete_channel(parent.id)

    await party.open("Odile")
    await party.say(party.kit, "Hello again.")

    assert faces(party) == [hung(party)[0].attachments[0].url]


async def test_without_attach_files_a_character_speaks_with_no_face(party):
    await party.permit(attach_files=False)

    assert "I lack Attach Files" in await party.open("Odile")
    await party.say(party.kit, "Hello.")

    assert faces(party) == [None]


async def test_a_broken_portrait_is_named_once(party):
    await party.open("Odile")
    (party.house.cast.folder(await party.character("Odile")) / "images" / "avatar.png").write_bytes(b"smudge")

    await party.say(party.kit, "One.")
    await party.say(party.kit, "Two.")

    assert faces(party) == [None, None]
    assert party.notices().count("avatar.png") == 1
