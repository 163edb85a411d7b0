"""Having a character use its tools, in a scene with no Discord behind it."""

from bot.scenes.prospero import switches
from bot.storage import documents

from .confidences import written_call


async def switch(scene, **tools):
    await scene.do(switches.switch, tools)


async def write(scene, name, text, path="diary", line="Hm."):
    scene.model.says(f"{line} {written_call('write_document', path=path, text=text)}")
    await scene.nudge(name)


async def result_of(scene, name, tool, /, **arguments):
    """What the model is told of a call that it must read, or mend."""
    scene.model.says(written_call(tool, **arguments), "I see.")
    await scene.nudge(name)
    return scene.model.voice_calls()[-1].request.messages[-1].text


async def written(scene, name):
    """The texts that a character can read of its documents, by path."""
    held = await documents.of_character(
        scene.house.db, (await scene.salon()).campaign.id, (await scene.character(name)).id
    )
    return {document.path: document.text for document in held.values()}


async def put_in_vault(scene, name, pages):
    folder = scene.house.cast.folder(await scene.character(name))
    for path, text in pages.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return folder


async def offered(scene, name):
    system = (await scene.nudge(name)).request.messages[0].text
    return {line.split('"')[1] for line in system.splitlines() if line.startswith("<tool name=")}
