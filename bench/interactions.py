"""What Discord sends when someone uses a command, types in an option or presses a button."""

from .guild import ALL_PERMISSIONS

USER, CHANNEL = 6, 7
COMMAND, COMPONENT, AUTOCOMPLETE, FORM = 2, 3, 4, 5
SLASH, MENU, SUBCOMMAND, GROUP, BUTTON, TEXT_BOX, LABEL = 1, 3, 1, 2, 2, 4, 18


def slash_commands(registered):
    """By its whole name, the path of each command from its root."""
    found = {}

    def walk(*path):
        branches = [each for each in path[-1].get("options", ()) if each["type"] in (SUBCOMMAND, GROUP)]
        for branch in branches:
            walk(*path, branch)
        if not branches:
            found[" ".join(step["name"] for step in path)] = path

    for command in registered:
        if command["type"] == SLASH:
            walk(command)
    return found


def options_of(path):
    return {option["name"]: option for option in path[-1].get("options", ())}


def command_data(path, values, attachments, focused):
    declared = options_of(path)
    members = {name: value for name, value in values.items() if declared[name]["type"] == USER}
    rooms = {name: value for name, value in values.items() if declared[name]["type"] == CHANNEL}
    values = values | {name: attachment["id"] for name, attachment in attachments.items()}
    values |= {name: member["user"]["id"] for name, member in members.items()}
    values |= {name: room["id"] for name, room in rooms.items()}
    options = [
        {"name": name, "type": declared[name]["type"], "value": value, "focused": name == focused}
        for name, value in values.items()
    ]
    for step in reversed(path[1:]):
        options = [{"name": step["name"], "type": step["type"], "options": options}]
    resolved = {"attachments": {attachment["id"]: attachment for attachment in attachments.values()}}
    resolved["channels"] = {room["id"]: room | {"permissions": ALL_PERMISSIONS} for room in rooms.values()}
    resolved["members"] = {member["user"]["id"]: member for member in members.values()}
    resolved["users"] = {user_id: member["user"] for user_id, member in resolved["members"].items()}
    return {"id": path[0]["id"], "name": path[0]["name"], "type": SLASH, "options": options, "resolved": resolved}


def menu_data(menu, message):
    target = {"target_id": message["id"], "resolved": {"messages": {message["id"]: message}}}
    return {"id": menu["id"], "name": menu["name"], "type": MENU, **target}


def form_data(form, texts):
    """Its text boxes are as the form showed them, but for those in `texts`."""
    boxes = (row["component"] for row in form["components"] if row["component"]["type"] == TEXT_BOX)
    filled = (box | {"value": texts.get(box["custom_id"], box.get("value", ""))} for box in boxes)
    return {"custom_id": form["custom_id"], "components": [{"type": LABEL, "component": box} for box in filled]}


def button_data(answer):
    """For the first button of an answer."""
    return {"component_type": BUTTON, "custom_id": answer["components"][0]["components"][0]["custom_id"]}
